import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// What has been seen of one operation.
package final class OperationDraft {
    static let methods: [String] = ["GET", "PUT", "POST", "DELETE", "OPTIONS", "HEAD", "PATCH", "TRACE"]
    /// An operation must have a response, so this stands in until one is seen.
    static let unknownResponses: JSON = ["200": ["description": "No response was among the samples."]]

    private struct Content {
        let part: BodyPart
        var mediaType: MediaType
        /// Nil until a body has been read.
        var shape: ObservedValues?
        /// Set by text or a form that gave no sample, and that a schema made from the others would refuse.
        var isUnstructured: Bool = false
    }

    package let method: String
    package let path: String
    private var parts: [BodyPart] = []
    private var contents: [Content] = []
    private var pathValues: [String: [String]] = [:]
    private var query: [(name: String, values: [String], isList: Bool)] = []
    private var queryPositions: [String: Int] = [:]
    /// The credentials that every request carried. Nil before the first.
    private var credentials: [JSON.Member]?
    private(set) var schemes: [JSON.Member] = []

    private let policy: SecretPolicy

    init(method: String, path: String, policy: SecretPolicy) {
        self.policy = policy
        self.method = method
        self.path = path
    }

    static func variables(in path: String) -> [String] {
        path.split(atEach: "{").dropFirst().map { $0.split(atFirst: "}").before }
    }

    /// Declares a request body or a response. Without a `mediaType` it has no content, and without a `sample` no schema.
    package func add(_ part: BodyPart, mediaType: MediaType?, sample: Node?) {
        add(part, mediaType: mediaType, samples: sample.map { [$0] })
    }

    /// Declares an event stream. Where the data of each event is an object, those are its samples.
    package func add(_ part: BodyPart, mediaType: MediaType?, events body: Body?) {
        let text: Source = (try? body?.source.decoded()) ?? Source(path: "", text: "")
        let data: [Node?] = EventStream(text.bytes).values(in: text).values
        add(part, mediaType: mediaType, samples: data.allSatisfy { $0?.kind == .object } ? data.compactMap { $0 } : nil)
    }

    private func add(_ part: BodyPart, mediaType: MediaType?, samples: [Node]?) {
        if !parts.contains(part) { parts.append(part) }
        guard let mediaType else { return }
        // Every kind of JSON is saved as `.json`, so all of them have to share one schema.
        let index: Int =
            contents.firstIndex {
                $0.part == part
                    && ($0.mediaType.essence == mediaType.essence || ($0.mediaType.isJSON && mediaType.isJSON))
            } ?? contents.count
        if index == contents.count { contents.append(Content(part: part, mediaType: mediaType)) }
        if contents[index].mediaType.essence != mediaType.essence { contents[index].mediaType = .json }
        if samples == nil, !mediaType.isJSON {
            contents[index].shape = nil
            contents[index].isUnstructured = true
        }
        guard let samples, !samples.isEmpty, !contents[index].isUnstructured else { return }
        let shape: ObservedValues = contents[index].shape ?? ObservedValues()
        for sample in samples {
            let secretKeys: Set<Cursor> = Set(policy.holders(in: sample).filter(\.isKey).map(\.cursor))
            withExtendedLifetime(sample) { shape.add(sample.cursor, secretKeys: secretKeys) }
        }
        contents[index].shape = shape
    }

    /// Notes a request's parameters and the kind of its credentials.
    func add(_ request: HTTPRequest, pathValues values: [String: String]) {
        for (name, value) in values { pathValues[name, default: []].append(value) }
        var carried: [JSON.Member] = []
        var seen: Set<String> = []
        func carry(key name: String, in place: JSON) {
            carried.append(
                JSON.Member(
                    Identifier.camelCase(Words.typeName(name)) + (place == "query" ? "InQuery" : ""),
                    ["type": "apiKey", "in": place, "name": .string(name)]))
        }
        for (name, value) in URLParts(request.url).queryItems where !name.isEmpty {
            // A bare value in a query is read as a name.
            let isValue: Bool = name.withUTF8Bytes {
                DataText.isIdentifier($0) || policy.holdsSecret(key: $0) || (value.isEmpty && !ValueLook.isWording($0))
            }
            guard !isValue else { continue }
            let isRepeat: Bool = !seen.insert(name).inserted
            if policy.isSecret(name: name) {
                carry(key: name, in: "query")
            } else if let index = queryPositions[name] {
                query[index].values.append(value)
                query[index].isList = query[index].isList || isRepeat
            } else {
                queryPositions[name] = query.count
                query.append((name, [value], false))
            }
        }
        for field in request.headers.fields where policy.isSecret(name: field.name) && !field.value.isEmpty {
            let name: String = field.name.lowercased()
            let scheme: String = field.value.split(atFirst: " ").before.lowercased()
            if name == "authorization", scheme == "bearer" || scheme == "basic" {
                carried.append(JSON.Member(scheme + "Auth", ["type": "http", "scheme": .string(scheme)]))
            } else if name != "cookie", name != "proxy-authorization" {
                carry(key: field.name, in: "header")
            }
        }
        schemes += carried.filter { !schemes.contains($0) }
        credentials = (credentials ?? carried).filter { known in carried.contains { $0.key == known.key } }
    }

    var shapes: [ObservedValues] { contents.compactMap(\.shape) }

    /// The path's words, without `/api/v2`. One that a variable follows is made singular.
    private var nouns: [String] {
        let segments: [String] = path.split(atEach: "/").filter { !$0.isEmpty }
        return segments.indices.compactMap { index in
            let words: [String] = Words.split(segments[index].percentDecoded).filter { $0 != "json" }
            let namesNothing: Bool = words.allSatisfy { Words.isPlumbing($0) || Int($0) != nil }
            guard !segments[index].contains(substring: "{"), !namesNothing else { return nil }
            let namesOne: Bool =
                index + 1 < segments.count ? segments[index + 1].hasPrefix("{") : method == "POST"
            return Words.typeName(words.joined(separator: " "), singular: namesOne)
        }
    }

    private var isAboutOne: Bool { path.split(atEach: "/").last { !$0.isEmpty }?.hasPrefix("{") == true }

    /// The names that this operation would like, the best first.
    var identifiers: [String] {
        let last: String = Words.split(path).last ?? ""
        let verbs: [String: String] = [
            "POST": Words.singular(last) == last ? "post" : "create", "PUT": "replace", "PATCH": "update",
        ]
        let name: String = (verbs[method] ?? method.lowercased()) + (nouns.isEmpty ? "Root" : nouns.joined())
        let variables: [String] = Self.variables(in: path).map { Words.typeName($0) }
        let names: [String] = [name] + (variables.isEmpty ? [] : [name + "By" + variables.joined(separator: "And")])
        // Each names a folder of fixtures too, and a disk sets a limit to that.
        return names.map { String($0.prefix(200)) }
    }

    func json(identifier: String, writer: SchemaWriter) -> JSON {
        var operation: JSON = ["operationId": .string(identifier)]
        let parameters: [JSON] =
            Self.variables(in: path).map(pathParameter)
            + query.map { name, values, isList in
                let schema: JSON = Self.schema(ofTexts: values)
                return [
                    "name": .string(name), "in": "query",
                    "schema": isList ? ["type": "array", "items": schema] : schema,
                ]
            }
        operation["parameters"] = parameters.isEmpty ? nil : .array(parameters)
        if let credentials, !credentials.isEmpty {
            var requirement: JSON = [:]
            for credential in credentials { requirement[credential.key] = [] }
            operation["security"] = [requirement]
        }
        // Responses go first, since they have the better claim to a name.
        let keys: [ResponseKey] = parts.compactMap { if case .response(let key) = $0 { key } else { nil } }
        let responses: [JSON.Member] = keys.sorted { $0.text < $1.text }.map { key in
            var response: JSON = [
                "description": key.isFailure ? "Failure." : key.status ?? 0 < 300 ? "Success." : "Redirection."
            ]
            response["content"] = content(of: .response(key), writer: writer)
            return JSON.Member(key.text, response)
        }
        operation["requestBody"] = content(of: .request, writer: writer).map { ["content": $0] }
        operation["responses"] = responses.isEmpty ? Self.unknownResponses : .object(responses)
        return operation
    }

    private func pathParameter(_ name: String) -> JSON {
        let values: [String] = pathValues[name] ?? []
        let schema: JSON = Self.schema(ofTexts: values)
        var parameter: JSON = ["name": .string(name), "in": "path", "required": true, "schema": schema]
        // `verify` needs a value. Anything but a small number might be a credential, or someone's name.
        if schema["type"] == "integer", let value = values.first.flatMap({ Int($0) }), value < 100_000,
            !Words.split(path).contains(where: { policy.isSecret(name: $0) })
        {
            parameter["example"] = JSON(value)
        }
        return parameter
    }

    private static func schema(ofTexts values: [String]) -> JSON {
        guard !values.isEmpty else { return ["type": "string"] }
        if values.allSatisfy({ Int($0).map(String.init) == $0 }) { return ["type": "integer"] }
        return ["type": values.allSatisfy { $0 == "true" || $0 == "false" } ? "boolean" : "string"]
    }

    private func content(of part: BodyPart, writer: SchemaWriter) -> JSON? {
        let noun: String = nouns.last ?? "Root"
        var naming = SchemaWriter.Naming(
            own: isAboutOne || (method == "POST" && identifiers[0].hasPrefix("create")) ? noun : noun + "Response",
            item: Words.typeName(noun, singular: true), owner: Words.typeName(method))
        if part == .request { naming.own = Words.typeName(identifiers[0]) + "Request" }
        if case .response(let key) = part, key.isFailure {
            naming = SchemaWriter.Naming(own: "ErrorResponse", item: "ErrorItem", owner: noun)
        }
        let members: [JSON.Member] = contents.filter { $0.part == part }.map { content in
            var naming: SchemaWriter.Naming = naming
            if content.mediaType.format == .eventStream {
                naming.own = naming.item + (naming.item.hasSuffix("Event") ? "" : "Event")
            }
            let schema: JSON? =
                content.shape.map { writer.schema(ofBody: $0, naming: naming) }
                ?? (content.mediaType.type == "text" && !content.mediaType.isJSON ? ["type": "string"] : nil)
            return JSON.Member(content.mediaType.essence, schema.map { ["schema": $0] } ?? [:])
        }
        return members.isEmpty ? nil : .object(members)
    }
}
