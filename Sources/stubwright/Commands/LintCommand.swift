import StubwrightAuthoring
import StubwrightDocument
import StubwrightProject

extension Option {
    fileprivate static let staged: Option = Option(
        name: "--staged", help: "lint what the next commit changes, as git's index has it")
    fileprivate static let fix: Option = Option(
        name: "--fix", help: "mend encoding, comments, trailing commas and layout in the working copy")
}

extension Command {
    static let lint: Command = Command(
        name: "lint", summary: "check what some files affect, and look for secrets and slips in fixtures",
        usage: ["[PATH...] [--fix]", "--staged [--fix]"],
        details: """
            Checks the fixtures among the files, and all fixtures of a contract among them. It passes over other
            files, and prints nothing if all is well. In a folder, JSON that is no fixture gets the rules that need no
            contract. Without a PATH, it lints the whole project.
            """,
        options: [.staged, .fix] + Option.forReports, run: runLint)
}

private func runLint(_ arguments: Arguments) throws(Finding) -> ExitStatus {
    let isWhole: Bool = arguments.operands.isEmpty && !arguments.has(.staged)
    let options: ProjectOptions = try arguments.reportingOptions()
    var report = Report()
    let linters: [Linter]
    if arguments.has(.staged) {
        guard arguments.operands.isEmpty else { throw .usage("give either --staged or files") }
        let index = try GitFiles()
        linters = try Linter.all(for: index.changes, in: index, options: options, failures: &report.findings)
    } else {
        let paths: (found: [String], missing: [Finding]) = Linter.paths(given: arguments.operands, on: Disk())
        report.findings = paths.missing
        linters =
            isWhole
            ? [try Linter(options: options)]
            : try Linter.all(for: paths.found, in: Disk(), options: options, failures: &report.findings)
    }
    if arguments.has(.fix) { report.findings += mend(linters, isStaged: arguments.has(.staged)) }
    for linter in linters { report.merge(linter.run()) }
    report = respelling(report, as: arguments.operands).tidied()
    guard arguments.reportFormat == .text else { return arguments.deliver(report) }
    guard isWhole || arguments.has(.verbose) || !report.findings.isEmpty else { return .success }
    // What --fix has left, it has explained.
    let isExplained: Bool = arguments.has(.fix) && report.findings.contains(where: \.rule.isMendable)
    return arguments.deliver(
        report, nextStep: isExplained ? nil : linters.first?.project.nextStep(after: report, isWhole: isWhole))
}

/// Mends all of the files or none, and returns what kept it from that.
private func mend(_ linters: [Linter], isStaged: Bool) -> [Finding] {
    let plans: [Linter.Mending] = linters.map { $0.planMending() }
    let faults: [Finding] = plans.flatMap(\.faults)
    guard faults.isEmpty else {
        Console.errors.writeLine("Nothing was mended, since the configuration is faulty.")
        return faults
    }
    let saving: Disk.Saving = Disk().save(plans.flatMap(\.files))
    let advice: String = isStaged ? " in the working copy; stage it with git add" : ""
    var lines: [String] = plans.flatMap(\.kept).map { "Did not mend \($0.path), since \($0.reason)." }
    lines +=
        saving.failures.isEmpty ? saving.written.sorted().map { "Mended \($0)\(advice)." } : ["Nothing was mended."]
    Console.errors.write(lines.map { $0.printable + "\n" }.joined())
    return saving.failures
}

/// Findings name a file as the command line did.
private func respelling(_ report: Report, as operands: [String]) -> Report {
    let disk = Disk()
    let given: [String: String] = Dictionary(operands.map { (disk.canonical($0), $0) }) { first, _ in first }
    func respelled(_ place: Location) -> Location {
        Location(path: given[place.path] ?? place.path, source: place.source, offset: place.offset)
    }
    var result: Report = report
    result.findings = report.findings.map { $0.moving(respelled) }
    return result
}
