import StubwrightContract
import StubwrightDocument

/// How well one body suits a file.
struct Rating {
    let body: KnownBody
    /// The form of the body that the file fits best.
    let form: WrittenSchema
    let fit: BodyFit
    let likeness: Double
    /// The words of the file's name and folder that the body's names have too.
    let words: Set<String>
    var score: Double
    var isValid: Bool = false

    /// Whether the file's keys or the words of its name speak for a body at all.
    static func counts(share: Double, likeness: Double) -> Bool { share >= 0.4 || likeness >= 0.6 }

    static func score(fit: Double, likeness: Double, bonus: Double) -> Double { fit + 0.6 * likeness + bonus }
}

/// Rates bodies for one file.
struct Rater {
    let value: Node
    let hints: FileHints
    /// The words of the file's name, and the same with those of its folder.
    let readings: Set<Set<String>>

    private let matcher: NameMatcher
    private let words: Set<String>
    /// Many operations refer to one schema, and its fit is worked out once.
    private var fits: [ObjectIdentifier: BodyFit] = [:]

    init(_ value: Node, name: String, folder: String, hints: FileHints, matcher: NameMatcher) {
        self.value = value
        self.hints = hints
        self.matcher = matcher
        let own: Set<String> = matcher.knownWords(in: name)
        words = own.union(matcher.knownWords(in: folder))
        readings = [own, words]
    }

    /// Nil where nothing speaks for the body.
    mutating func rating(of body: KnownBody) -> Rating? {
        var forms: [(schema: WrittenSchema, fit: BodyFit)] = []
        for form in body.forms where form.outline.types.admits(value.cursor) {
            let fit: BodyFit = fits[ObjectIdentifier(form.outline)] ?? BodyFit(value, form.outline)
            fits[ObjectIdentifier(form.outline)] = fit
            forms.append((form.schema, fit))
        }
        guard let (form, fit) = forms.max(by: { $0.fit.score < $1.fit.score }) else { return nil }
        let likeness: Double = readings.map { matcher.likeness(of: $0, to: body.names) }.max() ?? 0
        guard Rating.counts(share: fit.share, likeness: likeness) else { return nil }
        let bonus: Double = hints.bonus(for: body.candidate.part, method: body.candidate.operation.method)
        return Rating(
            body: body, form: form, fit: fit, likeness: likeness, words: words.intersection(body.names.joined()),
            score: Rating.score(fit: fit.score, likeness: likeness, bonus: bonus))
    }
}
