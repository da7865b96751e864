import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// One media type of a request or response.
package struct MediaContent: Sendable {
    package let mediaType: MediaType
    /// The Media Type Object. In Swagger 2.0, the response, the body parameter, or for a form the operation.
    package let node: Node
    package let schema: Node?

    /// The schema of each item of a sequence, from OpenAPI 3.2.
    package var itemSchema: Node? { node["itemSchema"] }
}

/// A request body or a response, with references followed and Swagger 2.0's forms evened out.
package struct BodyDeclaration: Sendable {
    package let node: Node
    /// Empty where there is no body.
    package let contents: [MediaContent]
    /// Only a request body can be required.
    package var isRequired: Bool = false

    /// The entry that fits best. For a body of unknown type, that is JSON or else the first.
    package func content(for mediaType: MediaType?) -> MediaContent? {
        let fits: [(content: MediaContent, distance: Int)] = contents.compactMap { content in
            (mediaType ?? .json).distance(to: content.mediaType).map { (content, $0) }
        }
        return fits.min { $0.distance < $1.distance }?.content ?? (mediaType == nil ? contents.first : nil)
    }
}

/// An entry of an operation's `responses`, not yet followed: `Contract.body(of:in:)` does that.
package struct DeclaredResponse: Sendable {
    package let key: ResponseKey
    package let node: Node
}

/// What an operation takes and gives. Each of these throws if the part that it needs is broken.
extension Contract {
    /// Parameter Objects: the operation's own, and those of its path item that it does not override.
    package func parameters(of operation: APIOperation) throws(Finding) -> [Node] {
        var found: [Node] = []
        var seen: Set<String> = []
        for list in [operation.node["parameters"], operation.pathItem["parameters"]] {
            guard let list = try list.map(resolve), list.kind != .null else { continue }
            guard list.kind == .array else {
                throw Finding(.invalidContract, "\"parameters\" must be a list, not \(list.brief)", at: list)
            }
            for item in list.items {
                let parameter: Node = try resolve(item).requireObject("a parameter")
                guard let name = parameter["name"]?.scalarText, let place = parameter["in"]?.string
                else {
                    throw Finding(.invalidContract, "a parameter needs \"name\" and \"in\"", at: parameter)
                }
                if version != .swagger2 || place == "body" { try parameter.refuseStrayEncryption() }
                if seen.insert("\(place)\0\(name)").inserted { found.append(parameter) }
            }
        }
        return found
    }

    /// Nil if the operation takes no body.
    package func requestBody(of operation: APIOperation) throws(Finding) -> BodyDeclaration? {
        // Most operations have none, which takes less time to see than to look up.
        guard version == .swagger2 || operation.node["requestBody"] != nil else {
            return try readRequestBody(of: operation)
        }
        return try memos.requestBodies.value(for: operation.place) {
            Result { () throws(Finding) -> BodyDeclaration? in try readRequestBody(of: operation) }
        }.get()
    }

    private func readRequestBody(of operation: APIOperation) throws(Finding) -> BodyDeclaration? {
        try requireSound(operation)
        guard version != .swagger2 else { return try swaggerRequestBody(of: operation) }
        guard let written = operation.node["requestBody"] else { return nil }
        let node: Node = try resolve(written).requireObject("a request body")
        return BodyDeclaration(node: node, contents: try contents(of: node), isRequired: node["required"]?.bool == true)
    }

    /// In the contract's order. A key that is no status is left out here, and reported by the audit.
    package func responses(of operation: APIOperation) throws(Finding) -> [DeclaredResponse] {
        try requireSound(operation)
        guard let written = operation.node["responses"] else { return [] }
        return try resolve(written).requireObject("\"responses\"").members.compactMap { member in
            ResponseKey(member.name).map { DeclaredResponse(key: $0, node: member.value) }
        }
    }

    /// The narrowest response that covers `key`. Nil is no error here: the caller can make the better finding.
    package func response(of operation: APIOperation, for key: ResponseKey) throws(Finding) -> DeclaredResponse? {
        let declared: [DeclaredResponse] = try responses(of: operation)
        return key.candidates.lazy.compactMap { candidate in declared.first { $0.key == candidate } }.first
    }

    package func body(of response: DeclaredResponse, in operation: APIOperation) throws(Finding) -> BodyDeclaration {
        let node: Node = try resolve(response.node).requireObject("a response")
        guard version == .swagger2 else { return BodyDeclaration(node: node, contents: try contents(of: node)) }
        try node.refuseStrayEncryption()
        // An example with no schema still says that there is a body.
        let exemplified: [MediaType] = node["examples"]?.members.map { MediaType($0.name) } ?? []
        let produced: [MediaType] =
            node["schema"] == nil ? [] : swaggerMediaTypes("produces", of: operation) ?? [.json, .any]
        let types: [MediaType] = produced + exemplified.filter { !produced.contains($0) }
        return BodyDeclaration(
            node: node, contents: types.map { MediaContent(mediaType: $0, node: node, schema: node["schema"]) })
    }

    /// Nil if the operation declares no such request body or response.
    package func body(_ part: BodyPart, of operation: APIOperation) throws(Finding) -> BodyDeclaration? {
        guard case .response(let key) = part else { return try requestBody(of: operation) }
        guard let response = try response(of: operation, for: key) else { return nil }
        return try body(of: response, in: operation)
    }

    /// The entries under the `content` of a request body, response, parameter or header.
    package func contents(of holder: Node) throws(Finding) -> [MediaContent] {
        try holder.refuseStrayEncryption()
        guard let written = holder["content"] else { return [] }
        var contents: [MediaContent] = []
        for member in try resolve(written).requireObject("\"content\"").members
        where member.name.contains(substring: "/") || !member.key.cursor.text.isExtension {
            let node: Node = try resolve(member.value).requireObject("a media type's entry")
            try node.refuseStrayEncryption()
            for name in member.name.split(atEach: ",") {
                contents.append(
                    MediaContent(
                        mediaType: MediaType(name.trimmed), node: node, schema: node["schema"]))
            }
        }
        return contents
    }

    private func requireSound(_ operation: APIOperation) throws(Finding) {
        if let defect = operation.defect { throw defect }
        try operation.node.requireObject("an operation")
        if operation.node[EncryptedDeclaration.keyword]?.declaresEncryption == true {
            try operation.node.refuseStrayEncryption()
        }
    }
}
