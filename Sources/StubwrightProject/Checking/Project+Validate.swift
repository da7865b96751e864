import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Checking files that the command line names, whatever the project binds them to. `-` is standard input.
extension Project {
    package func validate(
        _ paths: [String], as part: BodyPart, of operationName: String, in entry: ContractEntry, mediaType: MediaType?
    ) throws(Finding) -> Report {
        let checker: ContractChecker = try checker(for: entry)
        let operation: APIOperation = try checker.contract.operation(namedByUser: operationName)
        var report: Report = examine(paths) { path in
            let type: MediaType? = mediaType ?? MediaType(fileExtension: Path.fileExtension(of: path))
            return .body(checker, checker.expectation(for: type, as: part, of: operation), type)
        }
        report.findings += checker.contract.slips(bearingOn: [.body(part, of: operation)])
        return finish(report)
    }

    package func validate(archives paths: [String], in entry: ContractEntry) throws(Finding) -> Report {
        let checker: ContractChecker = try checker(for: entry)
        let check: PayloadCheck = .exchanges(ExchangeChecker(checker))
        var report: Report = examine(paths) { _ in check }
        report.findings += checker.contract.slips(bearingOn: report.exchanges)
        return finish(report)
    }

    /// `schema` is a file, with a fragment if only a part of it is meant. Its `$schema` overrides `dialect`.
    package func validate(_ paths: [String], against schema: String, dialect: Dialect?) throws(Finding) -> Report {
        let (path, fragment): (String, String?) =
            system.kind(of: schema) == nil ? schema.split(atFirst: "#") : (schema, nil)
        let document: Document = try description(at: path)
        let isDescription: Bool = document.root["paths"] != nil || document.root["info"] != nil
        let contract: Contract? = isDescription ? try? Contract(name: path, document: document, loader: loader) : nil
        // Taken for a schema, even a description that cannot be read would pass anything.
        let hasVersion: Bool = (document.root["openapi"] ?? document.root["swagger"])?.scalarText != nil
        guard (contract == nil && !hasVersion) || fragment?.isEmpty == false else {
            throw Finding(
                .usage,
                "this is an OpenAPI description: use --contract, or add a fragment such as #/components/schemas/User",
                at: Location(path: path))
        }
        let description: MendedDescription =
            contract?.description ?? MendedDescription(schema: document, dialect: dialect ?? .draft2020, loader: loader)
        let registry: Registry = description.registry
        let reference: String = "#" + (fragment ?? "")
        let root: Node = try registry.target(of: reference, from: registry.root)
        try description.requireSchema(root, named: schema)
        let check: PayloadCheck = .schema(root, ValidatorPool(registry), validation, nil)
        var report: Report = examine(paths) { _ in check }
        report.findings += description.slips(bearingOn: root)
        return finish(report)
    }

    private func examine(
        _ paths: [String], with checks: @Sendable (_ path: String) -> PayloadCheck
    ) -> Report {
        let parts: [Report] = paths.parallelMap { path in
            do throws(Finding) {
                let source: Source = path == "-" ? try Disk.read(descriptor: 0, as: path) : try system.read(path)
                let check: PayloadCheck = checks(path)
                var report: Report = (mayCountRepeats(in: path) ? check.countingRepeats : check).run(on: source)
                if paths.count > 1, report.findings.isEmpty {
                    report.context = [Evidence.values { check.evidence(in: source) }]
                }
                return report
            } catch {
                return Report(findings: [error])
            }
        }
        return parts.reduce(into: Report()) { $0.merge($1) }
    }
}

extension Contract {
    /// An unknown name on the command line means that nothing can be checked, which a misplaced fixture does not.
    package func operation(namedByUser name: String) throws(Finding) -> APIOperation {
        do {
            return try operation(named: name)
        } catch {
            throw error.isFatal ? error : Finding(.usage, error.message, at: nil)
        }
    }
}
