import StubwrightDocument
import StubwrightSchema

/// Not `Operation`, which Foundation already exports.
package struct APIOperation: Hashable, Sendable {
    /// In upper case.
    package let method: String
    /// The template as written, or a webhook's name.
    package let path: String
    package let operationID: String?
    /// Unique in its contract, and spelled like a Swift name, though it may be a keyword.
    package fileprivate(set) var identifier: String = ""
    /// The identifier, unless an earlier operation's differs from it only in letter case, which a Mac's disk ignores.
    package fileprivate(set) var folderName: String = ""
    package let node: Node
    package let pathItem: Node
    /// Set where the contract defines the operation twice. Nothing can be checked against it then.
    package fileprivate(set) var defect: Finding?

    /// As in "POST /users".
    package var title: String { "\(method) \(path)" }
    package var location: Location { node.keyLocation }

    /// Stands for the operation as a key that is quick to hash. Two paths that refer to one item share it.
    struct Place: Hashable, Sendable {
        fileprivate let node: Node
        fileprivate let pathItem: Node
        fileprivate let isSound: Bool
    }

    var place: Place { Place(node: node, pathItem: pathItem, isSound: defect == nil) }

    fileprivate var derivedIdentifier: String {
        let segments: [String] = path.split(atEach: "/").map { $0.hasPrefix("{") ? "by \($0)" : $0 }
        return Identifier.camelCase(([method.lowercased()] + segments).joined(separator: " "))
    }
}

/// Lists a contract's operations and names them.
struct OperationReader {
    static let methods: Set<String> = [
        "get", "put", "post", "delete", "options", "head", "patch", "trace", "query",
    ]

    let registry: Registry
    private(set) var failures: [Finding] = []
    private(set) var positionsByIdentifier: [String: Int] = [:]

    init(registry: Registry) { self.registry = registry }

    mutating func read() throws(Finding) -> (operations: [APIOperation], webhooks: [APIOperation]) {
        try registry.root.requireUniqueKeys()
        let operations: [APIOperation] = try read(registry.root["paths"])
        let webhooks: [APIOperation] = try read(registry.root["webhooks"])
        let named: [APIOperation] = Self.withFolderNames(withIdentifiers(operations + webhooks))
        return (Array(named[..<operations.count]), Array(named[operations.count...]))
    }

    private mutating func read(_ map: Node?) throws(Finding) -> [APIOperation] {
        guard let map = try map.map(registry.resolve) else { return [] }
        guard map.kind == .object || map.kind == .null else {
            throw Finding(.invalidContract, "\(map.key?.brief ?? "this") must be an object, not \(map.brief)", at: map)
        }
        var operations: [APIOperation] = []
        var positions: [String: Int] = [:]
        for entry in map.entries {
            do {
                for var operation in try self.operations(at: entry.name, in: entry.value) {
                    if let first = positions.updateValue(operations.count, forKey: operation.title) {
                        operation.defect = Finding(
                            .invalidContract, "\(operation.title) is defined twice", at: operation.location,
                            notes: [Note("it is first defined here", at: operations[first].location)])
                        operations[first].defect = operation.defect
                    }
                    operations.append(operation)
                }
            } catch {
                failures.append(error)
            }
        }
        return operations
    }

    /// A path item may hold operations beside its `$ref`.
    private func operations(at path: String, in written: Node) throws(Finding) -> [APIOperation] {
        let resolved: Node = try registry.resolve(written)
        guard resolved.kind == .object || resolved.kind == .null else {
            throw Finding(.invalidContract, "a path item must be an object, not \(resolved.brief)", at: resolved)
        }
        var operations: [APIOperation] = []
        for item in resolved == written ? [written] : [resolved, written] {
            let standard: [Node.Member] = item.members.filter { Self.methods.contains($0.name.lowercased()) }
            for member in standard + (item["additionalOperations"]?.members ?? []) {
                let node: Node = try registry.resolve(member.value)
                operations.append(
                    APIOperation(
                        method: member.name.uppercased(), path: path, operationID: node["operationId"]?.scalarText,
                        node: node,
                        pathItem: item["parameters"] == nil ? resolved : item))
            }
        }
        return operations
    }

    /// Where two ids give one identifier, the first keeps it and the later is named by its method and path.
    private mutating func withIdentifiers(_ unnamed: [APIOperation]) -> [APIOperation] {
        var operations: [APIOperation] = unnamed
        func claim(_ identifier: String, for index: Int) -> Bool {
            guard !identifier.isEmpty, positionsByIdentifier[identifier] == nil else { return false }
            positionsByIdentifier[identifier] = index
            operations[index].identifier = identifier
            return true
        }
        for index in unnamed.indices { _ = claim(Identifier.camelCase(unnamed[index].operationID ?? ""), for: index) }
        var lastNumbers: [String: Int] = [:]
        for index in unnamed.indices where operations[index].identifier.isEmpty {
            let stem: String = unnamed[index].derivedIdentifier
            var identifier: String = stem
            while !claim(identifier, for: index) {
                let number: Int = (lastNumbers[stem] ?? 1) + 1
                lastNumbers[stem] = number
                identifier = "\(stem)_\(number)"
            }
        }
        return operations
    }

    private static func withFolderNames(_ identified: [APIOperation]) -> [APIOperation] {
        var operations: [APIOperation] = identified
        let spellings: [String] = operations.map { $0.identifier.lowercased() }
        let taken: Set<String> = Set(spellings)
        var lastNumbers: [String: Int] = [:]
        for (index, spelling) in spellings.enumerated() {
            var number: Int = (lastNumbers[spelling] ?? 0) + 1
            while number > 1, taken.contains("\(spelling)_\(number)") { number += 1 }
            lastNumbers[spelling] = number
            operations[index].folderName = operations[index].identifier + (number > 1 ? "_\(number)" : "")
        }
        return operations
    }
}
