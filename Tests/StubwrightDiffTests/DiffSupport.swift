import StubwrightContract
import StubwrightDiff
import StubwrightDocument
import StubwrightYAML
import Testing

func contract(_ yaml: String, path: String = "api.yaml") throws -> Contract {
    try Contract(name: "api", document: Document.parse(yaml: Source(path: path, text: yaml)))
}

/// One operation whose request or response has a schema. `@Name` stands for a reference to a component.
func contract(
    body schema: String, as part: Part, components: String = "", version: String = "3.1.0",
    mediaType: String = "application/json"
) throws -> Contract {
    let content = "{description: x, content: {\(mediaType): {schema: \(schema)}}}"
    let operation = part == .request ? "{requestBody: \(content)}" : "{responses: {'200': \(content)}}"
    return try contract(paths: "{/a: {post: \(operation)}}", components: components, version: version)
}

func contract(paths: String, components: String = "", version: String = "3.1.0", more: String = "") throws -> Contract {
    let text = "openapi: \(version)\npaths: \(paths)\ncomponents: {schemas: {\(components)}, \(more)}"
    let pieces = text.split(atEach: "@")
    return try contract(
        pieces[0]
            + pieces.dropFirst().map { piece in
                let name = piece.prefix { $0.isLetter || $0.isNumber }
                return "{$ref: '#/components/schemas/\(name)'}" + piece.dropFirst(name.count)
            }.joined())
}

enum Part { case request, response }

/// The findings, each as "rule: message". Every witness is held to both versions on the way.
func changes(from old: Contract, to new: Contract) throws -> [String] {
    let findings = ContractDiff(old: old, new: new).findings
    for witness in findings.compactMap(\.impact?.witness) {
        let isRequest = witness["part"] == "request"
        #expect(try accepts(witness, by: isRequest ? old : new), "\(witness.text())")
        #expect(try !accepts(witness, by: isRequest ? new : old), "\(witness.text())")
    }
    return findings.map { finding in
        let isBare = [.breakingRequest, .breakingResponse].contains(finding.rule) && finding.impact?.witness == nil
        return "\(finding.rule.rawValue)\(isBare ? ", no witness" : ""): \(finding.message)"
    }.sorted()
}

private func accepts(_ witness: JSON, by contract: Contract) throws -> Bool {
    guard case .string(let name)? = witness["operation"] else { return false }
    let key = ResponseKey(witness["status"]?.text().replacing(each: "\"", with: "") ?? "")
    let body = try contract.body(key.map(BodyPart.response) ?? .request, of: contract.operation(named: name))
    let value = try #require(witness["body"]).document().root
    return contract.withValidator {
        $0.accepts(value, under: body?.content(for: nil)?.schema, direction: key == nil ? .request : .response)
    }
}

/// What a change of the component `A` does to a response, or to a request.
func changes(of part: Part, from old: String, to new: String, beside others: String = "") throws -> [String] {
    try changes(
        from: contract(body: "@A", as: part, components: "A: \(old), \(others)"),
        to: contract(body: "@A", as: part, components: "A: \(new), \(others)"))
}
