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
        return validate(paths) { source in
            let type: MediaType? = mediaType ?? MediaType(fileExtension: Path.fileExtension(of: source.path))
            return PayloadCheck.body(checker, checker.expectation(for: type, as: part, of: operation), type).run(
                on: source)
        }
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
        let registry: Registry =
            contract?.registry ?? Registry(document, dialect: dialect ?? .draft2020, loader: loader)
        let reference: String = "#" + (fragment ?? "")
        let root: Node = try registry.target(of: reference, from: document.root)
        try contract?.requireSchema(root, named: reference)
        let idle: Locked<[Validator]> = Locked([])
        return validate(paths) { source in
            let validator: Validator =
                idle.withLock { $0.popLast() } ?? Validator(registry: registry, options: validation)
            defer { idle.withLock { $0.append(validator) } }
            return Report(findings: validator.validate(file: source, against: root, direction: nil), files: 1)
        }
    }

    package func validate(_ paths: [String], with check: @Sendable (Source) -> Report) -> Report {
        let parts: [Report] = paths.parallelMap { path in
            do throws(Finding) {
                return check(path == "-" ? try Disk.read(descriptor: 0, as: path) : try system.read(path))
            } catch {
                return Report(findings: [error])
            }
        }
        return finish(parts.reduce(into: Report()) { $0.merge($1) })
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
