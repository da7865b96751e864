import StubwrightContract
import StubwrightDocument

extension Parameter {
    /// A value that the contract itself gives: an example, else a default, else the first of a list. Nothing is made up.
    package func example(in contract: Contract) -> JSON? {
        let holders: [Node] = [node] + (node["content"]?.members.map(\.value) ?? [])
        return holders.lazy.compactMap { Self.example(under: $0, in: contract) }.first.map { JSON($0) }
            ?? schema.flatMap { Self.value(ofSchema: $0, in: contract, depth: 0) }
    }

    private static func example(under holder: Node, in contract: Contract) -> Node? {
        let named: [Node] = (holder["examples"]?.members ?? []).compactMap { member in
            (try? contract.resolve(member.value)).flatMap { $0["dataValue"] ?? $0["value"] }
        }
        return ([holder["example"], holder["x-example"]].compactMap { $0 } + named + (holder["examples"]?.items ?? []))
            .first { $0.kind != .null }
    }

    private static func value(ofSchema schema: Node, in contract: Contract, depth: Int) -> JSON? {
        guard depth < 8 else { return nil }
        let stated: [Node?] = [
            example(under: schema, in: contract), schema["default"], schema["const"], schema["enum"]?.items.first,
        ]
        if let value = stated.compactMap({ $0 }).first(where: { $0.kind != .null }) { return JSON(value) }
        let target: Node? = schema["$ref"].flatMap { try? contract.registry.target(of: $0) }
        for part in [target].compactMap({ $0 })
            + ["allOf", "oneOf", "anyOf"].flatMap({ schema[$0]?.items.prefix(4) ?? [] })
        {
            if let value = value(ofSchema: part, in: contract, depth: depth + 1) { return value }
        }
        return schema["items"].flatMap { value(ofSchema: $0, in: contract, depth: depth + 1) }.map { [$0] }
    }
}
