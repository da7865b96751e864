import StubwrightDocument
import StubwrightSchema

/// Giving a discriminating property the value, or tag, that names the chosen branch or subtype.
extension Solver {
    /// Makes a choice of a base type's subtypes, unless the value is one of them already.
    func addSubtypes(of base: Schema, to merged: inout MergedSchema) {
        guard let discriminator = validator.discriminator(of: base), discriminator.isOnBaseType else { return }
        let subtypes: Union = tables.subtypes(of: base, by: discriminator)
        if let own = subtypes.branches(among: merged.parts).first(where: { $0 != base }) {
            if merged.tags[discriminator.propertyName] == nil { setTag(of: own, by: discriminator, in: &merged) }
        } else if !subtypes.branches.isEmpty {
            merged.unions.append(subtypes)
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
    func branch(of union: Union, taggedBy target: VariationTarget) -> Schema? {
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
        let table: SchemaTables.Tags = tables.tags(of: discriminator)
        let named: [String]
        if discriminator.isOnBaseType {
            named = table.bySubtype[branch] ?? []
        } else {
            let allowed: [String] = discriminator.tags(ofBranch: branch).filter(isAllowed)
            let mapped: [String] = allowed.compactMap { tag in table.mapped[tag].map { ($0, tag) } }.sorted(by: <).map(
                \.1)
            named = mapped.isEmpty ? allowed : mapped
        }
        guard isDefault else { return named }
        let listed: [String] = schemas.flatMap(\.conjuncts).flatMap { $0.listedValues ?? [] }.compactMap(\.string)
        let unknown: String? = (listed + ["unknown", "unlisted"]).first { !discriminator.knows($0) && isAllowed($0) }
        return named.filter(isAllowed) + [unknown].compactMap { $0 }
    }
}
