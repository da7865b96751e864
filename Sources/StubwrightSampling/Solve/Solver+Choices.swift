import StubwrightDocument
import StubwrightSchema

/// Gathering a value's schemas, and choosing among the branches of its unions.
extension Solver {
    func shape(of order: Order) -> Shape {
        var shape = Shape()
        shape.negatives = order.negatives
        for schema in order.schemas { add(schema, to: &shape) }
        return shape
    }

    func add(_ schema: Schema, to shape: inout Shape) {
        guard !shape.parts.contains(schema) else { return }
        shape.roots.append(schema)
        let added: [Schema] = schema.conjuncts.filter { !shape.parts.contains($0) }
        shape.parts += added
        for part in added {
            let keywords: Keywords = part.keywords
            shape.types.formIntersection(keywords.isNever ? [] : keywords.types)
            if let branches = keywords.oneOf {
                shape.unions.append(Shape.Union(owner: part, branches: Array(branches), isExclusive: true))
            }
            if let branches = keywords.anyOf {
                shape.unions.append(Shape.Union(owner: part, branches: Array(branches), isExclusive: false))
            }
            if keywords.oneOf == nil, keywords.anyOf == nil { addInheritance(from: part, to: &shape) }
            if let negative = keywords.not { shape.negatives.append(negative) }
            shape.needsJudging =
                shape.needsJudging || keywords.oneOf != nil || keywords.condition != nil || keywords.contains != nil
                || !keywords.dependencies.isEmpty || keywords.unevaluatedProperties != nil
                || keywords.unevaluatedItems != nil || keywords.propertyNames != nil
        }
    }

    /// A discriminator with no union beside it belongs to a base type, which its subtypes include with `allOf`.
    private func addInheritance(from base: Schema, to shape: inout Shape) {
        guard let property = base.discriminatingProperty else { return }
        let subtypes: [(tag: String, schema: Schema)] = subtypes(of: base)
        if let own = subtypes.first(where: {
            $0.schema != base && shape.parts.contains($0.schema)
        }) {
            shape.tags[property] = shape.tags[property] ?? own.tag
        } else if !subtypes.isEmpty {
            let branches: [Schema] = subtypes.map(\.schema).uniqued
            shape.unions.append(Shape.Union(owner: base, branches: branches, isExclusive: false))
        }
    }

    /// Those in the mapping, else the components beside the base that include it.
    private func subtypes(of base: Schema) -> [(tag: String, schema: Schema)] {
        if let known = subtypes[base] { return known }
        let components: Node? = base.node.path.count <= 3 ? base.node.parent : nil
        let mapped: [(String, Node)] = (base.node["discriminator"]?["mapping"]?.members ?? []).compactMap { entry in
            let target: Node? =
                entry.value.string.flatMap { components?[$0] } ?? (try? validator.registry.target(of: entry.value))
            return target.map { (entry.name, $0) }
        }
        let named: [(String, Node)] = (mapped.isEmpty ? components?.members ?? [] : [])
            .filter { $0.value["allOf"] != nil && $0.value != base.node }
            .map { ($0.value["x-discriminator-value"]?.string ?? $0.name, $0.value) }
        let found: [(tag: String, schema: Schema)] = (mapped + named).map { ($0, validator.schema(at: $1)) }
            .filter { $0.schema.conjuncts.contains(base) }
        subtypes[base] = found
        return found
    }

    /// The values of the owner's discriminator that name this branch. A component's name counts only where neither
    /// the mapping nor the branch itself says better.
    func tags(of branch: Schema, in owner: Schema) -> [String] {
        guard let property = owner.discriminatingProperty else { return [] }
        guard owner.keywords.oneOf != nil || owner.keywords.anyOf != nil else {
            return subtypes(of: owner).filter { $0.schema == branch }.map(\.tag)
        }
        let all: [String] = validator.discriminatorValues(of: owner).filter { $0.value == branch }.keys
            .map { String(decoding: $0, as: UTF8.self) }.sorted { $0.utf8.lexicographicallyPrecedes($1.utf8) }
        let own: [Schema] = branch.conjuncts.schemas(ofProperty: property)
        let allowed: [String] = all.filter { accepts(.string($0), own) }
        let mapped: [String] = (owner.node["discriminator"]?["mapping"]?.members.map(\.name) ?? [])
            .filter(allowed.contains)
        return mapped.isEmpty ? allowed : mapped
    }

    /// The shapes that the first open union leads to, best first.
    func options(_ shape: Shape, _ order: Order, _ aim: Aim?) -> some Sequence<Shape> {
        let wanted: [Schema] = aim?.branches ?? []
        let index: Int = shape.unions.firstIndex { $0.branches.contains(where: wanted.contains) } ?? 0
        let union: Shape.Union = shape.unions[index]
        var branches: [Schema] = union.branches.filter(wanted.contains)
        // A subtype that includes its base, union and all, has already made the choice.
        if branches.isEmpty {
            branches = union.branches.filter { shape.parts.contains($0.keywords.reference ?? $0) }
        }
        if branches.isEmpty { branches = ranked(union.branches, shape, order) }
        let overlaps: [Bool] = isLenient && union.isExclusive ? [false, true] : [false]
        return overlaps.flatMap { mayOverlap in branches.map { ($0, mayOverlap) } }.lazy.map { branch, mayOverlap in
            var chosen: Shape = self.choosing(branch, ofUnionAt: index, in: shape)
            if union.isExclusive, !mayOverlap { chosen.rivals += union.branches.filter { $0 != branch } }
            return chosen
        }
    }

    func choosing(_ branch: Schema, ofUnionAt index: Int, in shape: Shape) -> Shape {
        var shape: Shape = shape
        let owner: Schema = shape.unions.remove(at: index).owner
        shape.chosen.append((owner, branch))
        if let property = owner.discriminatingProperty, let tag = tags(of: branch, in: owner).first {
            shape.tags[property] = tag
        }
        add(branch, to: &shape)
        return shape
    }

    /// The branch that an example takes comes first, and one that is only null last.
    private func ranked(_ branches: [Schema], _ shape: Shape, _ order: Order) -> [Schema] {
        let isNull: (Schema) -> Bool = { self.validator.outline(of: [$0]).types == .null }
        let solid: [Schema] = branches.filter { !isNull($0) }.rotated(by: offset(for: order))
        let example: Node? = order.variant == 0 ? order.hint ?? shape.parts.flatMap(\.examples).first : nil
        let shown: Schema? = example.flatMap { example in solid.first { accepts(example, $0, direction) } }
        return [shown].compactMap { $0 } + solid.filter { $0 != shown } + branches.filter(isNull)
    }

    /// The shape with one more condition settled as the aim asks, or nil if none is left to settle.
    func deciding(_ shape: Shape, towards branches: [Schema]) -> Shape? {
        guard !branches.isEmpty else { return nil }
        for part in shape.parts where !shape.decided.contains(part) {
            let keywords: Keywords = part.keywords
            if keywords.then.map(branches.contains) == true { return deciding(part, true, in: shape) }
            if keywords.otherwise.map(branches.contains) == true { return deciding(part, false, in: shape) }
        }
        return nil
    }

    func deciding(_ part: Schema, _ holds: Bool, in shape: Shape) -> Shape {
        var shape: Shape = shape
        let keywords: Keywords = part.keywords
        shape.decided.append(part)
        guard let condition = keywords.condition else { return shape }
        if holds { add(condition, to: &shape) } else { shape.negatives.append(condition) }
        if let consequence = holds ? keywords.then : keywords.otherwise { add(consequence, to: &shape) }
        return shape
    }
}

extension Schema {
    /// Swagger 2.0 gives the name alone.
    var discriminatingProperty: String? {
        keywords.discriminator?.propertyName.text.string ?? node["discriminator"]?.string
    }
}
