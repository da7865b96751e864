import StubwrightDocument
import StubwrightHTTP

/// Why a request on the contract's host calls none of its operations, and which one it came nearest to.
package struct RouteMiss: Sendable {
    private typealias Candidate = (operation: APIOperation, server: Server, path: [Template], distance: Int)

    private let method: String
    private let url: URLParts
    /// The operations whose path matches.
    private let samePath: [Route]
    private let sites: [Router.Site]
    private let router: Router
    private let found: Locked<Candidate??> = Locked(nil)

    init(method: String, url: URLParts, samePath: [Route], sites: [Router.Site], router: Router) {
        self.method = method
        self.url = url
        let query: [NamedSlice] = url.query
        let ranked: [Route] = samePath.sorted { $1.rank.lexicographicallyPrecedes($0.rank) }
        self.samePath = ranked.filter { $0.template.accepts(query) } + ranked.filter { !$0.template.accepts(query) }
        self.sites = sites
        self.router = router
    }

    /// False where the contract leaves its host open, so that the request may be meant for another API altogether.
    package var isHostCertain: Bool { !samePath.isEmpty || sites.contains { $0.server.namesHost } }

    package var nearest: APIOperation? { closest?.operation }

    /// How far the request is from the nearest operation, which is 0 where that has its path.
    package var distance: Int { closest?.distance ?? .max }

    /// The methods that the path takes. Empty unless the method is all that is wrong.
    package var allowedMethods: [String] {
        let query: [NamedSlice] = url.query
        guard !samePath.contains(where: hasMethod) else { return [] }
        return Set(samePath.filter { $0.template.accepts(query) }.map(\.operation.method)).sorted()
    }

    package var finding: Finding {
        let closest: Candidate? = closest
        var message = "no operation matches \(method.printable) \(url.shownPath { $0.shownSegment })"
        if let route = samePath.first(where: hasMethod) {
            message +=
                route.server.allows(scheme: url.scheme)
                ? " without \((route.template.query ?? "").quoted) in its query"
                : " over \(url.scheme ?? ""): the contract serves it at \(route.server.url)"
        } else if let route = samePath.first {
            let methods: [String] = samePath.filter { $0.rank == route.rank }.map { $0.operation.method }
            message += ": that path takes \(Set(methods).sorted().listed("or"))"
        }
        let notes: [Note] = (closest.map { [$0] } ?? []).map { operation, server, _, _ in
            let isThere: Bool =
                server.hosts(url)
                && (server.hasOpenBase || server.remainder(of: url.segments.map { $0.decodedText(.percent) }) != nil)
            return Note(
                "the nearest operation is \(operation.title)\(isThere ? "" : ", under \(server.url)")",
                at: operation.location)
        }
        var finding = Finding(.unknownOperation, message, at: url.rawPath.location, notes: notes)
            .with(subject: "\(method) \(url.path)")
        finding.disclosure.quotes = url.segments.map { $0.quote("/" + $0.shownSegment, otherwise: "/***") }
        let marks: SecretMarks = router.contract.marks(ofHeadOf: closest?.operation)
        return [finding].about(router.security.policy.evidence(of: url, path: closest?.path ?? [], marks: marks))[0]
    }

    /// The nearest operation, and its path with its server's base path.
    var nearestRoute: (operation: APIOperation?, path: [Template])? { closest.map { ($0.operation, $0.path) } }

    private func hasMethod(_ route: Route) -> Bool { route.operation.method == method }

    private var closest: Candidate? { found.cached(findClosest) }

    private func findClosest() -> Candidate? {
        if let route = samePath.first(where: hasMethod) ?? samePath.first {
            // The method that was sent may be served by another host, as uploads often are.
            for site in router.sites where !hasMethod(route) {
                let target: Router.Target? = site.paths.targets(taking: route.segments).first {
                    $0.operation.method == method && $0.operation.path == route.operation.path
                }
                if let target { return (target.operation, site.server, route.path, 0) }
            }
            return (route.operation, route.server, route.path, 0)
        }
        let segments: [String] = url.segments.prefix(32).map { $0.decodedText(.percent) }
        var costs: [Template: [Int]] = [:]
        var best: (score: (Int, Int), candidate: Candidate)?
        for site in router.sites {
            // An operation on another host was most likely called under the base URL that the rest share.
            let isElsewhere: Bool = !site.server.hosts(url)
            let base: [Template] = (isElsewhere ? sites[0] : site).server.base
            for target in site.paths.targets(near: segments) {
                let path: [Template] = base + target.template.segments
                let cost: Int =
                    Self.distance(from: segments, to: path, costs: &costs) + (isElsewhere ? 3 : 0)
                    + (target.operation.method == method ? 0 : 2)
                let score: (Int, Int) = (cost, target.operation.node.index)
                if best.map({ score < $0.score }) ?? true {
                    best = (score, (target.operation, site.server, path, cost + 1))
                }
            }
        }
        return best?.candidate
    }

    /// An edit distance over segments, in which a misspelled segment costs less than a different one.
    /// `costs` remembers how each template compares with each segment, since paths share most of theirs.
    private static func distance(from segments: [String], to path: [Template], costs: inout [Template: [Int]]) -> Int {
        let gap = 8
        var row: [Int] = (0...segments.count).map { $0 * gap }
        for template in path {
            let changes: [Int] =
                costs[template]
                ?? segments.map { segment in
                    if template.matches(segment) { return template.variables.isEmpty ? 0 : 3 }
                    return Spelling.suggestion(for: segment, among: [template.text]) == nil ? 12 : 2
                }
            costs[template] = changes
            var diagonal: Int = row[0]
            row[0] += gap
            var column = 1
            while column < row.count {
                let cost: Int = min(diagonal + changes[column - 1], min(row[column], row[column - 1]) + gap)
                diagonal = row[column]
                row[column] = cost
                column += 1
            }
        }
        return row[segments.count]
    }
}

extension URLParts {
    /// The path as a message shows it, clipped.
    func shownPath(segment: (SourceSlice) -> String) -> String {
        "/" + (segments.prefix(24).map(segment) + (segments.count > 24 ? ["…"] : [])).joined(separator: "/")
    }
}

extension SourceSlice {
    var shownSegment: String { (range.count > 80 ? part(0..<72).text + "…" : text).printable }
}
