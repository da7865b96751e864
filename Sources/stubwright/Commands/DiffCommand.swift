import StubwrightDocument
import StubwrightProject

extension Option {
    fileprivate static let base: Option = Option(
        name: "--base", value: "REVISION",
        help: "compare each contract of the project with what it was at this revision")
    fileprivate static let harmless: Option = Option(name: Option.verbose.name, help: "list the harmless changes too")
}

extension Command {
    static let diff: Command = Command(
        name: "diff", summary: "tell what a new version of a contract breaks", usage: ["OLD NEW", "--base REVISION"],
        details: """
            Reports each change that makes a client wrong under NEW that is right under OLD, with a payload that shows it.
            OLD and NEW are each a path, a contract's name, or REVISION:path in git.
            """,
        options: [.base, .format, .strict, .harmless] + Option.forProject, run: runDiff)
}

private func runDiff(_ arguments: Arguments) throws(Finding) -> ExitStatus {
    guard arguments.operands.count == (arguments.has(.base) ? 0 : 2) else {
        throw .usage("give either OLD and NEW, or --base REVISION")
    }
    var options: ProjectOptions = try arguments.projectOptions()
    options.usesBaseline = false
    let project = try Project(options: options)
    let comparison: Comparison =
        if let base = arguments[.base] {
            try project.diff(base: base, options: options)
        } else {
            try project.diff(old: arguments.operands[0], new: arguments.operands[1], options: options)
        }
    let report = DiffReport(comparison: comparison, listsHarmless: arguments.has(.harmless))
    switch arguments.reportFormat {
    case .text: Console.output.write(report.text(usesColor: Console.output.usesColor))
    case .json: Console.output.write(report.json)
    case .markdown: Console.output.write(report.markdown)
    case .github, .junit, .sarif: return arguments.deliver(comparison.report)
    }
    return arguments.exitStatus(for: comparison.report)
}
