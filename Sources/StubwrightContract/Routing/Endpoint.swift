import StubwrightDocument

/// Where an operation is served, in a form that is the same however a contract names its variables.
package struct Endpoint: Sendable {
    /// One of the operation's servers, with its variables at their defaults.
    package struct Base: Equatable, Sendable {
        package let host: String?
        /// With no final slash.
        package let path: String

        package var shownPath: String { path.isEmpty ? "/" : path }
    }

    /// As in `/books/{}`.
    package let path: String
    /// What a publisher puts after a path to tell its operations apart, as in `?beta=true`.
    package let suffix: String
    /// Empty where the contract names no server.
    package let bases: [Base]
    /// Where those are declared.
    package let servers: Node?
    private let template: PathTemplate

    /// One for each of the contract's operations.
    package static func all(in contract: Contract) -> [Endpoint] {
        var known: [Node?: [Base]] = [:]
        return contract.operations.map { operation in
            let list: Node? = Router.serverList(of: operation, in: contract)
            let bases: [Base] =
                known[list]
                ?? Router.servers(from: list, in: contract).filter { !$0.hasOpenBase }.map {
                    Base(host: $0.authority?.text, path: anonymous(Server($0.url).base))
                }
            known[list] = bases
            let servers: Node? =
                contract.version == .swagger2 ? contract.root["basePath"] ?? contract.root["host"] : list
            let template = PathTemplate(operation.path)
            return Endpoint(
                path: anonymous(template.segments),
                suffix: (template.query.map { "?" + $0 } ?? "") + (template.fragment.map { "#" + $0 } ?? ""),
                bases: servers == nil ? [] : bases, servers: servers, template: template)
        }
    }

    /// Which of the path's variables a parameter stands for.
    package func position(ofParameter name: String) -> Int? {
        template.variable(forParameter: name).flatMap(template.variables.firstIndex)
    }

    private static func anonymous(_ segments: [Template]) -> String {
        segments.map { segment in
            "/" + segment.filled { if case .routed(let expression) = $0.values { "{\(expression)}" } else { "{}" } }
        }.joined()
    }
}
