import StubwrightDocument

extension Command {
    static let usage: Command = Command(name: "usage", summary: "", usage: [], details: "", options: []) { _ in .unchecked }
}
