import StubwrightDocument

/// One mistake in a model.
package struct DecodingFault: Sendable {
    package let path: ValuePath
    /// What follows the path, as in "may be absent or null".
    package let claim: String
    /// Where the contract says so.
    package let location: Location
    /// What follows the model's name, as in "requires it".
    package let objection: String
    /// Further lines: a payload that shows it, the model's own error, and other places with the same mistake.
    package let details: [String]
    /// The `dates` setting under which the model would be right.
    package let cure: DateHabits?
}

/// A cause, as one payload showed it.
struct Evidence {
    let cause: RefusalCause
    let payload: SolvedValue
    /// The model's own words.
    let error: String?
    /// What the model still had against the payload once every repair was made.
    var nextRejection: Rejection?
}

/// Gathering the evidence into one fault for each mistake.
extension DecodingCheck {
    func mistakes() -> [[Evidence]] {
        let counted: [Evidence] = evidence.filter { !exempt.contains(where: $0.cause.path.isWithin) }
        let groups: [RefusalCause.Group: [Evidence]] = Dictionary(grouping: counted, by: \.cause.group)
        var keys: [RefusalCause.Group] = counted.map(\.cause.group).uniqued
        // Where the type is wrong, so is each value of it.
        keys.removeAll { $0.kind == .value && groups[RefusalCause.Group(kind: .type, schema: $0.schema)] != nil }
        return keys.compactMap { groups[$0] }
    }

    func fault(from group: [Evidence], cure: DateHabits?) -> DecodingFault {
        let first: Evidence =
            group.first { $0.cause.path == group[0].cause.path && $0.cause.claim == "may be absent" } ?? group[0]
        let cause: RefusalCause = first.cause
        let here: [String] = ([first] + group).filter { $0.cause.path == cause.path }.map { claim(of: $0.cause) }
        let elsewhere: [String] = group.map(\.cause.path).filter { $0 != cause.path }.map(\.subject).uniqued
        let payload: JSON = sampler.respelled(smallPayload(showing: cause) ?? first.payload.json, by: dates)
        var details: [String] = ["payload: " + payload.abridged(keeping: cause.path.segments[...])]
        details += (first.error.map { ["error: " + $0] } ?? []) + cause.hints
        if !elsewhere.isEmpty { details.append("the same goes for " + elsewhere.listed("and", most: 20)) }
        return DecodingFault(
            path: cause.path, claim: Self.joined(here.uniqued, kind: cause.kind), location: cause.source,
            objection: cause.objection, details: details, cure: cure)
    }

    private static func joined(_ claims: [String], kind: RefusalCause.Kind) -> String {
        guard kind != .time, kind != .type, claims.count > 1 else { return claims[0] }
        let prefix: String = ["may be ", "may "].first { start in claims.allSatisfy { $0.hasPrefix(start) } } ?? ""
        let fraction: String? = claims.first { $0.hasPrefix("may have a fraction") }
        return fraction ?? prefix + claims.map { String($0.dropFirst(prefix.count)) }.listed("or", most: 12)
    }

    /// The smallest allowed payload that shows a cause, with the model's other mistakes kept out of it where that is
    /// allowed too.
    private func smallPayload(showing cause: RefusalCause) -> JSON? {
        guard let target = cause.target, let found = sampler.solver.find(sampler.root, target: target) else {
            return nil
        }
        let others: [PayloadEdit] = known.filter { edit in
            guard let other = edit.cause else { return false }
            return other.group != cause.group && !cause.path.segments.starts(with: other.path.segments)
        }
        let alone: JSON = found.applying(others.filter { $0.cause?.kind == .presence }).json
        return sampler.solver.accepts(alone, sampler.root.schemas) ? alone : found.json
    }
}

extension JSON {
    /// The value as text, whole if that is short. Otherwise what is off the path becomes an ellipsis.
    fileprivate func abridged(keeping path: ArraySlice<ValuePath.Segment>) -> String {
        let whole: String = text()
        guard whole.utf8.count > 300 else { return whole }
        switch (self, path.first) {
        case (.object(let members), let segment?):
            let kept: Member? = members.first { segment == .anyKey || segment == .key($0.key) }
            guard let kept else { break }
            return
                "{\(members.count > 1 ? "…," : "")\(kept.key.quoted):\(kept.value.abridged(keeping: path.dropFirst()))}"
        case (.array(let items), _?) where !items.isEmpty:
            return "[\(items[0].abridged(keeping: path.dropFirst()))\(items.count > 1 ? ",…" : "")]"
        default: break
        }
        return whole.prefix(200) + "…"
    }
}
