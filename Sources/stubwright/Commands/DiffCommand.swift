import StubwrightDocument

extension Command {
    static let diff: Command = Command(name: "diff", summary: "", usage: [], details: "", options: []) { _ in .unchecked }
}
