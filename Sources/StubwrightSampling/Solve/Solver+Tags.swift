import StubwrightDocument
import StubwrightSchema

/// Giving a discriminating property the value, or tag, that names the chosen branch or subtype.
extension Solver {
    /// Makes a choice of a base type's subtypes, unless the value is one of them already.
    func addSubtypes(of base: Schema, to merged: inout MergedSchema) {
        guard let discriminator = validator.discriminator(of: base), discriminator.isOnBaseType else { return }
        let subtypes: [Schema] =
            (sampledSubtypes(of: discriminator).map(\.schema) + [discriminator.defaultSchema].compactMap { $0 }).uniqued
        if let own = subtypes.first(where: { $0 != base && merged.parts.contains($0) }) {
            if merged.tags[discriminator.propertyName] == nil { setTag(of: own, by: discriminator, in: &merged) }
        } else if !subtypes.isEmpty {
            merged.unions.append(MergedSchema.Union(owner: base, branches: subtypes, isExclusive: false))
        }
    }

    func setTag(of branch: Schema, by discriminator: Discriminator, in merged: inout MergedSchema) {
        let property: String = discriminator.propertyName
        let tag: String? = tags(of: branch, by: discriminator).first
        if let tag { merged.tags[property] = tag }
        guard branch == discriminator.defaultSchema else { return }
        merged.optionalTags.insert(property)
        // Any value that the property could be given might name another branch.
        if tag == nil, !layout(of: merged.parts + branch.conjuncts).required.contains(property) {
            merged.forbidden.append(property)
        }
    }

    /// The branch or subtype that a target names by the value that it gives the discriminating property. A value that
    /// names none leads to that of `defaultMapping`.
    func branch(of union: MergedSchema.Union, taggedBy target: VariationTarget) -> Schema? {
        guard let discriminator = validator.discriminator(of: union.owner),
            target.next == .property(discriminator.propertyName),
            case .value(.string(let tag))? = target.inner.ownGoal
        else { return nil }
        guard discriminator.knows(tag) else { return union.branches.first { $0 == discriminator.defaultSchema } }
        return discriminator.isOnBaseType
            ? discriminator.subtypes.first { $0.tag == tag }?.schema
            : union.branches.first { discriminator.tags(ofBranch: $0).contains(tag) }
    }

    /// The tags that lead to a branch or a subtype, best first. For the default, the last is one that names nothing.
    func tags(of branch: Schema, by discriminator: Discriminator) -> [String] {
        let isDefault: Bool = branch == discriminator.defaultSchema
        let schemas: [Schema] = branch.conjuncts.schemas(ofProperty: discriminator.propertyName)
        let isAllowed: (String) -> Bool = { self.accepts(.string($0), schemas) }
        let named: [String]
        if discriminator.isOnBaseType {
            named = sampledSubtypes(of: discriminator).filter { $0.schema == branch }.map(\.tag)
        } else {
            let allowed: [String] = discriminator.tags(ofBranch: branch).filter(isAllowed)
            let mapped: [String] = discriminator.mappedTags.filter(allowed.contains)
            named = mapped.isEmpty ? allowed : mapped
        }
        guard isDefault else { return named }
        let listed: [String] = schemas.flatMap(\.conjuncts).flatMap { $0.listedValues ?? [] }.compactMap(\.string)
        let unknown: String? = (listed + ["unknown", "unlisted"]).first { !discriminator.knows($0) && isAllowed($0) }
        return named.filter(isAllowed) + [unknown].compactMap { $0 }
    }

    /// The subtypes in `mapping`, or all of them if it has none. Where an author has listed some, other schemas that
    /// include the base seldom stand for a tag.
    private func sampledSubtypes(of discriminator: Discriminator) -> [Discriminator.Subtype] {
        let mapped: [Discriminator.Subtype] = discriminator.subtypes.filter(\.isMapped)
        return mapped.isEmpty ? discriminator.subtypes : mapped
    }
}
