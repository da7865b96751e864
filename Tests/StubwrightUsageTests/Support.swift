import StubwrightContract
import StubwrightDiff
import StubwrightDocument
import StubwrightStubs
import StubwrightUsage
import StubwrightXCTest
import StubwrightYAML
import Testing

func contract(_ yaml: String) throws -> Contract {
    try Contract(name: "api", document: Document.parse(yaml: Source(path: "api.yaml", text: yaml)))
}

/// A contract whose one operation answers with `schema`.
func answering(_ schema: String, components: String = "", version: String = "3.1.0") -> String {
    """
    openapi: \(version)
    servers: [{url: "https://api.example"}]
    paths:
      /things:
        get: {responses: {"200": {description: A, content: {application/json: {schema: \(schema)}}}}}
    components: {schemas: {\(components)}}
    """.replacingOccurrences(of: "@(\\w+)", with: "{\\$ref: '#/components/schemas/$1'}", options: .regularExpression)
}

/// One operation, as `stubwright generate` would make it.
struct Endpoint: StubbedOperation {
    let _operation: Generated.Operation
}

/// An app's test runs against one contract, with a folder to record into.
final class App {
    let yaml: String
    let api: APIContract
    let folder = FileManager.default.temporaryDirectory.appendingPathComponent("usage-\(UUID().uuidString)")

    init(_ yaml: String, leftOut: String? = nil) throws {
        self.yaml = yaml
        let file = Generated.File(path: "api.yaml", json: try contract(yaml).root.json())
        api = Generated.contract(format: 1, name: "api", files: [file], leftOut: leftOut)
    }

    deinit { try? FileManager.default.removeItem(at: folder) }

    func endpoint(_ method: String = "GET", _ path: String = "/things") -> Endpoint {
        Endpoint(_operation: Generated.Operation(api, name: "things", method: method, path: path))
    }

    func recording<Output>(_ body: () throws -> Output) rethrows -> Output {
        try UsageFolder.$current.withValue(UsageFolder(path: folder.path), operation: body)
    }

    /// The failures of `expectDecodes`.
    @discardableResult
    func decodes(_ type: (some Decodable).Type, path: String = "/things", decoder: JSONDecoder = JSONDecoder())
        -> [String]
    {
        recording { DecodingTrial(operation: endpoint("GET", path)._operation).failures(of: type, decoder: decoder) }
    }

    /// Sends a request in a scope of its own, and gives that scope's failures.
    @discardableResult
    func sends(_ target: String, to endpoint: Endpoint, headers: [String: String] = [:], body: String? = nil) throws
        -> [String]
    {
        try recording {
            let stubs = Stubs(unreported: api)
            stubs.add(endpoint.failure(.timedOut))
            var request = URLRequest(url: try #require(URL(string: "https://api.example" + target)))
            request.httpMethod = try endpoint._operation.resolved().operation.method
            request.httpBody = body.map { Data($0.utf8) }
            if body != nil { request.setValue("application/json", forHTTPHeaderField: "Content-Type") }
            for (name, value) in headers { request.setValue(value, forHTTPHeaderField: name) }
            _ = try? stubs.respond(to: request)
            return stubs.finish()
        }
    }

    func files() throws -> [Source] {
        try FileManager.default.contentsOfDirectory(atPath: folder.path).sorted().map {
            Source(path: $0, bytes: try Data(contentsOf: folder.appendingPathComponent($0)))
        }
    }

    func usage() throws -> String {
        try UsageContract.json(named: "api", from: files().map { try UsageRecord($0) }).yaml()
    }

    /// The rules that `diff` reports from the app's usage to the contract with some text replaced. It also holds the
    /// usage to being a sound contract, against which the unedited one changes nothing.
    func rules(after edits: KeyValuePairs<String, String>, sourceLocation: SourceLocation = #_sourceLocation) throws
        -> [String]
    {
        let text = try usage()
        let old = try contract(text)
        let faults = ContractChecker(contract: old).audit() + ContractDiff(old: old, new: try contract(yaml)).findings
        #expect(faults.map(\.message) == [], "\(text)", sourceLocation: sourceLocation)
        var edited = yaml
        for (before, after) in edits {
            try #require(edited.contains(before), "\(before)", sourceLocation: sourceLocation)
            edited = edited.replacingOccurrences(of: before, with: after)
        }
        return Set(ContractDiff(old: old, new: try contract(edited)).findings.map(\.rule.rawValue)).sorted()
    }
}

let breaksResponse = ["breaking-response"]
let breaksRequest = ["breaking-request"]
