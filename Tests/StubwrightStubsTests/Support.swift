import StubwrightTesting

let base = "https://api.shop.example/v1"

/// A new task gets a thread only after the tests that are queued before it, which on a busy machine takes minutes.
let waitForATask: TimeInterval = 600

func get(_ path: String, headers: [String: String] = [:]) -> URLRequest {
    var request = URLRequest(url: URL(string: path.hasPrefix("/") ? base + path : path)!)
    for (name, value) in headers { request.setValue(value, forHTTPHeaderField: name) }
    return request
}

func post(_ body: String?, type: String = "application/json", to path: String = "/orders") -> URLRequest {
    var request = get(path, headers: ["Content-Type": type])
    request.httpMethod = "POST"
    request.httpBody = body.map { Data($0.utf8) }
    return request
}

/// The failures that a test with this body would have.
func failures(of contract: APIContract = ShopAPI.contract, _ body: (Stubs) async throws -> Void) async rethrows
    -> [String]
{
    let stubs = Stubs(unreported: contract)
    try await body(stubs)
    return await stubs.verifiedWhenSettled().filter { !$0.isWarning }.map(\.message)
}

extension Stubs {
    /// How a request through the session ends.
    @discardableResult
    func send(_ request: URLRequest) async -> Stub.Outcome {
        do {
            return .status(try await (session.data(for: request).1 as? HTTPURLResponse)?.statusCode ?? 0)
        } catch {
            return .transport((error as? URLError)?.code ?? .unknown)
        }
    }
}

extension Stub.Outcome {
    static let refused = Stub.Outcome.transport(.unsupportedURL)
}

/// The rule at the end of each failure's first line.
func rules(in failures: [String]) -> [String] {
    failures.map { String($0.prefix { $0 != "\n" }.split(separator: "(").last?.dropLast() ?? "") }
}

/// A contract with one operation, `GET https://one.example/it`, whose responses are given.
struct OneOperation: StubbedOperation {
    let contract: APIContract
    var _operation: Generated.Operation { Generated.Operation(contract, name: "it", method: "GET", path: "/it") }

    init(responses: String, server: String = "https://one.example", rules: [String: String] = [:]) {
        let json = """
            {"openapi": "3.1.0", "servers": [{"url": "\(server)"}], "paths": {"/it": {"get": {"responses": \(responses)}}}}
            """
        contract = Generated.contract(
            format: 1, name: "one", files: [.init(path: "one.yaml", json: json)], rules: rules)
    }

    init(schema: String, status: String = "200") {
        self.init(responses: #"{"\#(status)": {"content": {"application/json": {"schema": \#(schema)}}}}"#)
    }
}

/// What a test does with its stubs first, as a cell of a table.
struct Setup: Sendable {
    let run: @Sendable (Stubs) -> Void

    init(_ run: @escaping @Sendable (Stubs) -> Void) { self.run = run }
}
