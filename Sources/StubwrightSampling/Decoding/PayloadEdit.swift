import StubwrightDocument
import StubwrightSchema

/// A change to a payload that may get it past a model. One that does shows that what it took away is a cause.
struct PayloadEdit {
    enum Action {
        case replace(SolvedValue)
        case insert(String, SolvedValue)
        case remove
    }

    let site: PayloadSite
    let action: Action
    /// Nil where the value taken away is not the contract's, or the contract says nothing of it.
    var cause: RefusalCause?

    /// The folded keys that lead to the change, to compare with a rejection's `place`.
    var place: [[UInt8]] {
        guard case .insert(let key, _) = action else { return site.steps.map { Spelling.fold($0.word) } }
        return (site.steps.map(\.word) + [key]).map(Spelling.fold)
    }

    /// Makes the change wherever a payload has the same thing in the same place, in any item of an array.
    func applied(to payload: SolvedValue) -> SolvedValue { apply(to: payload, along: site.steps[...]) ?? payload }

    private func apply(to value: SolvedValue, along steps: ArraySlice<Step>) -> SolvedValue? {
        guard let step = steps.first else { return matches(value) ? change(value) : value }
        var isChanged = false
        let children: [SolvedValue.Child] = value.children.compactMap { child in
            guard child.step.key == step.key else { return child }
            let changed: SolvedValue? = apply(to: child.value, along: steps.dropFirst())
            isChanged = isChanged || changed !== child.value
            return changed.map { SolvedValue.Child(step: child.step, value: $0) }
        }
        return isChanged ? value.having(children) : value
    }

    private func matches(_ value: SolvedValue) -> Bool {
        let original: SolvedValue = site.value
        guard value.requirements.schemas == original.requirements.schemas, value.json.type == original.json.type,
            value.merged.chosen.elementsEqual(original.merged.chosen, by: { $0.branch == $1.branch })
        else { return false }
        if case .insert(let key, _) = action { return value[key] == nil }
        if cause?.kind == .branch || cause?.kind == .type { return true }
        guard case .array(let items) = value.json else { return value.isObject || value.json == original.json }
        return items.count == original.children.count
    }

    private func change(_ value: SolvedValue) -> SolvedValue? {
        switch action {
        case .replace(let other): other
        case .insert(let key, let member): value.having(value.children + [.init(step: .property(key), value: member)])
        case .remove: nil
        }
    }
}

extension SolvedValue {
    /// A value that the contract has no part in.
    convenience init(guess json: JSON) {
        self.init(json, requirements: Requirements(schemas: []), merged: MergedSchema())
    }

    /// Another scalar in this value's place.
    func holding(_ other: JSON) -> SolvedValue { SolvedValue(other, requirements: requirements, merged: merged) }

    func having(_ children: [Child]) -> SolvedValue {
        let numbered: [Child] =
            isObject ? children : children.enumerated().map { Child(step: .item($0), value: $1.value) }
        return SolvedValue(isObject: isObject, children: numbered, requirements: requirements, merged: merged)
    }

    func applying(_ edits: some Sequence<PayloadEdit>) -> SolvedValue { edits.reduce(self) { $1.applied(to: $0) } }
}
