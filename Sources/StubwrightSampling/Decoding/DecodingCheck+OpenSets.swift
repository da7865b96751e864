import StubwrightContract
import StubwrightDocument
import StubwrightSchema

/// Finding a model that knows only some values of an open set, though it decodes the one that the samples have.
///
/// A model may rely on the form that a format or an example shows, as `UUID` and `Date` do. Such a model takes a whole
/// group of the value's neighbours, which no `enum` does.
extension DecodingCheck {
    /// How many values are taken from the contract, and how many neighbours show a form.
    private static let variants: Int = 48
    private static let neighbourhood: ClosedRange<Int> = 5...8

    /// One value of a payload that decodes, and the change that puts another in the set's place.
    private struct Experiment {
        let sample: SolvedValue
        /// The sample with the changes that make it decode.
        let payload: SolvedValue
        let site: PayloadSite
        let change: (JSON) -> PayloadEdit.Action

        func applying(_ value: JSON, to whole: SolvedValue) -> SolvedValue {
            PayloadEdit(site: site, action: change(value)).applied(to: whole)
        }
    }

    /// The keys that the samples give the map at `steps`, which an example may have chosen.
    func shownKeys(at steps: [Step]) -> [String] {
        let target = VariationTarget(steps: steps[...], goal: .present)
        let sample: SolvedValue? = sampler.solver.find(sampler.root, target: target)
        return sample.flatMap { PayloadSite(value: $0).site(at: steps) }?.value.entries.compactMap(\.step.key) ?? []
    }

    /// `sample` has a value of the set.
    func probe(_ set: OpenSet, in sample: SolvedValue) {
        guard let shown = PayloadSite(value: sample).site(at: set.steps)?.value, shown.requirements.tag == nil,
            shown.merged.openSets.contains(set.kind), set.kind != .keys || !shown.entries.isEmpty,
            let payload = examine(sample), let site = PayloadSite(value: payload).site(at: set.steps)
        else { return }
        if set.kind == .keys {
            probeKeys(at: site, of: payload, from: sample)
        } else if site.value.json == shown.json {
            probeValues(at: site, of: payload, from: sample)
        }
    }

    private func probeValues(at site: PayloadSite, of payload: SolvedValue, from sample: SolvedValue) {
        let experiment = Experiment(sample: sample, payload: payload, site: site) { .replace(site.value.holding($0)) }
        let refused: JSON?
        if case .string(let text) = site.value.json {
            refused = refusedText(unlike: text, in: experiment) { [sampler] in
                (1...Self.variants).compactMap { variant in
                    var requirements: Requirements = site.value.requirements
                    requirements.variant = variant
                    let target = VariationTarget(steps: site.branches[...], goal: .type(.string))
                    return sampler.solver.find(requirements, target: target)?.json
                }
            }
        } else {
            let range = NumberRange(site.value.merged.parts, isInteger: true)
            let numbers: [String] = (0..<Self.variants).compactMap { range.candidates(offset: $0, around: nil).first }
            refused = firstRefused(of: numbers.map(JSON.number), in: experiment)
        }
        guard let refused else { return }
        let changed = PayloadSite(steps: site.steps, route: site.route, value: site.value.holding(refused))
        record(sampler.solver.cause(at: changed, isMistyped: false), shownBy: refused, in: experiment)
    }

    /// An entry is added and none is renamed, since a model may read a map of no fixed keys as a struct.
    private func probeKeys(at site: PayloadSite, of payload: SolvedValue, from sample: SolvedValue) {
        guard let entry = site.value.entries.last else { return }
        let experiment = Experiment(sample: sample, payload: payload, site: site) { .insert($0.plainText, entry.value) }
        let refused: JSON? = refusedText(unlike: entry.step.word, in: experiment) { [sampler] in
            sampler.solver.mapKeys(of: site.value.merged, count: Self.variants).map(JSON.string)
        }
        guard let refused else { return }
        record(sampler.solver.cause(key: refused.plainText, at: site), shownBy: refused, in: experiment)
    }

    /// A text that the contract allows and the model refuses, unless the model only wants the form of `text`.
    private func refusedText(unlike text: String, in experiment: Experiment, others: () -> [JSON]) -> JSON? {
        let newWord: JSON = .string(OpenSet.newWord)
        guard rejection(of: newWord, in: experiment) != nil else { return nil }
        guard experiment.site.value.merged.listedValues == nil else { return newWord }
        var neighbours: [JSON] = []
        for group in OpenSet.neighbours(of: text) {
            var allowed: [JSON] = []
            for other in group.map(JSON.string)
            where allowed.count < Self.neighbourhood.upperBound && isAllowed(other, in: experiment) {
                allowed.append(other)
            }
            let isForm: Bool =
                Self.neighbourhood.contains(allowed.count)
                && allowed.allSatisfy { rejection(of: $0, in: experiment) == nil }
            if isForm { return nil }
            neighbours += allowed
        }
        // A neighbour of a secret would give most of it away.
        let isSecret: Bool = SecretPolicy().isSecret(name: experiment.site.value.requirements.name, value: text)
        return firstRefused(of: [newWord] + DeepStack.run(others) + (isSecret ? [] : neighbours), in: experiment)
    }

    private func firstRefused(of values: [JSON], in experiment: Experiment) -> JSON? {
        values.uniqued.first { rejection(of: $0, in: experiment) != nil && isAllowed($0, in: experiment) }
    }

    private func rejection(of value: JSON, in experiment: Experiment) -> Rejection? {
        rejection(of: experiment.applying(value, to: experiment.payload))
    }

    private func isAllowed(_ value: JSON, in experiment: Experiment) -> Bool {
        // The validator only warns of some faults of format, such as a relative link for a `uri`.
        let formats: [Format] = experiment.site.value.merged.parts.compactMap(\.keywords.format)
        return formats.allSatisfy { value.plainText.withUTF8Bytes($0.accepts) }
            && sampler.solver.accepts(experiment.applying(value, to: experiment.sample).json, sampler.root.schemas)
    }

    private func record(_ cause: RefusalCause?, shownBy value: JSON, in experiment: Experiment) {
        guard let cause, !evidence.contains(where: { $0.cause.group == cause.group && $0.cause.path == cause.path })
        else { return }
        evidence.append(
            Evidence(
                cause: cause, payload: experiment.applying(value, to: experiment.sample),
                error: rejection(of: value, in: experiment)?.text))
    }
}

extension SolvedValue {
    /// The members that no property declares.
    fileprivate var entries: [Child] { children.filter { if case .entry = $0.step { true } else { false } } }
}
