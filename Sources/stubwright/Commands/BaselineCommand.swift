import StubwrightDocument
import StubwrightProject

extension Option {
    fileprivate static let prune: Option = Option(
        name: "--prune", help: "only remove the entries that no longer apply; accept nothing new")
}

extension Command {
    static let baseline: Command = Command(
        name: "baseline", summary: "accept today's findings, so that only new ones fail", usage: ["[--prune]"],
        details: """
            Lints the whole project, and writes its findings to \(Baseline.fileName), which every command then
            honours. If something cannot be checked, it writes nothing.
            """,
        options: [.prune, .config, .mapRef], takesOperands: false, run: runBaseline)
}

private func runBaseline(_ arguments: Arguments) throws(Finding) -> ExitStatus {
    var options: ProjectOptions = try arguments.projectOptions()
    options.usesBaseline = arguments.has(.prune)
    let recording: Linter.Recording = try Linter(options: options).recordBaseline(pruning: arguments.has(.prune))
    arguments.warn(recording.rest.findings)
    guard let baseline = recording.baseline else {
        Console.errors.writeLine("Did not write \(recording.path.printable): not everything could be checked.")
        return .unchecked
    }
    Console.output.writeLine("\(recording.path.printable) accepts \(baseline.total.counted("finding")).")
    if recording.secrets > 0 {
        Console.errors.writeLine(
            "warning: that includes \(recording.secrets.counted("secret")); revoke any that is real")
    }
    return arguments.exitStatus(for: recording.rest)
}
