import StubwrightContract
import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

/// The contract that a generated file carries. All the tests of a process share one parsed copy.
package final class EmbeddedContract: Sendable {
    package let name: String
    package let rules: RuleSettings
    package let dates: DateHabits
    private let format: Int
    private let files: [Generated.File]
    private let filesByPath: [String: Generated.File]
    private let servers: [String]
    private let refs: [String: String]
    /// The `paths` of the operations that have no member, as JSON.
    private let leftOut: String?
    private let leftOutContract: Locked<Result<Contract, Finding>?> = Locked(nil)
    private let contract: Locked<Result<Contract, Finding>?> = Locked(nil)
    private let places: Locked<[String: [LineTable.Place]]> = Locked([:])
    private let routers: Locked<[String?: Router]> = Locked([:])
    private let leftOutRouters: Locked<[String?: Router]> = Locked([:])
    private let operationsByTitle: Locked<[String: APIOperation]?> = Locked(nil)
    private let encryptionKeys: Locked<Set<String>?> = Locked(nil)

    init(
        format: Int, name: String, files: [Generated.File], servers: [String], rules: [String: String],
        refs: [String: String], dates: DateHabits, leftOut: String?
    ) {
        self.format = format
        self.name = name
        self.files = files
        filesByPath = Dictionary(files.map { ($0.path, $0) }) { first, _ in first }
        self.servers = servers
        self.refs = refs
        self.dates = dates
        self.leftOut = leftOut
        // A rule that this version does not know has no findings for a severity to change.
        var severities: [Rule: Severity] = [:]
        for (id, severity) in rules {
            if let rule = Rule(rawValue: id) { severities[rule] = Severity(rawValue: severity) }
        }
        self.rules = RuleSettings(severities)
    }

    /// That of the root file.
    package var path: String { files.first?.path ?? "" }

    package func parsed() throws(Finding) -> Contract {
        try contract.cached { Result { () throws(Finding) -> Contract in try parse() } }.get()
    }

    /// The operation with a title such as `GET /orders/{id}`.
    func operation(titled title: String) throws(Finding) -> APIOperation {
        let contract: Contract = try parsed()
        let all: [String: APIOperation] = operationsByTitle.cached {
            Dictionary(contract.operations.map { ($0.title, $0) }) { first, _ in first }
        }
        if let operation = all[title] { return operation }
        return try contract.operation(named: title)
    }

    func router(baseURL: String?) throws(Finding) -> Router {
        Self.router(of: try parsed(), baseURL: baseURL, keptIn: routers)
    }

    /// Routes to the operations that have no member, under the same servers. Nil where every operation has one.
    func leftOutRouter(baseURL: String?) -> Router? {
        guard let leftOut, let root = try? parsed().root else { return nil }
        let outline: Result<Contract, Finding> = leftOutContract.cached {
            Result { () throws(Finding) -> Contract in
                var json: JSON = ["paths": JSON(try Document.parse(json: leftOut).root)]
                for key in ["openapi", "swagger", "servers", "host", "basePath", "schemes"] {
                    json[key] = root[key].map { JSON($0) }
                }
                return try Contract(name: name, document: try json.document(path: path), extraServers: servers)
            }
        }
        return (try? outline.get()).map { Self.router(of: $0, baseURL: baseURL, keptIn: leftOutRouters) }
    }

    /// The `key` of each `x-encrypted`, in every file.
    var keyNames: Set<String> { encryptionKeys.cached(findKeyNames) }

    private static func router(of contract: Contract, baseURL: String?, keptIn routers: Locked<[String?: Router]>)
        -> Router
    {
        routers.withLock { routers in
            let router: Router = routers[baseURL] ?? Router(contract, baseURL: baseURL)
            routers[baseURL] = router
            return router
        }
    }

    private func findKeyNames() -> Set<String> {
        var names: Set<String> = []
        for file in files {
            guard let document = try? Document.parse(json: file.json) else { continue }
            for index in 0..<document.size where document.node(at: index).kind == .object {
                if let name = document.node(at: index)[EncryptedDeclaration.keyword]?["key"]?.scalarText {
                    names.insert(name)
                }
            }
        }
        return names
    }

    private func parse() throws(Finding) -> Contract {
        guard (1...Generated.latestFormat).contains(format), let root = files.first else {
            throw Finding(
                .invalidContract,
                "the stubs for \(name) are in format \(format), and this library reads up to \(Generated.latestFormat); "
                    + "update the Stubwright package", at: nil)
        }
        let loader = ReferenceLoader(folders: refs.map { ($0.key, $0.value) }) { [filesByPath] path in
            guard let file = filesByPath[path] else {
                return .failure(Finding(.unreadable, "the generated stubs lack this file", at: Location(path: path)))
            }
            return Result { () throws(Finding) -> Document in try Document.parse(json: file.json, path: path) }
        }
        return try Contract(
            name: name, document: try Document.parse(json: root.json, path: root.path), loader: loader,
            extraServers: servers, isGenerated: true)
    }

    /// Where a place in the embedded copy was first written, as in `contracts/coins.yaml:57`, or as a JSON Pointer
    /// where there is no table of lines. Nil for a place that is not in the contract.
    package func origin(of location: Location) -> String? {
        guard
            let document = (try? parsed())?.registry.documents.first(where: { $0.source === location.source })
        else { return nil }
        let index: Int =
            (1..<document.size).partitionPoint { document.node(at: $0).location.offset > location.offset } - 1
        let known: [LineTable.Place] = places.withLock { places in
            let known: [LineTable.Place] =
                places[location.path] ?? filesByPath[location.path]?.lines?.places(path: location.path)
                ?? []
            places[location.path] = known
            return known
        }
        guard known.count == document.size else { return "\(location.path)#\(document.node(at: index).pointer)" }
        return "\(known[index].path):\(known[index].line)"
    }
}
