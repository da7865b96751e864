import StubwrightContract
import StubwrightDocument

/// One operation, cut down to what the app sends to it and needs from it. It recurses: call it on a deep stack.
struct OperationUsage {
    /// As the contract has it.
    let whole: JSON
    /// Empty for an operation that only `expectDecodes` named, whose request then stays whole.
    let calls: [RecordedCall]
    let models: [RecordedModel]

    /// `request` is the operation's body in a contract of the whole operations, which `writer` reads.
    func json(request: BodyDeclaration?, writer: SchemaWriter) -> JSON {
        var json: JSON = whole
        if !calls.isEmpty {
            json["security"] = security
            json["parameters"] = .array(parameters)
            json["requestBody"] = request.flatMap { body($0, writer: writer) }
        }
        if json["parameters"] == [] { json["parameters"] = nil }
        json["responses"] = whole["responses"].map { .object($0.members.map(response)) }
        return json
    }

    private var parameters: [JSON] {
        let counts: [String: Int] = Dictionary(calls.flatMap(\.parameters).map { ($0, 1) }, uniquingKeysWith: +)
        return (whole["parameters"]?.items ?? []).compactMap { declared in
            let key: String = RecordedCall.key(of: declared["name"]?.string ?? "", in: declared["in"]?.string ?? "")
            let count: Int = counts[key] ?? 0
            var parameter: JSON = declared
            if count == calls.count { parameter["required"] = true }
            return count > 0 || declared["required"] == true || declared["in"] == "path" ? parameter : nil
        }
    }

    /// Few tests sign in first, so a request that meets none of the requirements says nothing of the app's credentials.
    private var security: JSON? {
        let declared: [JSON] = whole["security"]?.items ?? []
        let isOpen: Bool = declared.isEmpty || declared.contains([:])
        var used: Set<JSON> = []
        for schemes in Set(calls.map(\.schemes)) {
            let met: [JSON] = declared.filter { $0 != [:] && schemes.isSuperset(of: $0.members.map(\.key)) }
            used.formUnion(met)
            if met.isEmpty, isOpen { used.insert(.object(schemes.sorted().map { JSON.Member($0, []) })) }
        }
        return used.isEmpty ? whole["security"] : used == [[:]] ? nil : .array(used.sorted { $0.text() < $1.text() })
    }

    private func body(_ declared: BodyDeclaration, writer: SchemaWriter) -> JSON? {
        let sent: [RecordedCall] = calls.filter { $0.mediaType != nil }
        guard !sent.isEmpty else { return declared.isRequired ? whole["requestBody"] : nil }
        var contents: JSON = [:]
        for content in declared.contents {
            let type: String = content.mediaType.text
            let shapes: [SentShape?] = sent.filter { $0.mediaType == type || $0.mediaType == "" }.map(\.shape)
            guard !shapes.isEmpty, var json = whole["requestBody"]?["content"]?[type] else { continue }
            if let schema = content.schema, content.itemSchema == nil, !shapes.contains(where: { $0 == nil }),
                let shape = SentShape(merging: shapes.compactMap { $0 })
            {
                json["schema"] = writer.json(ofAll: [writer.validator.schema(at: schema)], sent: shape)
                if let fields = json["schema"]?["properties"], let encoding = json["encoding"] {
                    let names: Set<String> = Set(fields.members.map(\.key))
                    json["encoding"] = .object(encoding.members.filter { names.contains($0.key) })
                }
            }
            contents[type] = json
        }
        return ["required": .boolean(declared.isRequired || sent.count == calls.count), "content": contents]
    }

    /// A model stands for each media type that has the schema which it was tried against.
    private func response(_ declared: JSON.Member) -> JSON.Member {
        let own: [RecordedModel] = models.filter { $0.status == declared.key }
        guard let contents = declared.value["content"], !own.isEmpty else { return declared }
        var response: JSON = declared.value
        response["description"] = "As read by \(Set(own.map(\.name)).sorted().listed("and"))."
        response["content"] = .object(
            contents.members.map { content in
                let needs: Set<JSON> = Set(own.filter { contents[$0.mediaType] == content.value }.map(\.schema))
                guard !needs.isEmpty else { return content }
                var json: JSON = content.value
                json[json["schema"] == nil ? "itemSchema" : "schema"] = JSON(
                    allOf: needs.sorted { $0.text() < $1.text() })
                return JSON.Member(content.key, json)
            })
        return JSON.Member(declared.key, response)
    }
}
