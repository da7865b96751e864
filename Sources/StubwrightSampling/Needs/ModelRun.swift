import StubwrightDocument

/// A payload that a model has decoded, and one place in it at which other values are tried.
struct ModelRun {
    /// Decodes a payload under watch. Nil where the model refuses it.
    let decode: (SolvedValue) -> ModelTrace?
    let payload: SolvedValue
    let root: ModelTrace
    var steps: [Step] = []
    /// The same steps, as the model spells them.
    var path: [String] = []

    /// Nil for a key that is absent.
    var value: SolvedValue? {
        steps.reduce(Optional(payload)) { value, step in value?.children.first { $0.step.word == step.word }?.value }
    }

    /// Nil where the model did not read the value.
    var trace: ModelTrace? { root.descendant(at: path) }

    func entering(_ step: Step, spelled word: String) -> ModelRun {
        ModelRun(decode: decode, payload: payload, root: root, steps: steps + [step], path: path + [word])
    }

    /// The run at the object or array that holds this place.
    var parent: ModelRun {
        ModelRun(decode: decode, payload: payload, root: root, steps: steps.dropLast(), path: path.dropLast())
    }

    /// The payload with another value at this place, or with none.
    func payload(with value: SolvedValue?) -> SolvedValue {
        Self.replacing(steps[...], in: payload, with: value) ?? payload
    }

    /// The run of another payload, at the same place. Nil where the model refuses it.
    func running(_ other: SolvedValue) -> ModelRun? {
        decode(other).map { ModelRun(decode: decode, payload: other, root: $0, steps: steps, path: path) }
    }

    func trying(_ value: SolvedValue?) -> ModelRun? { running(payload(with: value)) }

    /// As `trying`, if the change costs the model no more than this one value. A model that swallows an error, and
    /// drops the enclosing item with it, has decoded the payload and is broken all the same.
    func tolerating(_ value: JSON?) -> ModelRun? {
        guard let run = trying(value.map { SolvedValue(guess: $0) }),
            root.loss(in: run.root) <= max(1, trace?.leaves.count ?? 0)
        else { return nil }
        let failsFurtherOut: Bool = path.indices.contains { depth in
            run.root.descendant(at: path[..<depth])?.failures ?? 0 > root.descendant(at: path[..<depth])?.failures ?? 0
        }
        return failsFurtherOut ? nil : run
    }

    private static func replacing(_ steps: ArraySlice<Step>, in container: SolvedValue?, with value: SolvedValue?)
        -> SolvedValue?
    {
        guard let step = steps.first else { return value }
        guard let container else { return nil }
        var children: [SolvedValue.Child] = container.children
        let index: Int = children.firstIndex { $0.step.word == step.word } ?? children.count
        let old: SolvedValue.Child? = index < children.count ? children.remove(at: index) : nil
        if let new = replacing(steps.dropFirst(), in: old?.value, with: value) {
            children.insert(SolvedValue.Child(step: old?.step ?? step, value: new), at: index)
        }
        return container.having(children)
    }
}
