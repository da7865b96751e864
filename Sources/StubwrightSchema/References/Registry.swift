import StubwrightDocument
import StubwrightHTTP

/// Where the documents that references name come from. Nothing is ever fetched.
package struct ReferenceLoader: Sendable {
    /// Folders that stand in for URL prefixes.
    package var folders: [(prefix: String, path: String)]
    package var read: @Sendable (_ path: String) -> Result<Document, Finding>

    package init(
        folders: [(prefix: String, path: String)] = [],
        read: @escaping @Sendable (_ path: String) -> Result<Document, Finding>
    ) {
        self.folders = folders
        self.read = read
    }

    /// For a document that must stand alone.
    package static let none: ReferenceLoader = ReferenceLoader { path in
        .failure(Finding(.unreadable, "there is no such file", at: Location(path: path)))
    }

    func path(for uri: URLParts) -> String? {
        let text: String = uri.address
        let matches: [(prefix: String, path: String)] = folders.filter { text.utf8.starts(with: $0.prefix.utf8) }
        guard let folder = matches.max(by: { $0.prefix.count < $1.prefix.count }) else {
            return uri.filePath
        }
        let rest: String = String(decoding: text.utf8.dropFirst(folder.prefix.utf8.count), as: UTF8.self).percentDecoded
        guard !rest.isEmpty else { return folder.path }
        return folder.path + (folder.path.hasSuffix("/") || rest.hasPrefix("/") ? "" : "/") + rest
    }
}

/// The documents of one contract or schema, and the references between them. Other files are read when a reference
/// to them is first followed. Safe to share between threads.
package final class Registry: Sendable {
    package let root: Node
    package let dialect: Dialect
    private let loader: ReferenceLoader
    private let state: Locked<State> = Locked(State())

    private struct State {
        var documents: [Document] = []
        var indexes: [ObjectIdentifier: DocumentIndex] = [:]
        /// By their addresses.
        var resources: [String: Resource] = [:]
        var failures: [String: Finding] = [:]
        /// By the value of a `$ref`.
        var refusals: [Node: Finding] = [:]
        /// The keys of each object in which a reference found nothing.
        var spellers: [Cursor: Speller] = [:]

        @discardableResult
        mutating func add(_ document: Document, uri: URLParts, dialect: Dialect) -> DocumentIndex {
            let index = DocumentIndex(document, uri: uri, dialect: dialect)
            // A document made from parts of another has the same URI, and its references lead to the original.
            if resources[uri.address] == nil {
                documents.append(document)
                resources[uri.address] = index.resources[0]
            }
            indexes[ObjectIdentifier(document)] = index
            for resource in index.resources where resources[resource.address] == nil {
                resources[resource.address] = resource
            }
            return index
        }

        mutating func speller(ofKeysIn object: Node) -> Speller {
            spellers.cached(object.cursor) { Speller(object.members.map(\.name)) }
        }
    }

    /// `dialect` serves for any schema that names none of its own.
    package init(_ document: Document, dialect: Dialect, loader: ReferenceLoader = .none) {
        root = document.root
        self.loader = loader
        let index: DocumentIndex = state.withLock {
            $0.add(document, uri: URLParts(filePath: document.source.path), dialect: dialect)
        }
        self.dialect = dialect.isOpenAPI ? dialect : index.resources[0].dialect
    }

    /// The documents read so far, the root one first.
    package var documents: [Document] { state.withLock { $0.documents } }

    func index(of document: Document) -> DocumentIndex {
        state.withLock {
            $0.indexes[ObjectIdentifier(document)]
                ?? $0.add(document, uri: URLParts(filePath: document.source.path), dialect: dialect)
        }
    }

    /// The dialect of the schema at `node`.
    package func dialect(at node: Node) -> Dialect { index(of: node.document).resource(containing: node).dialect }

    /// The root of the schema resource that a reference at `node` starts from.
    package func base(of node: Node) -> Node { index(of: node.document).resource(containing: node).root }

    /// The same for every node of a document that has only one resource, as nearly all have.
    package func soleBase(of document: Document) -> Node? {
        index(of: document).resources.count == 1 ? document.root : nil
    }

    /// Makes a reference unusable, as one must be that leads to the wrong kind of object.
    package func refuse(_ reference: Node, because fault: Finding) {
        state.withLock { $0.refusals[reference] = fault }
    }

    package func refuses(_ reference: Node) -> Bool { state.withLock { $0.refusals[reference] != nil } }

    /// What the string value of a `$ref` points at.
    package func target(of reference: Node) throws(Finding) -> Node {
        if let refusal = state.withLock({ $0.refusals[reference] }) { throw refusal }
        guard let text = reference.string else {
            // In YAML, an unquoted `#/…` is a comment.
            throw Finding(.unresolvedReference, "$ref must be a string; in YAML, put it in quotes", at: reference)
        }
        return try target(of: text, from: reference)
    }

    /// What `reference` would point at if it were written at `place`. Without `suggests`, a failure names no near miss.
    package func target(of reference: String, from place: Node, suggests: Bool = true) throws(Finding) -> Node {
        let (address, fragment): (String, String?) = reference.split(atFirst: "#")
        let index: DocumentIndex = index(of: place.document)
        var resource: Resource = index.resource(containing: place)
        do {
            resource = try self.resource(at: address, from: resource, in: index)
            return try find(fragment ?? "", in: resource, suggests: suggests)
        } catch {
            let message = "the reference \(reference.quoted) cannot be followed: \(error.message)"
            let cause: [Note] = error.location.map { [Note("the fault is here", at: $0)] } ?? []
            throw Finding(
                .unresolvedReference, message, at: place,
                notes: (error.location?.source == nil ? [] : cause) + error.notes)
        }
    }

    private func resource(at address: String, from base: Resource, in index: DocumentIndex) throws(Finding) -> Resource
    {
        // Most references stay in their own resource, and need no URL worked out.
        if address.isEmpty { return state.withLock { $0.resources[base.address] } ?? base }
        let reference = URLParts(address)
        return try state.withLock { (state: inout State) throws(Finding) -> Resource in
            // An `$id` that is a URL would otherwise cut a schema off from the files beside it.
            for start in [base.uri, index.retrievalURI] {
                let candidate: URLParts = start.resolving(reference)
                if let known = state.resources[candidate.address] { return known }
                guard let path = loader.path(for: candidate) else { continue }
                do throws(Finding) {
                    if let failure = state.failures[path] { throw failure }
                    return state.add(try loader.read(path).get(), uri: candidate, dialect: dialect).resources[0]
                } catch {
                    state.failures[path] = error
                    throw Finding(.unresolvedReference, "\(path): \(error.message)", at: error.location)
                }
            }
            throw Finding(
                .unresolvedReference, "a $ref is never fetched", at: nil,
                notes: [Note("save a copy, and map its URL to that folder with `refs` in stubwright.yaml or --map-ref")]
            )
        }
    }

    private func find(_ fragment: String, in resource: Resource, suggests: Bool) throws(Finding) -> Node {
        let decoded: String = fragment.percentDecoded
        guard let steps = JSONPointer.steps(of: decoded) else {
            if let anchored = resource.anchors[decoded] { return anchored }
            if resource.root.node(at: "/" + decoded) != nil {
                return try find("/" + fragment, in: resource, suggests: suggests)
            }
            throw Finding(.unresolvedReference, "there is no anchor \(decoded.quoted)", at: nil)
        }
        var node: Node = resource.root
        for step in steps {
            guard let child = node.child(step) else {
                let near: String? = suggests ? state.withLock { $0.speller(ofKeysIn: node) }.suggestion(for: step) : nil
                let hint: String = near.map { "; did you mean \($0.quoted)?" } ?? ""
                throw Finding(.unresolvedReference, "there is no \(step.quoted)\(hint)", at: nil)
            }
            if node.cursor.hasDuplicateKeys,
                let twin = node.document.duplicateKeys.last(where: { $0.first.index == child.index - 1 })?.repeated
            {
                throw Finding(.unresolvedReference, "\(step.quoted) is defined twice", at: twin.location)
            }
            node = child
        }
        return node
    }
}
