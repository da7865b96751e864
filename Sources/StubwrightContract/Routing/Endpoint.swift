import StubwrightDocument

/// Where an operation is served, in a form that is the same however a contract names its variables.
package struct Endpoint: Sendable {
    /// As in `/books/{}`.
    package let path: String
    /// What a publisher puts after a path to tell its operations apart, as in `?beta=true`.
    package let suffix: String
    /// The paths of the operation's servers, each with no final slash. Empty where the contract names none.
    package let basePaths: [String]
    /// Where those are declared.
    package let servers: Node?
    private let template: PathTemplate

    /// One for each of the contract's operations.
    package static func all(in contract: Contract) -> [Endpoint] {
        var known: [Node?: [String]] = [:]
        return contract.operations.map { operation in
            let list: Node? = Router.serverList(of: operation, in: contract)
            let bases: [String] =
                known[list]
                ?? Router.servers(from: list, in: contract).filter { !$0.hasOpenBase }.map { anonymous($0.base) }
            known[list] = bases
            let servers: Node? =
                contract.version == .swagger2 ? contract.root["basePath"] ?? contract.root["host"] : list
            let template = PathTemplate(operation.path)
            return Endpoint(
                path: anonymous(template.segments),
                suffix: (template.query.map { "?" + $0 } ?? "") + (template.fragment.map { "#" + $0 } ?? ""),
                basePaths: servers == nil ? [] : bases, servers: servers, template: template)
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
