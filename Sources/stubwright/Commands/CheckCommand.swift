import StubwrightDocument
import StubwrightProject

extension Option {
    fileprivate static let minCoverage: Option = Option(
        name: "--min-coverage", value: "N", help: "fail unless N percent of the responses with a body have a fixture")
}

extension Command {
    static let check: Command = Command(
        name: "check", summary: "check contracts, their examples and all fixtures", usage: ["[PATH...]"],
        details: """
            Checks the whole project, or only the files and folders given. Naming a contract checks its fixtures too.
            Without a stubwright.yaml, the project is contracts/NAME.yaml and fixtures/NAME/OPERATION/STATUS.json.
            """,
        options: [.minCoverage] + Option.forReports, run: runCheck)
}

private func runCheck(_ arguments: Arguments) throws(Finding) -> ExitStatus {
    let floor: Double? = arguments[.minCoverage].map { Double($0.hasSuffix("%") ? String($0.dropLast()) : $0) ?? -1 }
    guard (0...100).contains(floor ?? 0) else { throw .usage("--min-coverage takes a percentage from 0 to 100") }
    let project: Project = try Project(options: arguments.reportingOptions())
    var report: Report = project.check(project.select(paths: arguments.operands))
    if let floor { report.findings += project.coverageFindings(floor: floor) }
    return arguments.deliver(report, nextStep: project.nextStep(after: report, isWhole: arguments.operands.isEmpty))
}
