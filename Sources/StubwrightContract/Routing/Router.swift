import StubwrightDocument
import StubwrightHTTP

/// Finds the operation that a method and URL call. Make one for a contract and keep it: it indexes every path.
package struct Router: Sendable {
    /// An operation, with its path taken apart.
    final class Target: Sendable {
        /// Its position among the contract's operations.
        let number: Int
        let operation: APIOperation
        let template: PathTemplate

        private init(number: Int, operation: APIOperation, template: PathTemplate) {
            self.number = number
            self.operation = operation
            self.template = template
        }

        static func all(in contract: Contract) -> [Target] {
            PathTemplate.all(in: contract).enumerated().map {
                Target(number: $0, operation: contract.operations[$0], template: $1)
            }
        }
    }

    /// A server, and the operations on it.
    struct Site: Sendable {
        let server: Server
        let paths: PathTree
    }

    package let contract: Contract
    /// Stands in for every server of the contract.
    package let baseURL: String?
    let sites: [Site]
    let security: Security

    /// The most segments that a base path is taken to have, where the contract leaves it open.
    static let longestOpenBase: Int = 8

    /// With a `baseURL`, operations are looked for under it alone: it replaces each server's host and base path.
    package init(_ contract: Contract, baseURL: String? = nil) {
        self.init(contract, baseURL: baseURL, localPaths: nil)
    }

    /// For a server that stands in for the contract's. On any host, operations are looked for under their own base paths,
    /// under none, and under each of `paths`, with or without their own after it.
    package init(serving contract: Contract, alsoUnder paths: [String] = []) {
        self.init(contract, baseURL: nil, localPaths: paths)
    }

    private init(_ contract: Contract, baseURL: String?, localPaths: [String]?) {
        self.contract = contract
        self.baseURL = baseURL
        security = Security(contract)
        let added: [Server] = baseURL.map { [Server($0)] } ?? contract.extraServers.map { Server(declared: $0) }
        func servers(under list: Node?) -> [Server] {
            let servers: [Server] = (baseURL == nil ? Self.servers(from: list, in: contract) : []) + added
            guard let localPaths else { return servers }
            let bases: [Server] = servers.map(Server.init(pathOf:))
            return bases + [Server("/")]
                + localPaths.flatMap { path in ([""] + bases.map(\.url)).map { Server(path + $0) } }
        }
        var lists: [Node?] = []
        var targets: [Node?: [Target]] = [:]
        for target in Target.all(in: contract) {
            let list: Node? = baseURL == nil ? Self.serverList(of: target.operation, in: contract) : nil
            if targets[list] == nil { lists.append(list) }
            targets[list, default: []].append(target)
        }
        let mentions: [(server: Server, list: Node?)] = lists.flatMap { list in
            servers(under: list).uniqued.map { ($0, list) }
        }
        let listsByServer: [Server: [Node?]] = Dictionary(grouping: mentions, by: \.server).mapValues { $0.map(\.list) }
        // Servers that the same lists name have the same operations, and share a tree.
        var trees: [[Node?]: PathTree] = [:]
        sites = mentions.map(\.server).uniqued.map { server in
            let own: [Node?] = listsByServer[server] ?? []
            let paths: PathTree =
                trees[own] ?? PathTree(own.flatMap { targets[$0] ?? [] }.sorted { $0.number < $1.number })
            trees[own] = paths
            return Site(server: server, paths: paths)
        }
    }

    /// The innermost `servers`, or in Swagger 2.0 the operation's own `schemes`.
    static func serverList(of operation: APIOperation, in contract: Contract) -> Node? {
        let lists: [Node?] =
            contract.version == .swagger2
            ? [operation.node["schemes"]]
            : [operation.node["servers"], operation.pathItem["servers"], contract.root["servers"]]
        return lists.lazy.compactMap { $0 }.first { $0.count > 0 }
    }

    static func servers(from list: Node?, in contract: Contract) -> [Server] {
        let servers: [Server] =
            contract.version == .swagger2
            ? Server.all(inSwagger: contract.root, schemes: list) : list.map(Server.all) ?? []
        return servers.isEmpty ? [Server("/")] : servers
    }

    /// The base URLs under which operations are looked for, with variables at their defaults.
    package var baseURLs: [String] {
        sites.map { $0.server.url.isEmpty ? "/" : $0.server.url }.uniqued
    }

    package func route(method: String, url: String) -> Routing { route(method: method, url: URLParts(url)) }

    func route(method: String, url: URLParts) -> Routing {
        let isAnyHost: Bool = sites.allSatisfy { $0.server.authority == nil }
        let hosting: [Site] = !url.isWeb ? [] : isAnyHost ? sites : sites.filter { $0.server.hosts(url) }
        guard !hosting.isEmpty else { return .otherHost }
        let found: [Route] = routes(to: url, at: hosting)
        let method: String = method.uppercased()
        let usable: [Route] = found.filter {
            $0.operation.method == method && $0.server.allows(scheme: url.scheme)
                && ($0.template.demands.isEmpty || $0.template.accepts(url.query))
        }
        if usable.count == 1 { return .found(usable) }
        guard let best = usable.map(\.rank).max(by: { $0.lexicographicallyPrecedes($1) }) else {
            return .unknown(RouteMiss(method: method, url: url, samePath: found, sites: hosting, router: self))
        }
        var seen: Set<Node> = []
        let equals: [Route] = usable.filter { $0.rank == best && seen.insert($0.operation.node).inserted }
        // A fragment is never sent, but a URL that was written by hand may have one, and then it settles the matter.
        let named: [Route] = equals.filter { url.rawFragment != nil && $0.template.fragment == url.rawFragment?.text }
        let plain: [Route] = equals.filter { $0.template.fragment == nil }
        return .found(named.isEmpty ? plain + equals.filter { $0.template.fragment != nil } : named)
    }

    /// Every operation whose path matches, whatever its method.
    private func routes(to url: URLParts, at sites: [Site]) -> [Route] {
        let written: [SourceSlice] = url.segments
        let segments: [String] = written.map { $0.decodedText(.percent) }
        return sites.flatMap { site -> [Route] in
            // An open base path is taken to be as short as it can be.
            for skipped in 0...(site.server.hasOpenBase ? min(segments.count, Self.longestOpenBase) : 0) {
                guard let rest = site.server.remainder(of: Array(segments.dropFirst(skipped))) else { continue }
                let path: [SourceSlice] = Array(written.dropFirst(skipped + site.server.base.count))
                let routes: [Route] = targets(for: rest, at: site)
                    .filter { skipped == 0 || site.server.marksEnd(ofOpenBaseBefore: $0.template) }
                    .map { Route(to: $0, at: site.server, skipped: skipped, path: path, segments: rest) }
                if !routes.isEmpty { return routes }
            }
            return []
        }
    }

    private func targets(for segments: [String], at site: Site) -> [Target] {
        let candidates: [Target] = site.paths.targets(taking: segments)
        let fixed: [Target] = candidates.filter { target in
            target.template.length == segments.count
                && zip(target.template.segments, segments).allSatisfy { $0.matches($1) }
        }
        return fixed
            + candidates.filter { $0.template.length == nil && $0.template.segments.shares(of: segments) != nil }
    }
}

package enum Routing: Sendable {
    /// Never empty. There are several only where the contract has operations that no URL tells apart.
    case found([Route])
    /// The host is the contract's, or may be, but no operation has this method and path.
    case unknown(RouteMiss)
    /// The contract says nothing about this host.
    case otherHost
}

/// An operation that a URL leads to. It is a class because it is large, and is passed around for every request.
package final class Route: Sendable {
    private let target: Router.Target
    let server: Server
    /// The path's variables.
    let values: [NamedSlice]
    /// The stretches of the path that are not what their templates' expressions ask for.
    let misfits: [(template: Template, text: SourceSlice)]
    /// How many segments an open base path took.
    let skipped: Int
    /// What follows the server's base path, with escapes undone.
    let segments: [String]

    /// `path` is `segments` as they are written.
    fileprivate init(to target: Router.Target, at server: Server, skipped: Int, path: [SourceSlice], segments: [String])
    {
        self.target = target
        self.server = server
        self.skipped = skipped
        self.segments = segments
        let stretches: [(template: Template, text: SourceSlice)] = target.template.segments.stretches(of: path)
        values = stretches.flatMap { $0.template.values(in: $0.text) }
        misfits = stretches.filter { !$0.template.fits($0.text) }
    }

    package var operation: APIOperation { target.operation }
    var template: PathTemplate { target.template }

    /// The template of the URL's whole path.
    var path: [Template] { (0..<skipped).map { _ in Template("{}") } + server.base + template.segments }

    /// How many segments of the URL's path stand before the operation's own.
    package var baseLength: Int { skipped + server.base.count }

    /// Compared from the left. A route whose variables all fit comes first.
    package var rank: [Int] { [misfits.isEmpty ? 1 : 0] + server.base.map { _ in .max } + template.rank }
}
