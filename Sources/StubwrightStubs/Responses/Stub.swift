import Foundation

/// A canned answer to a request. Generated code has one for each fixture: `RegistrationAPI.registerUser.ok`.
public struct Stub: Sendable, CustomStringConvertible {
    /// How a request ends, for pairing each failure with the error that the app should make of it.
    public enum Outcome: Hashable, Sendable {
        /// A response with this status.
        case status(Int)
        /// No response.
        case transport(URLError.Code)

        var status: Int? {
            if case .status(let status) = self { status } else { nil }
        }
    }

    enum Target: Sendable {
        case operation(Generated.Operation)
        case unchecked(@Sendable (URLRequest) -> Bool)
    }

    /// Gives the reason why a request is not for this stub, or nil if it may be.
    typealias Condition = @Sendable (RecordedRequest) -> String?

    /// How the request ends.
    public let outcome: Outcome
    /// The response's exact bytes.
    public internal(set) var body: Data
    /// The response's headers, with its `Content-Type`.
    public private(set) var headers: [String: String] = [:]

    var name: String
    let target: Target
    var isBrokenOnPurpose: Bool = false
    /// A fixture was checked when its stub was generated. Anything else is checked when it is added.
    var isMadeInTest: Bool = false
    /// Why the stub could not be made as asked. It fails the test that adds it.
    var defect: String?
    /// What the set of samples that this stub heads does not show. Each is a warning in the test that adds it.
    var omissions: [String] = []
    var hasHeadersFromTest: Bool = false
    var conditions: [Condition] = []
    var isOnceOnly: Bool = false
    var delay: TimeInterval = 0

    init(name: String, target: Target, outcome: Outcome, body: Data) {
        self.name = name
        self.target = target
        self.outcome = outcome
        self.body = body
    }

    /// As in `listReceipts.notFound (404)`, which is how a case of a parameterised test is shown.
    public var description: String {
        guard let status = outcome.status, !name.hasSuffix("(\(status))") else { return name }
        return "\(name) (\(status))"
    }

    var operation: Generated.Operation? {
        if case .operation(let operation) = target { operation } else { nil }
    }

    func header(_ name: String) -> String? {
        headers.first { $0.key.lowercased() == name.lowercased() }?.value
    }

    /// Each replaces any header of the same name, whatever its letter case.
    mutating func setHeaders(_ added: [String: String]) {
        for (name, value) in added {
            headers = headers.filter { $0.key.lowercased() != name.lowercased() }
            headers[name] = value
        }
    }
}
