import Foundation
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

extension Stub {
    /// A response for a call outside any contract. Neither it nor the requests that it answers are checked, except by
    /// `forbidPlaintext(_:)`.
    public static func unchecked(
        matching isMatch: @escaping @Sendable (URLRequest) -> Bool, status: Int = 200, headers: [String: String] = [:],
        body: Data = Data()
    ) -> Stub {
        let response = CannedResponse(.status(status), body: Array(body), origin: .test)
        var stub = Stub(name: "unchecked", target: .unchecked(isMatch), response: response)
        stub.setHeaders(headers)
        return stub
    }

    /// As `unchecked(matching:status:headers:body:)`, with text for a body.
    public static func unchecked(
        matching isMatch: @escaping @Sendable (URLRequest) -> Bool, status: Int = 200, headers: [String: String] = [:],
        body: String
    ) -> Stub {
        unchecked(matching: isMatch, status: status, headers: headers, body: Data(body.utf8))
    }

    /// Answers only requests whose path, query, header or cookie parameters have these values: `["userId": 42]`.
    ///
    /// A name that the operation does not declare, and that no request carries, fails the test.
    public func matching(_ parameters: [String: any Encodable]) -> Stub {
        var stub: Stub = self
        for (name, value) in parameters.sorted(by: { $0.key < $1.key }) {
            guard let wanted = Self.encoded(value) else { return failing("\(name.quoted) cannot be encoded") }
            stub.conditions.append { $0.mismatch(ofParameter: name, with: wanted) }
            stub.matchedNames.append(name)
        }
        return stub
    }

    /// Answers only the requests for which `isMatch` is true.
    public func matching(_ isMatch: @escaping @Sendable (RecordedRequest) -> Bool) -> Stub {
        changed { $0.conditions.append { isMatch($0) ? nil : "its `matching` closure returned false" } }
    }

    /// Answers one request. The next goes to an earlier stub, or fails the test if there is none.
    public func once() -> Stub { changed { $0.isOnceOnly = true } }

    /// Answers after so many seconds. To decide the moment yourself, use `Stubs.hold(_:)`.
    public func delayed(by seconds: TimeInterval) -> Stub {
        guard (0...86_400).contains(seconds) else { return failing("a delay must be from 0 seconds to a day") }
        return changed { $0.response.delay = seconds }
    }

    /// Adds headers to the response, in place of any with the same names. Those that the contract declares are checked.
    public func withHeaders(_ headers: [String: String]) -> Stub {
        changed { stub in
            stub.startEditing()
            stub.setHeaders(headers)
            stub.hasHeadersFromTest = true
            if stub.response.headers["Content-Type"] != response.headers["Content-Type"] {
                stub.response.origin = .test
            }
        }
    }

    /// Exempts the response from the contract, for testing what the app does with an answer that should never come.
    public func brokenOnPurpose() -> Stub { changed { $0.response.isBrokenOnPurpose = true } }

    func changed(_ change: (inout Stub) -> Void) -> Stub {
        var stub: Stub = self
        change(&stub)
        return stub
    }

    /// Keeps the response as it is now, unless a test made it or it is kept already.
    mutating func startEditing() {
        if edits == nil, response.origin != .test { edits = EditHistory(original: response) }
    }

    func failing(_ defect: String) -> Stub { changed { $0.defect = $0.defect ?? defect } }

    static func encoded(_ value: any Encodable, by encoder: JSONEncoder = JSONEncoder()) -> Node? {
        try? Document.parse(json: Source(path: "", bytes: try encoder.encode(value))).root
    }
}
