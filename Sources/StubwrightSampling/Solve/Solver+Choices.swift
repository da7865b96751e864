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
            addSubtypes(of: part, to: &shape)
            if let negative = keywords.not { shape.negatives.append(negative) }
            shape.needsJudging =
                shape.needsJudging || keywords.oneOf != nil || keywords.condition != nil || keywords.contains != nil
                || !keywords.dependencies.isEmpty || keywords.unevaluatedProperties != nil
                || keywords.unevaluatedItems != nil || keywords.propertyNames != nil
        }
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
        if let discriminator = validator.discriminator(of: owner) { setTag(of: branch, by: discriminator, in: &shape) }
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
