import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// A stub in a test's table.
struct StubEntry: Sendable {
    let stub: Stub
    let site: CallSite
    /// Set for a stub that answers a whole host, whatever its own operation.
    var host: HostName?
    var hold: HeldResponse?
    /// A once-only stub that has answered.
    var isSpent: Bool = false
    /// A removed stub stays in the table, since its response is still to be checked.
    var isRemoved: Bool = false

    /// Whether the request goes where this stub answers, before its conditions are asked.
    func isAimedAt(_ record: RequestRecord) -> Bool {
        if let host { return host.names(record.request.url) }
        switch stub.target {
        case .operation(let operation): return record.reading?.leads(to: operation) == true
        case .unchecked(let isMatch): return isMatch(record.request.urlRequest)
        }
    }

    /// What the stub answers, for the list of those nearest to a request that none answered.
    var aim: String {
        host.map { "anything on \($0.name)" } ?? stub.operation.map { "\($0.method) \($0.path)" }
            ?? "what its closure accepts"
    }
}

/// A host as a test names it: `cdn.example`, `localhost:8080`, or the URL of its root.
struct HostName: Sendable {
    let name: String
    private let port: Int?
    /// Why a test cannot name a host so.
    let fault: String?

    init(_ text: String) {
        let url: URL? = URL(string: text.contains(substring: "://") ? text : "http://" + text)
        name = url.flatMap { URLParts($0.absoluteString).host } ?? text.lowercased()
        port = url?.port
        let hasPath: Bool = url.map { !["", "/"].contains($0.path) || $0.query != nil } ?? false
        fault = hasPath ? "a path cannot narrow a host; name \(name.quoted) alone, to mean all of it" : nil
    }

    func names(_ url: URL) -> Bool {
        let actual: Int = url.port ?? (url.scheme?.lowercased() == "https" ? 443 : 80)
        return URLParts(url.absoluteString).host == name && (port ?? actual) == actual
    }
}
