import StubwrightSchema
import Testing

private let questions: [([String], String?, Int, Int, PatternQuestion.Answer)] = [
    (["^[a-f]+$"], "^[a-z]+$", 0, .max, .noText),
    (["^[a-z]+$"], "^[a-f]+$", 0, .max, .text("g")),
    (["^[a-z]*$"], "^[a-z]+$", 1, .max, .noText),
    (["^a{1,3}$"], nil, 4, .max, .noText),
    (["^a+$"], "^a{1,3}$", 0, 3, .noText),
    (["^a+$"], "^a{1,3}$", 0, 4, .text("aaaa")),
    (["^x", "y$"], nil, 3, 3, .text("xay")),
    (["ab"], "b", 0, .max, .noText),
    (["^(?i:a)$"], "^a$", 0, .max, .text("A")),
    ([#"\bcat\b"#], "(^| )cat", 0, .max, .text("-cat")),
    (["^(?=a)a$"], "^a$", 0, .max, .unknown),
    ([#"^\p{Lu}$"#], #"^\p{L}$"#, 0, .max, .unknown),
    (["^[ab]*a[ab]{40}$"], "^[ab]*$", 0, .max, .unknown),
]

@Test(arguments: questions)
func patternsAreComparedByTheirTexts(
    matched: [String], failed: String?, least: Int, most: Int, answer: PatternQuestion.Answer
) throws {
    let question = try PatternQuestion(
        matching: matched.map { try Pattern($0) }, failing: failed.map { try Pattern($0) }, least: least, most: most)
    #expect(question.answer == answer)
}
