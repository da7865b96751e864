import StubwrightDocument
import StubwrightProject
import Testing

private let megabytes = [UInt8](repeating: 65, count: 3 << 20)

@Test func argumentsStayText() throws {
    #expect(try Subprocess("printf", ["%s|", "a b", "$HOME; *"]).run().outputText == "a b|$HOME; *|")
}

@Test func fullPipesStallNeitherSide() throws {
    let outcome = try Subprocess("sh", ["-c", "head -c 200000 /dev/zero >&2; cat"]).run(input: megabytes)
    #expect(outcome.succeeded && outcome.output.count == megabytes.count)
}

@Test func aProgramMayIgnoreItsInput() throws {
    let outcome = try Subprocess("sh", ["-c", "echo no >&2; exit 3"]).run(input: megabytes)
    #expect(outcome.status == 3 && outcome.errorText == "no")
}

@Test func endlessOutputIsCutOff() throws {
    let outcome = try Subprocess("yes", [], outputLimit: 1000).run()
    #expect(outcome.isTruncated && !outcome.succeeded && outcome.output.count == 1000)
}

@Test func theEnvironmentCanBeChanged() throws {
    let shell = Subprocess("sh", ["-c", "echo $ADDED ${HOME-gone}"], environment: ["ADDED": "yes", "HOME": nil])
    #expect(try shell.run().outputText == "yes gone\n")
}

@Test func oneProgramAnswersSeveralQuestions() throws {
    let process = try Subprocess("cat", []).start()
    #expect(process.exchange([1, 2]) { $0.count == 2 } == [1, 2])
    #expect(process.exchange([3]) { $0.count == 1 } == [3])
    #expect(process.finish().succeeded)
}

@Test func aMissingProgramIsNamed() {
    let message = "cannot run stubwright-absent: it is not installed, or not on PATH"
    #expect(throws: Finding(.usage, message, at: nil)) { try Subprocess("stubwright-absent", []).run() }
}

extension Subprocess.Outcome {
    fileprivate var outputText: String { String(decoding: output, as: UTF8.self) }
}
