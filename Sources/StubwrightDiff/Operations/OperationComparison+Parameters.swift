import StubwrightContract
import StubwrightDocument
import StubwrightSchema

extension OperationComparison {
    private typealias Credentials = [Security.Credential: Set<String>]

    func compareParameters() throws(Finding) {
        let before: [Field] = try fields(of: pair.old, in: .old)
        let after: [Field] = try fields(of: pair.new, in: .new)
        let known: [String: [Field]] = Dictionary(grouping: before, by: \.key)
        let offered: [Credentials] = credentials(security.old, pair.old)
        for field in after {
            let former: Field? = known[field.key]?.first
            let isInPath: Bool = field.parameter.place == .path
            let shared: [Node?] = [former?.node, field.node]
            if field.isRequired, former?.isRequired != true, !isInPath,
                offered.contains(where: { $0[field.credential] == nil })
            {
                add(
                    .breakingRequest, field.title, former == nil ? "is new, and required" : "is now required",
                    old: former?.node, new: field.node, shared: shared)
            } else if !isInPath, former == nil || (former?.isRequired == true && !field.isRequired) {
                add(
                    nil, field.title, former == nil ? "is new" : "is now optional", old: former?.node, new: field.node,
                    shared: shared)
            }
            guard let former else { continue }
            compare(
                former, field,
                as: MessagePart(pair: pair, title: field.title, direction: .request, isSentByClient: true))
        }
        let kept: Set<String> = Set(after.map(\.key))
        for field in before where !kept.contains(field.key) {
            add(nil, field.title, "is no longer declared", old: field.node, new: nil, shared: [field.node])
        }
        compareCredentials(offered, beside: before.filter(\.isRequired))
    }

    private func fields(of operation: APIOperation, in version: ValueComparison.Version) throws(Finding) -> [Field] {
        let contract: Contract = version == .old ? old : new
        let endpoint: Endpoint? = version == .old ? pair.endpoints?.old : pair.endpoints?.new
        return try contract.parameters(of: operation).compactMap { Parameter($0, in: contract) }.flatMap { parameter in
            let mayBeObject: Bool =
                parameter.place == .query && parameter.schema?["type"]?.string ?? "object" == "object"
            return Field(parameter, at: endpoint).spread(
                by: mayBeObject ? values.outline(at: parameter.schema, in: version) : nil)
        }
    }

    /// For a parameter or a response's header.
    func compare(_ before: Field, _ after: Field, as part: MessagePart) {
        let styles: [Serialization] = [before, after].map(\.parameter.serialization)
        let sent: () -> TypeSet = {
            values.outline(at: (part.isSentByClient ? before : after).schema, in: part.isSentByClient ? .old : .new)?
                .types ?? .any
        }
        guard before.isJSON == after.isJSON, styles[0] == styles[1] || styles[0].writesAlike(styles[1], sent()) else {
            return add(part.rule, part.title, "is now written in another style", old: before.node, new: after.node)
        }
        values.add(
            part, old: (before.schema, before.node), new: (after.schema, after.node),
            wire: before.isJSON ? .json : .text)
    }

    /// Each way in which a client could prove itself must still meet one of the new requirements.
    private func compareCredentials(_ offered: [Credentials], beside fields: [Field]) {
        let needed: [Credentials] = credentials(security.new, pair.new)
        let nodes: [Node?] = [security.old.requirements(of: pair.old), security.new.requirements(of: pair.new)]
        for way in offered {
            let carried: Credentials = way.merging(fields.map { ($0.credential, []) }) { own, _ in own }
            let lacking: [[String]] = needed.map { requirement in
                requirement.flatMap { credential, scopes -> [String] in
                    guard let granted = carried[credential] else { return [Security.description(of: credential)] }
                    return scopes.subtracting(granted).map { "the scope \($0.quoted)" }
                }.sorted()
            }
            guard !lacking.contains(where: \.isEmpty) else { continue }
            let wanted: String = lacking.map { $0.listed("and") }.uniqued.joined(separator: ", or ")
            return add(
                .breakingRequest, "a request", "now needs \(wanted)", old: nodes[0], new: nodes[1], shared: nodes)
        }
        if Set(offered) != Set(needed) {
            add(nil, "a request", "may now have other credentials", old: nodes[0], new: nodes[1], shared: nodes)
        }
    }

    /// What each of an operation's requirements asks for, with the scopes.
    private func credentials(_ security: Security, _ operation: APIOperation) -> [Credentials] {
        let requirements: [Node] = security.requirements(of: operation)?.items ?? []
        guard !requirements.isEmpty else { return [[:]] }
        return requirements.map { requirement in
            let named: [(Security.Credential, Set<String>)] = requirement.members.map { member in
                let credential: Security.Credential =
                    switch security.schemes[member.name] {
                    case .key(let name, .header)?: .key(name: name.lowercased(), place: .header)
                    case .authorization(let scheme)? where scheme.lowercased() == "bearer": .accessToken
                    case nil: .authorization(scheme: member.name)
                    case let other?: other
                    }
                return (credential, Set(member.value.items.compactMap(\.string)))
            }
            return Credentials(named) { $0.union($1) }
        }
    }
}
