import StubwrightDocument
import StubwrightHTTP

/// An operation's URLs as regular expressions, for generated code that has to route without this module.
///
/// `server` followed by `path` matches the whole of `scheme://host[:port]/path?query`. There, scheme and host are in
/// lower case, a default port is left out, the `?` is always present, and escapes are undone except for `%2F` and `%3F`.
package struct RoutePattern: Sendable {
    package let server: String
    package let path: String
}

extension APIOperation {
    /// Whether one URL might fit both, servers aside.
    package func mayShareRequests(with other: APIOperation) -> Bool {
        method == other.method && PathTemplate(path).mayOverlap(PathTemplate(other.path))
    }
}

extension Router {
    /// One for each operation, by its identifier. None matches a URL that a narrower operation takes.
    package func patterns() -> [String: RoutePattern] {
        var servers: [String: [String]] = [:]
        for site in sites {
            let pattern: String = site.server.pattern
            for target in site.targets.values.joined() {
                servers[target.operation.identifier, default: []].append(pattern)
            }
        }
        let targets: [Target] = contract.operations.map { Target(operation: $0, template: PathTemplate($0.path)) }
        var patterns: [String: RoutePattern] = [:]
        for target in targets {
            let own: [String] = servers[target.operation.identifier] ?? []
            let rivals: [Target] = targets.filter {
                $0.operation.method == target.operation.method && $0.template.mayOverlap(target.template)
                    && target.template.rank.lexicographicallyPrecedes($0.template.rank)
                    && servers[$0.operation.identifier]?.contains(where: own.contains) == true
            }
            patterns[target.operation.identifier] = RoutePattern(
                server: own.joined(separator: "|"),
                path: rivals.map { "(?!\($0.template.pattern))" }.joined() + target.template.pattern)
        }
        return patterns
    }
}

extension Server {
    fileprivate var pattern: String {
        let isSecure: Bool = URLParts.defaultPort(of: scheme) == "443"
        return (isSecure ? "(?:https|wss)://" : "[a-z]+://") + (authority?.pattern ?? "[^/?]*")
            + base.map { "/" + $0.pattern }.joined()
    }
}

extension PathTemplate {
    fileprivate var rank: [Int] { segments.map(\.specificity) + [demands.count] }

    fileprivate var pattern: String {
        let wanted: [String] = demands.map { name, value in
            "(?=(?:.*&)?\(escaped(name))\(value.map { "=" + escaped($0) } ?? "(?:=.*)?")(?:&|$))"
        }
        return (segments.isEmpty ? "/?" : segments.map { "/" + $0.pattern }.joined()) + "[?]" + wanted.joined()
    }

    fileprivate func mayOverlap(_ other: PathTemplate) -> Bool {
        segments.count == other.segments.count
            && zip(segments, other.segments).allSatisfy { own, theirs in
                own.names.isEmpty
                    ? theirs.matches(own.literals[0]) : !theirs.names.isEmpty || own.matches(theirs.literals[0])
            }
    }
}

extension Template {
    fileprivate var pattern: String { literals.map(escaped).joined(separator: "[^/?]+") }
}

private func escaped(_ text: String) -> String {
    text.unicodeScalars.map { #"\^$.|?*+()[]{}"#.unicodeScalars.contains($0) ? "\\\($0)" : String($0) }.joined()
}
