import StubwrightDocument
import StubwrightSchema

/// Which changes to try for a rejection, the most telling first.
extension PayloadRepairer {
    /// One kind of change to try, whose trials are worked out only if the earlier stages fail.
    struct Stage {
        /// Whether the changes are at the place that the rejection names, so that a new error elsewhere is progress.
        var isAtRejection: Bool = true
        /// Whether they keep to what the contract allows.
        var staysInContract: Bool = false
        /// Each is a set of edits to make together.
        let trials: () -> [[PayloadEdit]]
    }

    /// Values to try on a model that wants what the contract never sends.
    private static let guesses: [JSON] = [
        1, "1", true, [], [:], .string(Format.dateTime.example), .string(Format.uuid.example),
        .string(Format.date.example), .string(Format.uri.example), .string(Format.byte.example),
        "2025-01-15T09:30:00.000Z", 0,
    ]

    func stages(for rejection: Rejection, in root: PayloadSite) -> [Stage] {
        guard rejection.isLocated else { return unlocatedStages(in: root) }
        let trail: [PayloadSite] = root.trail(along: rejection.path)
        let site: PayloadSite = trail[trail.count - 1]
        var stages: [Stage]
        if case .missingKey(let key) = rejection.kind {
            // A model that requires itself would be fed for ever.
            let isEndless: Bool =
                trail.filter { Spelling.fold($0.steps.last?.word ?? "") == Spelling.fold(key) }.count >= 4
            stages = isEndless ? [] : [Stage { [self] in insertions(of: key, into: site).map { [$0] } }]
        } else if rejection.kind == .wrongKey {
            stages = []
        } else {
            // A tag that the model does not know means a branch that it does not know.
            let isTag: Bool = site.value.requirements.tag != nil || site.value.merged.listedCount == 1
            let holder: [PayloadSite] = isTag ? Array(trail.dropLast().suffix(1)) : []
            stages = [
                Stage { [self] in [site.value.json == .null ? [] : typicalEdits(in: site)] },
                Stage { [self] in site.subtree.dropLast().flatMap(alternatives).map { [$0] } },
                Stage { [self] in (alternatives(at: site) + holder.flatMap(branches)).map { [$0] } },
                Stage { [self] in site.subtree.dropLast().flatMap(guesses).map { [$0] } },
                Stage { [self] in
                    let cause: RefusalCause? = blame(rejection, in: root)
                    return guesses(at: site).map { [PayloadEdit(site: site, action: $0.action, cause: cause)] }
                },
            ]
        }
        // Failing that, what holds the value goes, so that the rest of the payload can still be tried.
        let removals = Stage { [self] in
            let cause: RefusalCause? = blame(rejection, in: root)
            return trail.dropFirst().reversed().map { [PayloadEdit(site: $0, action: .remove, cause: cause)] }
                + trail.reversed().flatMap(branches).map {
                    [PayloadEdit(site: $0.site, action: $0.action, cause: cause)]
                }
        }
        return stages + [removals]
    }

    private func unlocatedStages(in root: PayloadSite) -> [Stage] {
        var typical: [PayloadEdit] = []
        var singles: [PayloadEdit] = []
        var guessed: [PayloadEdit] = []
        return [
            Stage(isAtRejection: false, staysInContract: true) { [self] in
                typical = typicalEdits(in: root)
                return [typical]
            },
            Stage(isAtRejection: false, staysInContract: true) { [self] in
                DateHabits().forms.map { dateEdits(in: root, to: $0) }.filter { !$0.isEmpty }
                    .flatMap { [$0, $0 + typical] }
            },
            Stage(isAtRejection: false, staysInContract: true) { [self] in
                singles = root.subtree.flatMap(alternatives)
                return singles.map { [$0] }
            },
            Stage(isAtRejection: false) { typical.isEmpty ? [] : singles.map { [$0] + typical } },
            Stage(isAtRejection: false, staysInContract: true) { [self] in
                guessed = root.subtree.filter(\.value.children.isEmpty).flatMap(guesses)
                return guessed.map { [$0] + typical }
            },
            Stage(isAtRejection: false) { [self] in [optionalRemovals(in: root), typical + optionalRemovals(in: root)]
            },
            Stage(isAtRejection: false) {
                singles.indices.prefix(60).flatMap { first in
                    (singles[..<first] + guessed.prefix(40)).map { [singles[first], $0] + typical }
                }
            },
        ]
    }

    /// What a located rejection points at, where no change could say more.
    func blame(_ rejection: Rejection, in root: PayloadSite) -> RefusalCause? {
        guard rejection.isLocated, let site = root.trail(along: rejection.path).last else { return nil }
        if rejection.kind == .wrongKey, let key = site.steps.last?.key,
            let map = root.site(at: site.steps.dropLast())
        {
            return solver.cause(key: key, at: map)
        }
        guard case .missingKey(let key) = rejection.kind else {
            return solver.cause(at: site, isMistyped: rejection.kind == .wrongType)
        }
        if site.value[key] == nil, let cause = solver.cause(absent: key, from: site) { return cause }
        let names: [String] = solver.layout(of: site.value.merged.parts).names
        return solver.cause(
            undeclared: key, at: site, similar: Spelling.suggestion(for: key, among: names), objection: "requires it")
    }

    /// The edits that supply a missing key: the declared property that it stands for, else a branch that has it, else
    /// anything under that key.
    private func insertions(of key: String, into site: PayloadSite) -> [PayloadEdit] {
        let folded: [UInt8] = Spelling.fold(key)
        let names: [String] = solver.layout(of: site.value.merged.parts).names
        let declared: [String] = names.filter { site.value[$0] == nil && Spelling.fold($0) == folded }
        let others: [PayloadEdit] = branches(at: site).filter { edit in
            guard case .replace(let other) = edit.action, site.value[key] == nil else { return false }
            return solver.layout(of: other.merged.parts).names.contains { Spelling.fold($0) == folded }
        }
        let similar: String? = Spelling.suggestion(for: key, among: names)
        let cause: RefusalCause? =
            declared.contains(key)
            ? solver.cause(absent: key, from: site)
            : solver.cause(undeclared: key, at: site, similar: similar, objection: "requires it")
        let values: [SolvedValue] =
            [similar.flatMap { site.value[$0] }].compactMap { $0 } + Self.guesses.map(SolvedValue.init(guess:))
        return declared.compactMap { insertion(of: $0, into: site) } + (declared.isEmpty ? others : [])
            + values.map { PayloadEdit(site: site, action: .insert(key, $0), cause: cause) }
    }

    private func insertion(of name: String, into site: PayloadSite) -> PayloadEdit? {
        let requirements: Requirements = solver.requirements(
            for: .property(name), in: site.value.merged, site.value.requirements)
        return (accepted[requirements.schemas] ?? ordinary(requirements)).map {
            PayloadEdit(site: site, action: .insert(name, $0), cause: solver.cause(absent: name, from: site))
        }
    }

    private func ordinary(_ requirements: Requirements, branches: [Step] = [], goal: ValueGoal = .present)
        -> SolvedValue?
    {
        var requirements: Requirements = requirements
        requirements.detail = 2
        return solver.find(requirements, target: VariationTarget(steps: branches[...], goal: goal))
    }

    /// All the changes that make a payload more like the ones that a model is written against.
    private func typicalEdits(in scope: PayloadSite) -> [PayloadEdit] {
        scope.subtree.flatMap { site -> [PayloadEdit] in
            let value: SolvedValue = site.value
            guard !value.isObject else {
                let layout: ObjectLayout = solver.layout(of: value.merged.parts)
                let taken: Set<String> = layout.excluded.union(value.children.compactMap(\.step.key))
                return layout.names.filter { !taken.contains($0) }
                    .compactMap { insertion(of: $0, into: site) }
            }
            guard value.children.isEmpty, !value.requirements.schemas.isEmpty, let typical = moreTypical(than: site),
                typical.json != value.json
            else { return [] }
            return [replacement(at: site, with: typical)]
        }
    }

    /// The changes that give every date and time one form, since one strategy mostly reads them all.
    private func dateEdits(in scope: PayloadSite, to form: DateHabits) -> [PayloadEdit] {
        scope.subtree.compactMap { site in
            guard case .string(let text) = site.value.json,
                let other = form.spellings(of: text).first(where: {
                    $0 != text && solver.accepts(.string($0), site.value.merged.roots)
                })
            else { return nil }
            return replacement(at: site, with: site.value.holding(.string(other)))
        }
    }

    private func moreTypical(than site: PayloadSite) -> SolvedValue? {
        let value: SolvedValue = site.value
        if let known = accepted[value.requirements.schemas],
            value.json == .null || known.json.type == value.json.type
        {
            return known
        }
        if value.json == .null || value.json == [] { return ordinary(value.requirements) }
        var candidates: [JSON] = []
        if value.json.type.isSubset(of: .number), value.merged.listedValues == nil {
            let whole: [String] = NumberRange(value.merged.parts, isInteger: true).candidates(offset: 0, around: nil)
            candidates = whole.prefix(3).map(JSON.number)
        } else if value.merged.parts.contains(where: { $0.keywords.format == .dateTime }) {
            candidates = [.string(Format.dateTime.example)]
        }
        return candidates.lazy.compactMap {
            self.ordinary(value.requirements, branches: site.branches, goal: .value($0))
        }.first
    }

    private func replacement(at site: PayloadSite, with other: SolvedValue) -> PayloadEdit {
        let isMistyped: Bool = other.json.type.isDisjoint(with: site.value.json.type)
        return PayloadEdit(site: site, action: .replace(other), cause: solver.cause(at: site, isMistyped: isMistyped))
    }

    /// The other values that the contract allows in this place.
    private func alternatives(at site: PayloadSite) -> [PayloadEdit] {
        let value: SolvedValue = site.value
        guard !value.requirements.schemas.isEmpty else { return [] }
        // Null and emptiness would get past nearly any fault, and so would tell nothing.
        let goals: [ValueGoal] = solver.variations(of: value.merged.parts, in: value.merged, value.requirements).map(
            \.goal
        )
        .filter { $0 != .value(.null) && $0 != .count(0) && $0 != .type(value.json.type) }
        var seen: Set<JSON> = [value.json]
        let others: [SolvedValue] =
            (value.isObject ? [] : [moreTypical(than: site)].compactMap { $0 })
            + goals.prefix(300).compactMap { ordinary(value.requirements, branches: site.branches, goal: $0) }
        return others.filter { seen.insert($0.json).inserted }.map { replacement(at: site, with: $0) }
            + branches(at: site)
    }

    /// The edits that take another branch of a union, the innermost union first.
    private func branches(at site: PayloadSite) -> [PayloadEdit] {
        site.value.merged.chosen.enumerated().reversed().flatMap { index, choice -> [PayloadEdit] in
            let unions: [Union] = solver.mergedSchema(of: Requirements(schemas: [choice.owner])).unions
            let cause: RefusalCause? =
                site.value.json == .null
                ? solver.cause(at: site, isMistyped: false) : solver.cause(branch: index, at: site)
            return (unions.first { $0.branches.contains(choice.branch) }?.branches ?? []).filter { $0 != choice.branch }
                .compactMap { ordinary(site.value.requirements, branches: site.branches.prefix(index) + [.branch($0)]) }
                .filter { $0.json != .null }.map { PayloadEdit(site: site, action: .replace($0), cause: cause) }
        }
    }

    private func guesses(at site: PayloadSite) -> [PayloadEdit] {
        Self.guesses.filter { $0 != site.value.json }.map { replacement(at: site, with: SolvedValue(guess: $0)) }
    }

    /// Takes out every optional property, the innermost first.
    private func optionalRemovals(in scope: PayloadSite) -> [PayloadEdit] {
        scope.subtree.filter(\.value.isObject).flatMap { holder -> [PayloadEdit] in
            let required: Set<String> = solver.layout(of: holder.value.merged.parts).required
            return holder.children.filter { !required.contains($0.steps.last?.word ?? "") }.map {
                PayloadEdit(site: $0, action: .remove, cause: solver.cause(at: $0, isMistyped: false))
            }
        }
    }
}
