import StubwrightContract
import StubwrightDocument
import StubwrightProject

/// The options that several commands take.
extension Option {
    static let config: Option = Option(
        name: "--config", value: "FILE", help: "use this in place of the nearest stubwright.yaml")
    static let mapRef: Option = Option(
        name: "--map-ref", value: "PREFIX=DIR", isRepeatable: true,
        help: "read references to URLs that start with PREFIX from DIR")
    static let noFormats: Option = Option(name: "--no-formats", help: "do not assert `format`")
    static let noBaseline: Option = Option(name: "--no-baseline", help: "report what the baseline accepts too")
    static let format: Option = Option(
        name: "--format", value: "FORMAT", choices: ReportFormat.allCases.map(\.rawValue),
        help: "how to print the report")
    static let strict: Option = Option(name: "--strict", help: "fail on warnings too")
    static let verbose: Option = Option(name: "--verbose", help: "show every finding in full, however long the report")

    static let contract: Option = Option(
        name: "--contract", value: "C", help: "a contract's name, or the path of a description")
    static let operation: Option = Option(
        name: "--operation", value: "OP", help: "an identifier, an operationId, or \"POST /users\"")
    static let request: Option = Option(name: "--request", help: "the request body")
    static let status: Option = Option(
        name: "--status", value: "N", help: "the response for a status, a range such as 4XX, or default")
    static let mediaType: Option = Option(name: "--media-type", value: "T", help: "the body's media type")

    /// What `Arguments.project` reads.
    static let forProject: [Option] = [.config, .mapRef, .noFormats]
    /// What `Arguments.project` and `Arguments.deliver` read.
    static let forReports: [Option] = [.format, .strict, .verbose, .noBaseline] + forProject
    /// What names one body of one operation.
    static let forBody: [Option] = [.contract, .operation, .request, .status, .mediaType]
}

extension Arguments {
    func project(in system: any FileSystem = Disk()) throws(Finding) -> Project {
        try Project(system: system, options: try projectOptions())
    }

    /// For a command that does nothing with its findings but `deliver` them.
    func reportingOptions() throws(Finding) -> ProjectOptions {
        var options: ProjectOptions = try projectOptions()
        options.countsRepeats = reportFormat == .text && !has(.verbose)
        return options
    }

    func projectOptions() throws(Finding) -> ProjectOptions {
        var options = ProjectOptions()
        options.configurationPath = self[.config]
        options.assertsFormats = !has(.noFormats)
        options.usesBaseline = !has(.noBaseline)
        for mapping in all(.mapRef) {
            guard case (let prefix, let folder?) = mapping.split(atFirst: "="), !prefix.isEmpty, !folder.isEmpty else {
                throw .usage("--map-ref takes PREFIX=DIR, not \(mapping.quoted)")
            }
            options.referenceFolders.append((prefix, folder))
        }
        return options
    }

    /// `--contract` can be left out where the project has only one.
    func contract(in project: Project) throws(Finding) -> ContractEntry {
        guard let name = self[.contract] else { return try project.onlyContract() }
        return try project.contract(named: name)
    }

    func bodyPart() throws(Finding) -> BodyPart {
        guard has(.request) != has(.status) else { throw .usage("give either --request or --status N") }
        guard let status = self[.status] else { return .request }
        guard let key = ResponseKey(status) else {
            throw .usage("--status takes a status, a range such as 4XX, or default, not \(status.quoted)")
        }
        return .response(key)
    }

    var reportFormat: ReportFormat { self[.format].flatMap(ReportFormat.init) ?? .text }

    /// Prints a report as the options ask. As text, it ends with `nextStep`.
    func deliver(_ report: Report, nextStep: @autoclosure () -> String? = nil) -> ExitStatus {
        let style = TextStyle(
            usesColor: Console.output.usesColor, showsRepeats: has(.verbose), showsExamples: has(.strict))
        reportFormat.write(report, style: style, isStrict: has(.strict))
        if reportFormat == .text, let step = nextStep() {
            Console.output.writeLine(
                step + (has(.config) && step.contains(substring: "run `") ? " Pass the same --config." : ""))
        }
        return exitStatus(for: report)
    }

    /// For a command whose standard output is something other than a report.
    func warn(_ findings: [Finding]) {
        let style = TextStyle(usesColor: Console.errors.usesColor, showsRepeats: has(.verbose))
        Console.errors.write(TextReport(style: style).render(findings))
    }

    func exitStatus(for report: Report) -> ExitStatus {
        if report.findings.contains(where: \.isFatal) { return .unchecked }
        return report.errors > 0 || (has(.strict) && report.warnings > 0) ? .findings : .success
    }
}
