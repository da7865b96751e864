import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

/// One operation of a generated API, such as `RegistrationAPI.registerUser`. It has a member for each fixture.
///
/// No fixture can be named `status`, `failure`, `failures` or `samples`, which this library keeps for itself.
public protocol StubbedOperation: Sendable {
    /// For generated code. No fixture's name starts with an underscore and a letter, so this one cannot clash.
    var _operation: Generated.Operation { get }
    /// For generated code: the members whose status is 400 or more. `failures` takes the first for each status.
    var _errorStubs: [Stub] { get }
}

extension StubbedOperation {
    /// For an operation with no such member.
    public var _errorStubs: [Stub] { [] }

    /// One stub for each error status that the contract declares, and always a 500; then a time-out, no connection and
    /// a lost connection. Made for `@Test(arguments:)`.
    public var failures: [Stub] {
        let generated: [Stub] = _errorStubs.filter { !$0.response.isBrokenOnPurpose }
        var statuses: Set<Int> = Set(generated.compactMap(\.response.status)).union([500])
        // A contract that cannot be read fails the test that uses any of these stubs.
        if let (contract, operation) = try? _operation.resolved() {
            statuses.formUnion(((try? contract.responses(of: operation)) ?? []).errorStatuses)
        }
        let responses: [Stub] = statuses.sorted().map { code in
            generated.first { $0.outcome == .status(code) } ?? _operation.stub("status(\(code))", status: code)
        }
        return responses + [.timedOut, .notConnectedToInternet, .networkConnectionLost].map(failure)
    }

    /// No response at all: the request fails at once with this error.
    public func failure(_ code: URLError.Code) -> Stub {
        let names: [URLError.Code: String] = [
            .timedOut: "timed out", .notConnectedToInternet: "no connection",
            .networkConnectionLost: "connection lost", .cancelled: "cancelled",
        ]
        return Stub(
            name: "\(_operation.name) (\(names[code] ?? "URLError \(code.rawValue)"))", target: .operation(_operation),
            response: CannedResponse(.transportFailure(code: code.rawValue), origin: .test))
    }

    /// A response made in the test. It is checked against the contract when it is added, except that an error status
    /// which the contract does not list may have any body.
    ///
    /// Without a `Content-Type` among `headers`, it gets the one that the contract declares.
    public func status(_ status: Int, body: Data = Data(), headers: [String: String] = [:]) -> Stub {
        var stub: Stub = _operation.stub("status(\(status))", status: status, headers: headers)
        stub.response.body = Array(body)
        stub.response.origin = .test
        if stub.response.headers["Content-Type"] == nil, !body.isEmpty {
            stub.response.mediaType = mediaType(of: body, status: status)
        }
        return stub
    }

    /// As `status(_:body:headers:)`, with text for a body.
    public func status(_ status: Int, body: String, headers: [String: String] = [:]) -> Stub {
        self.status(status, body: Data(body.utf8), headers: headers)
    }

    /// A response made from the app's own model, and checked against the contract when it is added.
    ///
    /// `JSONEncoder` leaves out nil, so an absent property that the contract requires and lets be null becomes null.
    public func status(
        _ status: Int, encoding value: some Encodable, encoder: JSONEncoder = JSONEncoder(),
        headers: [String: String] = [:]
    ) -> Stub {
        do {
            let document = try Document.parse(json: Source(path: "", bytes: try encoder.encode(value)))
            let (contract, operation): (Contract, APIOperation) = try _operation.resolved()
            let schema: Node? = try contract.body(.response(.exact(status)), of: operation)?.content(for: .json)?.schema
            let json: JSON = contract.withValidator { validator in
                NullFiller(validator: validator).filling(document.root, for: schema)
            }
            return self.status(status, body: json.text(), headers: headers)
        } catch {
            var stub: Stub = self.status(status, headers: headers)
            stub.defect = (error as? Finding)?.message ?? "its value could not be encoded: \(error)"
            return stub
        }
    }

    private func mediaType(of body: Data, status: Int) -> String {
        let isJSON: Bool = (try? Body(bytes: body).json()) != nil
        let guess: MediaType =
            isJSON
            ? .json : MediaType(body.isUTF8 ? "text/plain" : "application/octet-stream")
        guard isJSON || _operation.lists(status), let (contract, operation) = try? _operation.resolved(),
            let declared = try? contract.body(.response(.exact(status)), of: operation),
            let type = (declared.content(for: guess) ?? declared.contents.first)?.mediaType, !type.isWildcard
        else { return guess.text }
        return type.text
    }
}

extension Generated.Operation {
    /// False for an error status that only `default` covers, or nothing. Gateways answer those in their own words.
    func lists(_ status: Int) -> Bool {
        guard status >= 400, let (contract, operation) = try? resolved() else { return true }
        return ((try? contract.response(of: operation, for: .exact(status)))?.key ?? .fallback) != .fallback
    }
}
