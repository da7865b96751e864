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
    var failures: [Finding] = []

    mutating func read() throws(Finding) -> (operations: [APIOperation], webhooks: [APIOperation]) {
        try registry.root.requireUniqueKeys()
        let operations: [APIOperation] = try read(registry.root["paths"])
        let named: [APIOperation] = Self.naming(operations + (try read(registry.root["webhooks"])))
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
    private static func naming(_ unnamed: [APIOperation]) -> [APIOperation] {
        var operations: [APIOperation] = unnamed
        var taken: Set<String> = [""]
        for index in operations.indices {
            let identifier: String = Identifier.camelCase(operations[index].operationID ?? "")
            if taken.insert(identifier).inserted { operations[index].identifier = identifier }
        }
        for index in operations.indices where operations[index].identifier.isEmpty {
            let stem: String = operations[index].derivedIdentifier
            var identifier: String = stem
            var number = 1
            while !taken.insert(identifier).inserted {
                number += 1
                identifier = "\(stem)_\(number)"
            }
            operations[index].identifier = identifier
        }
        let spellings: Set<String> = Set(operations.map { $0.identifier.lowercased() })
        var folders: Set<String> = []
        for index in operations.indices {
            let identifier: String = operations[index].identifier
            var folder: String = identifier
            var number = 1
            while (number > 1 && spellings.contains(folder.lowercased()))
                || !folders.insert(folder.lowercased()).inserted
            {
                number += 1
                folder = "\(identifier)_\(number)"
            }
            operations[index].folderName = folder
        }
        return operations
    }
}
