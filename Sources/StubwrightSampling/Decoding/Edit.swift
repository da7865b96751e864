import StubwrightDocument
import StubwrightSchema

/// A change to a payload that may get it past a model. One that does shows that what it took away is a cause.
struct Edit {
    enum Action {
        case replace(Specimen)
        case insert(String, Specimen)
        case remove
    }

    let site: Site
    let action: Action
    /// Nil where the value taken away is not the contract's, or the contract says nothing of it.
    var cause: Cause?

    /// Comparable with a rejection's.
    var place: [[UInt8]] {
        guard case .insert(let key, _) = action else { return site.steps.map { Spelling.fold($0.word) } }
        return (site.steps.map(\.word) + [key]).map(Spelling.fold)
    }

    /// Makes the change wherever a payload has the same thing in the same place, in any item of an array.
    func applied(to payload: Specimen) -> Specimen { apply(to: payload, along: site.steps[...]) ?? payload }

    private func apply(to value: Specimen, along steps: ArraySlice<Step>) -> Specimen? {
        guard let step = steps.first else { return matches(value) ? change(value) : value }
        var isChanged = false
        let children: [Specimen.Child] = value.children.compactMap { child in
            guard child.step.key == step.key else { return child }
            let changed: Specimen? = apply(to: child.value, along: steps.dropFirst())
            isChanged = isChanged || changed !== child.value
            return changed.map { Specimen.Child(step: child.step, value: $0) }
        }
        return isChanged ? value.having(children) : value
    }

    private func matches(_ value: Specimen) -> Bool {
        let model: Specimen = site.value
        guard value.order.schemas == model.order.schemas, value.json.type == model.json.type,
            value.shape.chosen.elementsEqual(model.shape.chosen, by: { $0.branch == $1.branch })
        else { return false }
        if case .insert(let key, _) = action { return value[key] == nil }
        if cause?.kind == .branch || cause?.kind == .type { return true }
        guard case .array(let items) = value.json else { return value.isObject || value.json == model.json }
        return items.count == model.children.count
    }

    private func change(_ value: Specimen) -> Specimen? {
        switch action {
        case .replace(let other): other
        case .insert(let key, let member): value.having(value.children + [.init(step: .property(key), value: member)])
        case .remove: nil
        }
    }
}

extension Specimen {
    /// A value that the contract has no part in.
    convenience init(guess json: JSON) { self.init(json, order: Order(schemas: []), shape: Shape()) }

    func having(_ children: [Child]) -> Specimen {
        let numbered: [Child] =
            isObject ? children : children.enumerated().map { Child(step: .item($0), value: $1.value) }
        return Specimen(isObject: isObject, children: numbered, order: order, shape: shape)
    }

    func applying(_ edits: some Sequence<Edit>) -> Specimen { edits.reduce(self) { $1.applied(to: $0) } }
}
