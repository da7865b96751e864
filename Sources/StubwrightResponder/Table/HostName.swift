import StubwrightDocument
import StubwrightHTTP

/// A host as a user names it: `cdn.example`, `localhost:8080`, or the URL of its root.
package struct HostName: Sendable {
    package let name: String
    /// Nil for every port.
    private let port: String?
    /// Why a host cannot be named so.
    package let fault: String?

    package init(_ text: String) {
        // The scheme is left out, so that a port narrows the name even where it is the scheme's default.
        let url = URLParts(text.contains(substring: "://") ? text.split(atFirst: ":").after ?? "" : "//" + text)
        name = url.host ?? text.lowercased()
        port = url.port
        let hasPath: Bool = url.path != "/" || url.rawQuery != nil
        fault = hasPath ? "a path cannot narrow a host; name \(name.quoted) alone, to mean all of it" : nil
    }

    /// With its port, if it has one.
    var text: String { port.map { "\(name):\($0)" } ?? name }

    func names(_ url: URLParts) -> Bool {
        url.host == name && (port == nil || port == url.port ?? URLParts.defaultPort(of: url.scheme))
    }
}
