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

extension Contract {
    /// These operations, and each other that one of their URLs might fit, servers aside.
    package func operations(sharingRequestsWith chosen: [APIOperation]) -> [APIOperation] {
        let paths = PathTree(Router.Target.all(in: self))
        var numbers: Set<Int> = []
        for operation in chosen {
            numbers.formUnion(
                paths.targets(overlapping: PathTemplate(of: operation, in: self), operation.method).map(\.number))
        }
        return numbers.sorted().map { operations[$0] }
    }
}

extension PathTree {
    /// The operations of this method that a URL of this path might fit.
    fileprivate func targets(overlapping path: PathTemplate, _ method: String) -> [Router.Target] {
        targets(taking: path.segments.prefix(while: \.isOneSegment).map(\.plainText), orMore: path.length == nil)
            .filter { $0.operation.method == method && $0.template.mayOverlap(path) }
    }
}

extension Router {
    /// One for each operation, by its identifier. None matches a URL that a narrower operation takes.
    package func patterns() -> [String: RoutePattern] {
        var servers: [String: [Server]] = [:]
        for site in sites {
            for target in site.paths.targets {
                servers[target.operation.identifier, default: []].append(site.server)
            }
        }
        let targets: [Target] = Target.all(in: contract)
        let paths = PathTree(targets)
        let endings = PathTree(targets, isFromEnd: true)
        var patterns: [String: RoutePattern] = [:]
        for target in targets {
            let own: [Server] = servers[target.operation.identifier] ?? []
            let rivals: [Target] = paths.targets(overlapping: target.template, target.operation.method).filter {
                target.template.rank.lexicographicallyPrecedes($0.template.rank)
                    && servers[$0.operation.identifier]?.contains(where: own.contains) == true
            }
            patterns[target.operation.identifier] = RoutePattern(
                server: own.map { $0.pattern(for: target, among: endings) }.joined(separator: "|"),
                path: rivals.map { "(?!\($0.template.pattern))" }.joined() + target.template.pattern)
        }
        return patterns
    }
}

extension Server {
    fileprivate func pattern(for target: Router.Target, among endings: PathTree) -> String {
        let isSecure: Bool = URLParts.defaultPort(of: scheme) == "443"
        let origin: String = (isSecure ? "(?:https|wss)://" : "[a-z]+://") + (authority?.source ?? "[^/?]*")
        let path: String = base.map { "/" + $0.source }.joined()
        guard hasOpenBase, marksEnd(ofOpenBaseBefore: target.template) else { return origin + path }
        // An open base path is as short as it can be, so it stops where a longer path of the contract starts.
        let own: [Template] = target.template.segments
        let longer: Set<String> = Set(
            endings.targets(taking: own.reversed().map(\.plainText), orMore: true).map(\.template).filter {
                $0.segments.count > own.count && zip($0.segments.reversed(), own.reversed()).allSatisfy(mayBeAlike)
            }.map { "(?!\(path)\($0.pattern))" })
        return origin + "(?:\(longer.sorted().joined())/[^/?]*){0,\(Router.longestOpenBase)}" + path
    }
}

extension PathTemplate {
    fileprivate var pattern: String {
        let wanted: [String] = demands.map { name, value in
            let text: String = value.map { "=" + RouteExpression.escaped($0) } ?? "(?:=.*)?"
            return "(?=(?:.*&)?\(RouteExpression.escaped(name))\(text)(?:&|$))"
        }
        let path: [String] = segments.map { segment in
            let text: String =
                segment.isOneSegment ? segment.source : RouteExpression.allowingEscapedSlashes(segment.source)
            return segment.reach.lowerBound == 0 ? "(?:/(?:\(text))?)?" : "/" + text
        }
        return (segments.isEmpty ? "/?" : path.joined()) + "[?]" + wanted.joined()
    }

    /// Compares the lengths, and the segments at each end up to the first that may span.
    fileprivate func mayOverlap(_ other: PathTemplate) -> Bool {
        func agree(_ pairs: some Sequence<(Template, Template)>) -> Bool {
            pairs.lazy.prefix { $0.0.isOneSegment && $0.1.isOneSegment }.allSatisfy(mayBeAlike)
        }
        return agree(zip(segments.reversed(), other.segments.reversed())) && agree(zip(segments, other.segments))
            && lengths.overlaps(other.lengths)
    }

    private var lengths: ClosedRange<Int> {
        segments.reduce(0) { $0 + $1.usualReach.lowerBound }...segments.reduce(0) { $0 + $1.usualReach.upperBound }
    }
}

/// Whether one segment might match both.
private func mayBeAlike(_ one: Template, _ other: Template) -> Bool {
    one.variables.isEmpty ? other.matches(one.literals[0]) : !other.variables.isEmpty || one.matches(other.literals[0])
}
