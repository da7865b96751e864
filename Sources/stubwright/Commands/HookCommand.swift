import StubwrightDocument
import StubwrightProject

extension Command {
    static let hook: Command = Command(
        name: "hook", summary: "make git lint each commit", usage: ["install", "uninstall"],
        details: """
            Adds a line that runs `stubwright lint --staged` to git's pre-commit hook, or takes it out. The rest of an
            existing hook stays as it is.
            """,
        options: [.config], run: runHook)
}

private func runHook(_ arguments: Arguments) throws(Finding) -> ExitStatus {
    guard arguments.operands == ["install"] || arguments.operands == ["uninstall"] else {
        throw .usage("give either install or uninstall")
    }
    let hook = try CommitHook(configurationPath: arguments[.config])
    let path: String = hook.path.printable
    if arguments.operands == ["install"] {
        let isNew: Bool = try hook.install(program: CommandLine.arguments[0])
        Console.output.writeLine("\(path) \(isNew ? "now" : "already") runs `stubwright lint --staged`.")
    } else {
        Console.output.writeLine("\(path) \(try hook.uninstall() ? "no longer runs" : "did not run") stubwright.")
    }
    return .success
}
