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
            honours. It never accepts a file that was not held to a schema, and replaces no file but a baseline.
            """,
        options: [.prune, .config, .mapRef], takesOperands: false, run: runBaseline)
}

private func runBaseline(_ arguments: Arguments) throws(Finding) -> ExitStatus {
    var options: ProjectOptions = try arguments.projectOptions()
    options.usesBaseline = false
    let recording: Linter.Recording = try Linter(options: options).planBaseline(pruning: arguments.has(.prune))
    arguments.warn(recording.rest.findings)
    guard let (baseline, file) = recording.result else {
        Console.errors.writeLine("Did not write \(recording.path.printable): not everything could be checked.")
        return .unchecked
    }
    try Disk().save(file)
    Console.output.writeLine("\(recording.path.printable) accepts \(baseline.total.counted("finding")).")
    if baseline.secrets > 0 {
        Console.errors.writeLine(
            "warning: that includes \(baseline.secrets.counted("secret")); revoke any that is real")
    }
    return arguments.exitStatus(for: recording.rest)
}
