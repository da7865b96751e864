import StubwrightContract
import StubwrightDocument
import StubwrightSchema

extension OperationComparison {
    private typealias Credentials = [Security.Credential: Set<String>]

    func compareParameters() throws(Finding) {
        let before: [Parameter] = try old.parameters(of: pair.old).compactMap { Parameter($0, in: old) }
        let after: [Parameter] = try new.parameters(of: pair.new).compactMap { Parameter($0, in: new) }
        let known: [String: [Parameter]] = Dictionary(grouping: before) { Self.key(of: $0, at: pair.endpoints?.old) }
        let offered: [Credentials] = credentials(security.old, pair.old)
        var kept: Set<String> = []
        for parameter in after {
            let key: String = Self.key(of: parameter, at: pair.endpoints?.new)
            kept.insert(key)
            let former: Parameter? = known[key]?.first
            let wasSent: Bool =
                former?.isRequired == true || parameter.place == .path
                || offered.allSatisfy { $0[Self.credential(parameter)] != nil }
            if parameter.isRequired, !wasSent {
                add(
                    .breakingRequest, parameter.title, former == nil ? "is new, and required" : "is now required",
                    old: former?.node, new: parameter.node, shared: [former?.node, parameter.node])
            } else if former == nil || (former?.isRequired == true && !parameter.isRequired && parameter.place != .path)
            {
                add(
                    nil, parameter.title, former == nil ? "is new" : "is now optional", old: former?.node,
                    new: parameter.node, shared: [former?.node, parameter.node])
            }
            guard let former else { continue }
            compare(
                former, parameter,
                as: MessagePart(pair: pair, title: parameter.title, direction: .request, isSentByClient: true))
        }
        for parameter in before where !kept.contains(Self.key(of: parameter, at: pair.endpoints?.old)) {
            add(nil, parameter.title, "is no longer declared", old: parameter.node, new: nil, shared: [parameter.node])
        }
        compareCredentials(offered, beside: before.filter(\.isRequired))
    }

    /// For a parameter or a response's header.
    func compare(_ before: Parameter, _ after: Parameter, as part: MessagePart) {
        let isJSON: Bool = before.content?.type.isJSON == true
        let sent: TypeSet =
            (part.isSentByClient ? values.types(at: before.schema, in: .old) : values.types(at: after.schema, in: .new))
            ?? []
        let isMarked: Bool = [before, after].contains { [.label, .matrix].contains($0.serialization.style) }
        // Exploding changes how a list is written only where its items are given names.
        let isListAlike: Bool =
            !sent.contains(.object) && before.serialization.style == .simple && after.serialization.style == .simple
            && before.serialization.delimiters == after.serialization.delimiters
        let isRestyled: Bool =
            before.serialization != after.serialization && !isListAlike
            && (isMarked || (sent != .any && !sent.isDisjoint(with: [.array, .object])))
        guard isJSON == (after.content?.type.isJSON == true), !isRestyled else {
            return add(part.rule, part.title, "is now written in another style", old: before.node, new: after.node)
        }
        values.add(
            part, old: (before.schema, before.node), new: (after.schema, after.node), wire: isJSON ? .json : .text)
    }

    private static func key(of parameter: Parameter, at endpoint: Endpoint?) -> String {
        let name: String =
            switch parameter.place {
            case .path: endpoint?.position(ofParameter: parameter.name).map { String($0) } ?? parameter.name
            case .header: parameter.name.lowercased()
            case .querystring: ""
            case .query, .cookie: parameter.name
            }
        return "\(parameter.place.rawValue) \(name)"
    }

    /// Each way in which a client could prove itself must still meet one of the new requirements.
    private func compareCredentials(_ offered: [Credentials], beside parameters: [Parameter]) {
        let needed: [Credentials] = credentials(security.new, pair.new)
        let nodes: [Node?] = [security.old.requirements(of: pair.old), security.new.requirements(of: pair.new)]
        for way in offered {
            let carried: Credentials = way.merging(parameters.map { (Self.credential($0), []) }) { own, _ in own }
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
                    case .unseen?, nil: .authorization(scheme: member.name)
                    case let other?: other
                    }
                return (credential, Set(member.value.items.compactMap(\.string)))
            }
            return Credentials(named) { $0.union($1) }
        }
    }

    private static func credential(_ parameter: Parameter) -> Security.Credential {
        .key(name: parameter.place == .header ? parameter.name.lowercased() : parameter.name, place: parameter.place)
    }
}
