import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightProject
import StubwrightSchema

extension Option {
    fileprivate static let schema: Option = Option(
        name: "--schema", value: "S", help: "a JSON Schema file, in place of a contract")
    fileprivate static let dialect: Option = Option(
        name: "--dialect", value: "D", choices: dialects.map(\.key),
        help: "for a schema with no $schema, by default 2020-12")
}

private let dialects: KeyValuePairs<String, Dialect> = [
    "draft4": .draft4, "draft6": .draft6, "draft7": .draft7, "2019-09": .draft2019, "2020-12": .draft2020,
]

extension Command {
    static let validate: Command = Command(
        name: "validate", summary: "check bodies or HAR files against a contract, or files against a JSON Schema",
        usage: [
            "FILE... --contract C --operation OP (--request | --status N) [--media-type T]",
            "FILE.har... --contract C",
            "FILE... --schema S [--dialect D]",
        ],
        details: "Checks each FILE; `-` is standard input. Without --media-type, a file's extension says what it is.",
        options: Option.forBody + [.schema, .dialect] + Option.forReports,
        run: runValidate)
}

private func runValidate(_ arguments: Arguments) throws(Finding) -> ExitStatus {
    let paths: [String] = arguments.operands
    guard !paths.isEmpty else { throw .usage("name a file to check, or - for standard input") }
    guard paths.filter({ $0 == "-" }).count < 2 else { throw .usage("standard input can be read only once") }
    if let schema = arguments[.schema] {
        if let stray = Option.forBody.first(where: arguments.has) {
            throw .usage("\(stray.name) does not go with --schema")
        }
        let dialect: Dialect? = dialects.first { $0.key == arguments[.dialect] }?.value
        return arguments.deliver(
            try Project(options: arguments.reportingOptions()).validate(paths, against: schema, dialect: dialect))
    }
    guard !arguments.has(.dialect) else { throw .usage("--dialect goes only with --schema") }
    let archives: [String] = paths.filter { Path.fileExtension(of: $0) == "har" }
    let bodyOption: Option? = [.operation, .request, .status, .mediaType].first(where: arguments.has)
    if let bodyOption, !archives.isEmpty, !arguments.has(.mediaType) {
        throw .usage("\(bodyOption.name) does not go with a HAR file, whose entries are routed by method and URL")
    }
    if bodyOption == nil, paths.allSatisfy({ $0 == "-" || archives.contains($0) }) {
        let project: Project = try Project(options: arguments.reportingOptions())
        return arguments.deliver(try project.validate(archives: paths, in: try arguments.contract(in: project)))
    }
    let operation: String = try arguments.require(.operation)
    let part: BodyPart = try arguments.bodyPart()
    let project: Project = try Project(options: arguments.reportingOptions())
    return arguments.deliver(
        try project.validate(
            paths, as: part, of: operation, in: try arguments.contract(in: project),
            mediaType: arguments[.mediaType].map(MediaType.init)))
}
