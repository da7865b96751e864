import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSampling
import StubwrightSchema
import StubwrightStubs
import StubwrightYAML

/// A contract whose one operation takes and gives `schema`. That is on line 2, and `components` start on line 3.
func description(
    _ schema: String, components: String = "", version: String = "3.1.0", media: String = "application/json"
)
    -> String
{
    """
    x-shared:
      body: &body {description: B, content: {"\(media)": {schema: \(schema.split(atEach: "\n").joined(separator: " "))}}}
    components: {schemas: {\(components)}}
    openapi: \(version)
    paths: {/things: {post: {operationId: things, requestBody: *body, responses: {"200": *body}}}}
    """
}

struct Probe {
    let contract: Contract
    let part: BodyPart

    init(
        _ schema: String, components: String = "", version: String = "3.1.0", media: String = "application/json",
        part: BodyPart = .response(.exact(200))
    ) throws {
        let text = description(schema, components: components, version: version, media: media)
        contract = try Contract(name: "api", document: Document.parse(yaml: Source(path: "api.yaml", text: text)))
        self.part = part
    }

    func sampler(seed: UInt64 = 0) throws -> Sampler {
        try Sampler(contract: contract, operation: contract.operations[0], part: part, seed: seed)
    }

    func text(seed: UInt64 = 0) throws -> String {
        String(decoding: try sampler(seed: seed).body().bytes, as: UTF8.self)
    }

    /// Errors and warnings alike.
    func findings(_ text: String) -> [String] {
        ContractChecker(contract: contract, options: ValidationOptions(encryption: EncryptedValueJudge()))
            .findings(for: Body(source: Source(path: "sample", text: text)), as: part, of: contract.operations[0])
            .map(\.message)
    }
}

func ref(_ name: String) -> String { "{$ref: '#/components/schemas/\(name)'}" }

/// What `stubwright generate` would make of such a contract.
struct Things: StubbedOperation {
    let contract: APIContract
    let _operation: Generated.Operation

    init(_ schema: String, components: String = "", media: String = "application/json", dates: [String: String] = [:])
        throws
    {
        let json = try Probe(schema, components: components, media: media).contract.root.json()
        contract = Generated.contract(
            format: 1, name: "api", files: [Generated.File(path: "api.yaml", json: json)], dates: dates)
        _operation = Generated.Operation(contract, name: "things", method: "POST", path: "/things")
    }
}
