import StubwrightDocument
import StubwrightSchema

/// Which changes to try for a rejection, the most telling first.
extension Mender {
    struct Stage {
        /// Whether the changes are at the place that the rejection names, so that a new error elsewhere is progress.
        var isAimed: Bool = true
        /// Whether they keep to what the contract allows.
        var isGentle: Bool = false
        /// Each is a set of edits to make together.
        let trials: () -> [[Edit]]
    }

    /// For a model that wants what the contract never sends.
    private static let guesses: [JSON] = [
        1, "1", true, [], [:], .string(Format.dateTime.example), .string(Format.uuid.example),
        .string(Format.date.example), .string(Format.uri.example), .string(Format.byte.example),
        "2025-01-15T09:30:00.000Z", 0,
    ]

    func stages(for rejection: Rejection, in root: Site) -> [Stage] {
        guard rejection.isLocated else { return blindStages(in: root) }
        let trail: [Site] = root.trail(along: rejection.path)
        let site: Site = trail[trail.count - 1]
        var stages: [Stage]
        if case .missingKey(let key) = rejection.kind {
            // A model that requires itself would be fed for ever.
            let isEndless: Bool =
                trail.filter { Spelling.fold($0.steps.last?.word ?? "") == Spelling.fold(key) }.count >= 4
            stages = isEndless ? [] : [Stage { [self] in insertions(of: key, into: site).map { [$0] } }]
        } else {
            // A tag that the model does not know means a branch that it does not know.
            let isTag: Bool = site.value.order.tag != nil || site.value.shape.listedValues?.count == 1
            let holder: [Site] = isTag ? Array(trail.dropLast().suffix(1)) : []
            stages = [
                Stage { [self] in [site.value.json == .null ? [] : softenings(in: site)] },
                Stage { [self] in site.subtree.dropLast().flatMap(alternatives).map { [$0] } },
                Stage { [self] in (alternatives(at: site) + holder.flatMap(branches)).map { [$0] } },
                Stage { [self] in site.subtree.dropLast().flatMap(guesses).map { [$0] } },
                Stage { [self] in
                    let cause: Cause? = blame(rejection, in: root)
                    return guesses(at: site).map { [Edit(site: site, action: $0.action, cause: cause)] }
                },
            ]
        }
        // Failing that, what holds the value goes, so that the rest of the payload can still be tried.
        let removals = Stage { [self] in
            let cause: Cause? = blame(rejection, in: root)
            return trail.dropFirst().reversed().map { [Edit(site: $0, action: .remove, cause: cause)] }
                + trail.reversed().flatMap(branches).map { [Edit(site: $0.site, action: $0.action, cause: cause)] }
        }
        return stages + [removals]
    }

    private func blindStages(in root: Site) -> [Stage] {
        var soft: [Edit] = []
        var singles: [Edit] = []
        var wild: [Edit] = []
        return [
            Stage(isAimed: false, isGentle: true) { [self] in
                soft = softenings(in: root)
                return [soft]
            },
            Stage(isAimed: false, isGentle: true) { [self] in
                singles = root.subtree.flatMap(alternatives)
                return singles.map { [$0] }
            },
            Stage(isAimed: false) { soft.isEmpty ? [] : singles.map { [$0] + soft } },
            Stage(isAimed: false, isGentle: true) { [self] in
                wild = root.subtree.filter(\.value.children.isEmpty).flatMap(guesses)
                return wild.map { [$0] + soft }
            },
            Stage(isAimed: false) { [self] in [prunings(in: root), soft + prunings(in: root)] },
            Stage(isAimed: false) {
                singles.indices.prefix(60).flatMap { first in
                    (singles[..<first] + wild.prefix(40)).map { [singles[first], $0] + soft }
                }
            },
        ]
    }

    /// What a located rejection points at, where no change could say more.
    func blame(_ rejection: Rejection, in root: Site) -> Cause? {
        guard rejection.isLocated, let site = root.trail(along: rejection.path).last else { return nil }
        guard case .missingKey(let key) = rejection.kind else {
            return solver.cause(at: site, isMistyped: rejection.kind == .wrongType)
        }
        if site.value[key] == nil, let cause = solver.cause(absent: key, from: site) { return cause }
        let names: [String] = solver.layout(of: site.value.shape.parts).names
        return solver.cause(
            undeclared: key, at: site, similar: Spelling.suggestion(for: key, among: names), objection: "requires it")
    }

    /// The declared property that the key stands for, else a branch that has it, else anything under that key.
    private func insertions(of key: String, into site: Site) -> [Edit] {
        let folded: [UInt8] = Spelling.fold(key)
        let names: [String] = solver.layout(of: site.value.shape.parts).names
        let declared: [String] = names.filter { site.value[$0] == nil && Spelling.fold($0) == folded }
        let others: [Edit] = branches(at: site).filter { edit in
            guard case .replace(let other) = edit.action, site.value[key] == nil else { return false }
            return solver.layout(of: other.shape.parts).names.contains { Spelling.fold($0) == folded }
        }
        let similar: String? = Spelling.suggestion(for: key, among: names)
        let cause: Cause? =
            declared.contains(key)
            ? solver.cause(absent: key, from: site)
            : solver.cause(undeclared: key, at: site, similar: similar, objection: "requires it")
        let values: [Specimen] =
            [similar.flatMap { site.value[$0] }].compactMap { $0 } + Self.guesses.map(Specimen.init(guess:))
        return declared.compactMap { insertion(of: $0, into: site) } + (declared.isEmpty ? others : [])
            + values.map { Edit(site: site, action: .insert(key, $0), cause: cause) }
    }

    private func insertion(of name: String, into site: Site) -> Edit? {
        let order: Order = solver.order(for: .property(name), in: site.value.shape, site.value.order)
        return (accepted[order.schemas] ?? ordinary(order)).map {
            Edit(site: site, action: .insert(name, $0), cause: solver.cause(absent: name, from: site))
        }
    }

    private func ordinary(_ order: Order, branches: [Step] = [], wish: Wish = .present) -> Specimen? {
        var order: Order = order
        order.detail = 2
        return solver.find(order, aim: Aim(steps: branches[...], wish: wish))
    }

    /// All the changes that make a payload more like the ones that a model is written against.
    private func softenings(in scope: Site) -> [Edit] {
        scope.subtree.flatMap { site -> [Edit] in
            let value: Specimen = site.value
            guard !value.isObject else {
                let layout: ObjectLayout = solver.layout(of: value.shape.parts)
                return layout.names.filter { value[$0] == nil && !layout.excluded.contains($0) }
                    .compactMap { insertion(of: $0, into: site) }
            }
            guard value.children.isEmpty, !value.order.schemas.isEmpty, let milder = milder(than: site),
                milder.json != value.json
            else { return [] }
            return [replacement(at: site, with: milder)]
        }
    }

    private func milder(than site: Site) -> Specimen? {
        let value: Specimen = site.value
        if let known = accepted[value.order.schemas],
            value.json == .null || known.json.type == value.json.type
        {
            return known
        }
        if value.json == .null || value.json == [] { return ordinary(value.order) }
        var wishes: [JSON] = []
        if value.json.type.isSubset(of: .number), value.shape.listedValues == nil {
            let whole: [String] = NumberRange(value.shape.parts, isInteger: true).candidates(offset: 0, around: nil)
            wishes = whole.prefix(3).map(JSON.number)
        } else if value.shape.parts.contains(where: { $0.keywords.format == .dateTime }) {
            wishes = [.string(Format.dateTime.example)]
        }
        return wishes.lazy.compactMap { self.ordinary(value.order, branches: site.branches, wish: .value($0)) }.first
    }

    private func replacement(at site: Site, with other: Specimen) -> Edit {
        let isMistyped: Bool = other.json.type.isDisjoint(with: site.value.json.type)
        return Edit(site: site, action: .replace(other), cause: solver.cause(at: site, isMistyped: isMistyped))
    }

    /// The other values that the contract allows in this place.
    private func alternatives(at site: Site) -> [Edit] {
        let value: Specimen = site.value
        guard !value.order.schemas.isEmpty else { return [] }
        // Null and emptiness would get past nearly any fault, and so would tell nothing.
        let wishes: [Wish] = solver.variations(of: value.shape.parts, in: value.shape, value.order).map(\.wish)
            .filter { $0 != .value(.null) && $0 != .count(0) && $0 != .type(value.json.type) }
        var seen: Set<JSON> = [value.json]
        let others: [Specimen] =
            (value.isObject ? [] : [milder(than: site)].compactMap { $0 })
            + wishes.prefix(300).compactMap { ordinary(value.order, branches: site.branches, wish: $0) }
        return others.filter { seen.insert($0.json).inserted }.map { replacement(at: site, with: $0) }
            + branches(at: site)
    }

    /// The innermost union first.
    private func branches(at site: Site) -> [Edit] {
        site.value.shape.chosen.enumerated().reversed().flatMap { index, choice -> [Edit] in
            let unions: [Shape.Union] = solver.shape(of: Order(schemas: [choice.owner])).unions
            let cause: Cause? =
                site.value.json == .null
                ? solver.cause(at: site, isMistyped: false) : solver.cause(branch: index, at: site)
            return (unions.first { $0.branches.contains(choice.branch) }?.branches ?? []).filter { $0 != choice.branch }
                .compactMap { ordinary(site.value.order, branches: site.branches.prefix(index) + [.branch($0)]) }
                .filter { $0.json != .null }.map { Edit(site: site, action: .replace($0), cause: cause) }
        }
    }

    private func guesses(at site: Site) -> [Edit] {
        Self.guesses.filter { $0 != site.value.json }.map { replacement(at: site, with: Specimen(guess: $0)) }
    }

    /// Takes out every optional property, the innermost first.
    private func prunings(in scope: Site) -> [Edit] {
        scope.subtree.filter(\.value.isObject).flatMap { holder -> [Edit] in
            let required: Set<String> = solver.layout(of: holder.value.shape.parts).required
            return holder.children.filter { !required.contains($0.steps.last?.word ?? "") }.map {
                Edit(site: $0, action: .remove, cause: solver.cause(at: $0, isMistyped: false))
            }
        }
    }
}
