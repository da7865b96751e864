/// The code that lets a generated file work with OHHTTPStubs alone. It is nested in the API's type, so that the files
/// of several APIs can share a module, and calls no global function, which an operation's member could hide.
struct OHHTTPStubsSupport {
    let typeName: String
    let access: String
    let checksRequests: Bool

    /// SwiftPM has two modules and CocoaPods one, or none where a bridging header brings the classes in. `canImport`
    /// also finds what only another target depends on, so it never decides what the file does.
    func imports(as modifier: String) -> String {
        let always = """
            \(modifier)import Foundation
            #if canImport(FoundationNetworking)
                \(modifier)import FoundationNetworking
            #endif
            #if canImport(OHHTTPStubs)
                \(modifier)import OHHTTPStubs
            #endif
            """
        let forChecks = """
            #if canImport(OHHTTPStubsSwift)
                import OHHTTPStubsSwift
            #endif
            \(modifier)import StubwrightStubs  // To do without it, generate with `checkRequests: false`.
            """
        return checksRequests ? always + "\n" + forChecks : always
    }

    var protocolName: String { typeName + "Operation" }

    var text: String {
        ([protocols, operationMembers, lifecycle, stub, operation, ledger] + (checksRequests ? [check] : []))
            .joined(separator: "\n\n")
    }

    private var marker: String { "_\(typeName)Nonisolated" }

    /// They keep the types that conform off the main actor, which only Swift 6.2 and later can make the default.
    private var protocols: String {
        func declarations(_ modifiers: String) -> String {
            """
                \(modifiers)protocol \(marker): Sendable {}

                /// What every operation has beside its stubs.
                \(modifiers)protocol \(protocolName): Sendable {
                    var _operation: \(typeName)._Operation { get }
                    var _errorStubs: [\(typeName).Stub] { get }
                }
            """
        }
        return "#if compiler(>=6.2)\n\(declarations(access + "nonisolated "))\n#else\n\(declarations(access))\n#endif"
    }

    private var operationMembers: String {
        #"""
        extension \#(protocolName) {
            \#(access)nonisolated var _errorStubs: [\#(typeName).Stub] { [] }

            /// Each declared error status, and always a 500; then a time-out, no connection and a lost connection.
            \#(access)nonisolated var failures: [\#(typeName).Stub] {
                let known = _errorStubs
                var statuses = Set(_operation.errorStatuses + [500])
                for case .status(let code) in known.map({ $0.outcome }) { statuses.insert(code) }
                let responses = statuses.sorted().map { code in known.first { $0.outcome == .status(code) } ?? status(code) }
                return responses + [failure(.timedOut), failure(.notConnectedToInternet), failure(.networkConnectionLost)]
            }

            /// No response at all: the request fails with this error.
            \#(access)nonisolated func failure(_ code: Foundation.URLError.Code) -> \#(typeName).Stub {
                let names: [Foundation.URLError.Code: String] = [
                    .timedOut: "timed out", .notConnectedToInternet: "no connection", .networkConnectionLost: "connection lost",
                ]
                let name = names[code] ?? "URLError \(code.rawValue)"
                return .init(operation: _operation, description: "\(_operation.name) (\(name))", outcome: .transport(code))
            }

            /// A response made in the test. It is not checked against the contract.
            \#(access)nonisolated func status(_ code: Int, body: String = "", headers: [String: String] = [:]) -> \#(typeName).Stub {
                .init(
                    operation: _operation, description: "\(_operation.name).status(\(code))", outcome: .status(code),
                    headers: headers, body: Foundation.Data(body.utf8))
            }
        }
        """#
    }

    private var lifecycle: String {
        #"""
        extension \#(typeName) {
            /// Fails every request that has no stub, to any host, and notes it for `resetStubs()`. OHHTTPStubs asks the
            /// latest stub first, so call this before adding any other.
            \#(access)nonisolated static func blockUnstubbedRequests() {
                let descriptor = HTTPStubs.stubRequests(
                    passingTest: { @Sendable request in !["file", "data"].contains(request.url?.scheme?.lowercased()) },
                    withStubResponse: { @Sendable request in
                        // A query may hold a secret.
                        let place = "\(request.url?.host ?? "")\(request.url?.path ?? "")"
                        let problem = "\(request.httpMethod ?? "GET") \(place): no stub answers this request"
                        _Ledger.shared.note([problem])
                        return HTTPStubsResponse(
                            error: Foundation.URLError(.unsupportedURL, userInfo: [Foundation.NSLocalizedDescriptionKey: problem]))
                    })
                _Ledger.shared.keep(descriptor)
            }

            /// Removes this API's stubs and its block on other requests. Returns a line for each request that had no stub
            /// or broke the contract, so that a test can end with `XCTAssertEqual(\#(typeName).resetStubs(), [])`.
            \#(access)nonisolated static func resetStubs() -> [String] { _Ledger.shared.reset() }
        }
        """#
    }

    private var stub: String {
        #"""
        extension \#(typeName) {
            /// A canned answer, which does nothing until it is registered.
            \#(access)struct Stub: \#(marker), CustomStringConvertible {
                \#(access)enum Outcome: \#(marker), Hashable {
                    case status(Int)
                    case transport(Foundation.URLError.Code)
                }

                let operation: _Operation
                \#(access)let description: String
                \#(access)let outcome: Outcome
                \#(access)var headers: [String: String] = [:]
                \#(access)var body: Foundation.Data = Foundation.Data()

                /// Answers the operation's requests that meet `condition`, after `delay` seconds. The latest stub wins.
                @discardableResult
                \#(access)func register(
                    delay: Double = 0, where condition: @escaping @Sendable (URLRequest) -> Bool = { _ in true }
                ) -> any HTTPStubsDescriptor {
                    let accepts: @Sendable (URLRequest) -> Bool = { self.operation.matches($0) && condition($0) }
                    // A condition runs several times for one request, so all else goes with the response.
                    let respond: @Sendable (URLRequest) -> HTTPStubsResponse = { request in
                        \#(checksRequests ? "_Ledger.shared.check(request)" : "// This file was generated with `checkRequests: false`.")
                        // The request time holds back a status. An error waits for the response time alone.
                        switch self.outcome {
                        case .status(let code):
                            return self.response(code, to: request).requestTime(Swift.max(delay, 0), responseTime: 0)
                        case .transport(let code):
                            return HTTPStubsResponse(error: Foundation.URLError(code)).requestTime(0, responseTime: delay)
                        }
                    }
                    let descriptor = HTTPStubs.stubRequests(passingTest: accepts, withStubResponse: respond)
                    _Ledger.shared.keep(descriptor)
                    return descriptor
                }

                /// OHHTTPStubs knows three headers by one spelling, does not resolve a redirect's target, and sends any body.
                private func response(_ code: Int, to request: URLRequest) -> HTTPStubsResponse {
                    var fields: [String: String] = [:]
                    for (name, value) in headers {
                        let known = ["Content-Length", "Location", "Set-Cookie"].first { $0.lowercased() == name.lowercased() }
                        fields[known ?? name] = value
                    }
                    if (301..<400).contains(code), let target = fields["Location"] {
                        fields["Location"] = Foundation.URL(string: target, relativeTo: request.url)?.absoluteString ?? target
                    }
                    let isHead = request.httpMethod?.uppercased() == "HEAD"
                    if isHead, fields["Content-Length"] == nil { fields["Content-Length"] = String(body.count) }
                    let data = isHead || [204, 205, 304].contains(code) ? Foundation.Data() : body
                    return HTTPStubsResponse(data: data, statusCode: Int32(clamping: code), headers: fields)
                }
            }
        }
        """#
    }

    private var operation: String {
        #"""
        extension \#(typeName) {
            \#(access)struct _Operation: \#(marker) {
                let name: String
                let method: String
                let path: String
                let server: String
                let pattern: String
                let errorStatuses: [Int]

                func matches(_ request: URLRequest) -> Bool {
                    guard (request.httpMethod ?? "GET").uppercased() == method, let url = request.url,
                        let parts = Foundation.URLComponents(url: url, resolvingAgainstBaseURL: true)
                    else { return false }
                    let scheme = (parts.scheme ?? "").lowercased()
                    let usualPort = scheme == "http" || scheme == "ws" ? 80 : 443
                    let port = parts.port.map { $0 == usualPort ? "" : ":\($0)" } ?? ""
                    let segments = parts.percentEncodedPath.components(separatedBy: "/").map { (segment: String) -> String in
                        (segment.removingPercentEncoding ?? segment)
                            .replacingOccurrences(of: "/", with: "%2F").replacingOccurrences(of: "?", with: "%3F")
                    }
                    let host = (parts.host ?? "").lowercased()
                    let subject = "\(scheme)://\(host)\(port)\(segments.joined(separator: "/"))?\(parts.query ?? "")"
                    let expression = try? Foundation.NSRegularExpression(pattern: "^(?:\(server))\(pattern)")
                    return expression?.firstMatch(in: subject, range: .init(location: 0, length: subject.utf16.count)) != nil
                }

                func stub(
                    _ member: String, status: Int, mediaType: String? = nil, headers: [String: String] = [:],
                    text: String = "", base64: String? = nil, isBrokenOnPurpose: Bool = false
                ) -> Stub {
                    var all = headers
                    if !headers.keys.contains(where: { $0.lowercased() == "content-type" }) { all["Content-Type"] = mediaType }
                    let bytes = base64.flatMap { Foundation.Data(base64Encoded: $0, options: .ignoreUnknownCharacters) }
                    return Stub(
                        operation: self, description: "\(name).\(member) (\(status))", outcome: .status(status), headers: all,
                        body: bytes ?? Foundation.Data(text.utf8))
                }
            }
        }
        """#
    }

    private var ledger: String {
        #"""
        extension \#(typeName) {
            /// What has been registered, and what has gone wrong, since the last reset.
            fileprivate final class _Ledger: \#(marker), @unchecked Sendable {
                static let shared = _Ledger()

                private let lock = Foundation.NSLock()
                private var entries: [any HTTPStubsDescriptor] = []
                private var problems: [String] = []

                private func locked<Value>(_ body: () -> Value) -> Value {
                    lock.lock()
                    defer { lock.unlock() }
                    return body()
                }

                func keep(_ descriptor: any HTTPStubsDescriptor) { locked { entries.append(descriptor) } }

                func note(_ found: [String]) { locked { problems += found } }

                func reset() -> [String] {
                    let (registered, found) = locked { () -> ([any HTTPStubsDescriptor], [String]) in
                        defer { (entries, problems) = ([], []) }
                        return (entries, problems)
                    }
                    for entry in registered { _ = HTTPStubs.removeStub(entry) }
                    return found
                }
            }
        }
        """#
    }

    private var check: String {
        #"""
        extension \#(typeName)._Ledger {
            nonisolated func check(_ request: URLRequest) {
                // The session adds cookies only after OHHTTPStubs has the request. That keeps them in the shared store.
                var sent = request
                if request.httpShouldHandleCookies, request.value(forHTTPHeaderField: "Cookie") == nil, let url = request.url {
                    let cookies = HTTPCookieStorage.shared.cookies(for: url) ?? []
                    sent.setValue(HTTPCookie.requestHeaderFields(with: cookies)["Cookie"], forHTTPHeaderField: "Cookie")
                }
                note(\#(typeName).contract.violations(in: sent, body: body(of: request)))
            }

            /// Nil where there may be a body that cannot be read, as with an upload task.
            private nonisolated func body(of request: URLRequest) -> Foundation.Data? {
                if let body = request.httpBody { return body }
                guard let stream = request.httpBodyStream else {
                    // The library's copy outlives a body that the app has taken away again.
                    let length = request.value(forHTTPHeaderField: "Content-Length")
                    let mayHaveOne = ["POST", "PUT", "PATCH"].contains(request.httpMethod?.uppercased() ?? "")
                    return length == "0" || (length == nil && !mayHaveOne) ? Foundation.Data() : request.ohhttpStubs_httpBody
                }
                if let copy = request.ohhttpStubs_httpBody { return copy }
                // A stream is read once: a condition may have had it, or the request before a redirect.
                guard stream.streamStatus == .notOpen else { return nil }
                var body = Foundation.Data()
                var buffer = [UInt8](repeating: 0, count: 16384)
                stream.open()
                defer { stream.close() }
                while true {
                    let count = stream.read(&buffer, maxLength: 16384)
                    guard count > 0 else { return count == 0 ? body : nil }
                    body.append(contentsOf: buffer[..<count])
                }
            }
        }
        """#
    }
}
