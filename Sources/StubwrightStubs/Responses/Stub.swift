import Foundation
import StubwrightHTTP
import StubwrightResponder

/// A canned answer to a request. Generated code has one for each fixture: `RegistrationAPI.registerUser.ok`.
public struct Stub: Sendable, CustomStringConvertible {
    /// How a request ends, for pairing each failure with the error that the app should make of it.
    public enum Outcome: Hashable, Sendable {
        /// A response with this status.
        case status(Int)
        /// No response, or one that is cut short.
        case transport(URLError.Code)
    }

    enum Target: Sendable {
        case operation(Generated.Operation)
        case unchecked(@Sendable (URLRequest) -> Bool)
    }

    /// Gives the reason why a request is not for this stub, or nil if it may be.
    typealias Condition = @Sendable (RecordedRequest) -> String?

    /// How the request ends.
    public var outcome: Outcome {
        switch response.outcome {
        case .status(let status): response.delivery.cut == nil ? .status(status) : .transport(.networkConnectionLost)
        case .transportFailure(let code): .transport(URLError.Code(number: code))
        }
    }
    /// The response's exact bytes: all of them, however they are divided or cut on the way.
    public var body: Data { Data(response.body) }
    /// The response's headers, with its `Content-Type`.
    public var headers: [String: String] { response.headers.dictionary }

    let name: String
    let target: Target
    var response: CannedResponse
    /// Why the stub could not be made as asked. It fails the test that adds it.
    var defect: String?
    /// What the set of samples that this stub heads does not show. Each is a warning in the test that adds it.
    var omissions: [String] = []
    var hasHeadersFromTest: Bool = false
    /// Set once a test has changed a response that was not made in a test.
    var edits: EditHistory?
    var conditions: [Condition] = []
    /// The parameters that `conditions` ask for.
    var matchedNames: [String] = []
    var isOnceOnly: Bool = false

    init(name: String, target: Target, response: CannedResponse) {
        self.name = name
        self.target = target
        self.response = response
    }

    /// As in `listReceipts.notFound (404)`, which is how a case of a parameterised test is shown.
    public var description: String {
        guard let status = response.status else { return name }
        let details: [String] = (name.hasSuffix("(\(status))") ? [] : [String(status)]) + response.delivery.phrases
        return details.isEmpty ? name : "\(name) (\(details.joined(separator: ", ")))"
    }

    var operation: Generated.Operation? {
        if case .operation(let operation) = target { operation } else { nil }
    }

    var statusFault: String? {
        response.status.flatMap { (100...999).contains($0) ? nil : "\($0) is not an HTTP status" }
    }

    /// Adds headers, each in place of any with the same name, whatever its letter case.
    mutating func setHeaders(_ added: [String: String]) {
        for field in HTTPHeaders(added).fields { response.givenHeaders.merge(HTTPHeaders([field])) }
    }
}

extension URLError.Code {
    /// The code with this number. Only Apple's Foundation has a code for every number.
    fileprivate init(number: Int) {
        let code: URLError.Code? = URLError.Code(rawValue: number)
        self = code ?? .unknown
    }
}
