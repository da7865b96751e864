import StubwrightDocument
import StubwrightSchema

/// Holds a model to every payload of a body's covering set.
package final class DecodingCheck {
    /// Each path may have a model of its own, so a schema that recurs is worth going into more often than for stubs.
    private static let repeatsWhileBelow: Int = 3000

    package struct Report: Sendable {
        package var faults: [DecodingFault] = []
        /// What kept the check from being whole.
        package var findings: [Finding] = []
    }

    let sampler: Sampler
    let exempt: [String]
    let dates: DateHabits
    /// Takes a payload as it is, whatever `dates` says.
    let decode: (JSON) -> Rejection?
    private let observe: (JSON) -> [KeyUse]
    private let repairer: PayloadRepairer
    private(set) var known: [PayloadEdit] = []
    var evidence: [Evidence] = []
    private var deadEnds: [Rejection: Int] = [:]
    private var tried: Set<JSON> = []

    /// Runs the check. `decode` returns nil for a payload that it accepts. `observe` says which keys it asks for, if
    /// that can be seen. Both are called on the caller's thread.
    package static func run(
        _ sampler: Sampler, exempt: [String], limit: Int, dates: DateHabits, decode: (JSON) -> Rejection?,
        observe: (JSON) -> [KeyUse]
    ) throws(Finding) -> Report {
        try withoutActuallyEscaping(decode) { decode in
            withoutActuallyEscaping(observe) { observe in
                Result { () throws(Finding) -> Report in
                    try DecodingCheck(sampler, exempt, dates, decode, observe).run(limit: limit)
                }
            }
        }.get()
    }

    init(
        _ sampler: Sampler, _ exempt: [String], _ dates: DateHabits, _ decode: @escaping (JSON) -> Rejection?,
        _ observe: @escaping (JSON) -> [KeyUse]
    ) {
        self.sampler = sampler
        self.exempt = exempt
        self.dates = dates
        self.decode = decode
        self.observe = observe
        repairer = PayloadRepairer(solver: sampler.solver) { decode(sampler.respelled($0.json, by: dates)) }
    }

    /// What the model says to a payload, with its dates written as the server writes them.
    func rejection(of payload: SolvedValue) -> Rejection? { repairer.decode(payload) }

    private func run(limit: Int) throws(Finding) -> Report {
        var seesKeys = false
        for sample in try sampler.onDeepStack({ () throws(Finding) in [try sampler.fullest(), try sampler.smallest()] })
        {
            if let payload = examine(sample), !learn(from: payload).isEmpty { seesKeys = true }
        }
        var scope = VariationList.Scope(limit: limit, repeatsWhileBelow: Self.repeatsWhileBelow, exempt: exempt)
        scope.shownKeys = shownKeys
        scope.variesWords = false
        if seesKeys { scope.keysRead = keysRead }
        let list: VariationList = DeepStack.run { VariationList(sampler.root, solver: sampler.solver, scope: scope) }
        let samples: [SolvedValue?] = DeepStack.run { list.items.map { sampler.solvedValue(for: $0) } }
        for case (let item, let sample?) in zip(list.items, samples)
        where !tried.contains(sample.json) && !dates.rulesOut(item.variation) {
            guard let payload = examine(sample, allowedAt: item.variation.source) else { continue }
            if item.variation.goal == .present { learn(from: payload) }
        }
        let members: [SolvedValue?] = DeepStack.run {
            list.openSets.map { sampler.solvedValue(for: $0.item) }
        }
        for case (let set, let sample?) in zip(list.openSets, members) { probe(set, in: sample) }
        let mistakes: [[Evidence]] = mistakes()
        let cures: [DateHabits?] = mistakes.map(habits(ending:))
        return DeepStack.run {
            Report(faults: zip(mistakes, cures).map(fault), findings: omissions(in: list, limit: limit))
        }
    }

    /// The keys that the model asks for in the object at `steps`, or nil if that cannot be seen.
    ///
    /// What a model never asks for cannot trouble it, and most models ask for a small part of a large API's response.
    /// It is shown the object both full and bare, since it may fall back from one key to another.
    private func keysRead(at steps: [Step]) -> Set<[UInt8]>? {
        let path: [[UInt8]] = steps.filter { !$0.isBranch }.map { Spelling.fold($0.word) }
        var read: Set<[UInt8]> = []
        for goal in [ValueGoal.present, .bare] {
            let target = VariationTarget(steps: steps[...], goal: goal)
            guard let sample = DeepStack.run({ sampler.solver.find(sampler.root, target: target) }),
                let payload = examine(sample),
                let use = learn(from: payload).first(where: { $0.path.map(Spelling.fold) == path })
            else { return nil }
            read.formUnion(use.asked.map(Spelling.fold))
        }
        return read
    }

    /// The sample with the changes that make it decode, if there are any such.
    func examine(_ sample: SolvedValue, allowedAt source: Node? = nil) -> SolvedValue? {
        tried.insert(sample.json)
        let payload: SolvedValue = sample.applying(known)
        guard let rejection = rejection(of: payload) else { return payload }
        // Searching again for what could not be explained is slow, but an error that says nothing deserves it.
        guard deadEnds[rejection, default: 0] < (rejection.isLocated ? 1 : 4) else { return nil }
        let outcome: PayloadRepairer.Outcome = repairer.repair(payload, rejection: rejection, known: known)
        known += outcome.fixes.map(\.edit)
        evidence += outcome.fixes.compactMap { fix in
            fix.edit.cause.map {
                Evidence(cause: $0, payload: sample, error: fix.rejection.text, nextRejection: outcome.rejection)
            }
        }
        guard let last = outcome.rejection else { return outcome.payload }
        deadEnds[last, default: 0] += 1
        evidence.append(deadEnd(last, in: outcome.payload, from: sample, allowedAt: source))
        return nil
    }

    private func deadEnd(
        _ rejection: Rejection, in payload: SolvedValue, from sample: SolvedValue, allowedAt source: Node?
    )
        -> Evidence
    {
        let blamed: RefusalCause? = DeepStack.run { repairer.blame(rejection, in: PayloadSite(value: payload)) }
        let isExempt: Bool = blamed.map { exempt.contains(where: $0.path.isWithin) } ?? false
        var cause: RefusalCause =
            (isExempt ? nil : blamed)
            ?? RefusalCause(
                kind: .unexplained(rejection.text), schema: nil, path: ValuePath([]), claim: "may be as shown below",
                source: source?.keyLocation ?? sampler.location)
        let advice = "no change to the payload gets past this, so it may hide other mistakes"
        if cause.hints.isEmpty || cause.kind == .value {
            cause.hints.append(advice + "; pass `example:` a stub that decodes, to start from its values")
        }
        return Evidence(cause: cause, payload: sample, error: rejection.text)
    }

    /// Keeps the values that were accepted, and looks for an optional property that is asked for by a wrong key.
    @discardableResult
    func learn(from payload: SolvedValue) -> [KeyUse] {
        let root = PayloadSite(value: payload)
        var pending: [SolvedValue] = [payload]
        while let value = pending.popLast() {
            pending += value.children.map(\.value)
            guard value.json != .null, value.json != [], repairer.accepted[value.requirements.schemas] == nil else {
                continue
            }
            repairer.accepted[value.requirements.schemas] = value
        }
        let uses: [KeyUse] = observe(sampler.respelled(payload.json, by: dates))
        for use in uses {
            let asked: Set<String> = Set(use.asked)
            let absent: Set<String> = asked.subtracting(use.present)
            let unread: [String] = use.present.filter { !asked.contains($0) }
            for key in use.asked where !unread.isEmpty && absent.contains(key) {
                let trail: [PayloadSite] = root.trail(along: use.path)
                guard trail.count == use.path.count + 1,
                    let cause = misspelling(key, of: unread, at: trail[trail.count - 1])
                else { continue }
                evidence.append(Evidence(cause: cause, payload: payload, error: nil))
            }
        }
        return uses
    }

    /// The mistake of asking for `key` where one of the `unread` keys was meant. A key that is merely not in the
    /// contract is no mistake: one model often serves several operations.
    private func misspelling(_ key: String, of unread: [String], at site: PayloadSite) -> RefusalCause? {
        guard let near = Spelling.suggestion(for: key, among: unread),
            let meant = site.trail(along: [near]).dropFirst().first?.steps.last?.key
        else { return nil }
        let folded: [UInt8] = Spelling.fold(key)
        let declared: [String] = sampler.solver.validator.outline(of: site.value.requirements.schemas).propertyNames
        guard declared.contains(meant), !declared.contains(where: { $0 != meant && Spelling.fold($0) == folded }),
            Spelling.distance(key, near, limit: folded.count < 5 ? 0 : folded.count < 12 ? 1 : 2) != nil
        else { return nil }
        return sampler.solver.cause(
            undeclared: key, at: site, similar: meant, objection: "looks for it, and so never gets a value")
    }

    private func omissions(in list: VariationList, limit: Int) -> [Finding] {
        var findings: [Finding] = []
        if list.isCut {
            let message: String =
                "\(sampler.subject) has more than \(limit) variations, and the rest were not tried; "
                + "raise `limit:`, or exempt the parts that the model does not read"
            findings.append(Finding(.limit, message, at: sampler.location))
        }
        for gap in sampler.gaps(in: list) + [sampler.unfinishedGap].compactMap({ $0 }) {
            let exemption: String = gap.path.isRoot ? "" : ", or exempt \(gap.path.text.quoted)"
            let advice: String = "it was not tried; pass `example:` a stub that has it" + exemption
            findings.append(Finding(.noSample, "\(gap.message)\n  \(advice)", at: gap.location))
        }
        let outline: SchemaOutline = sampler.solver.validator.outline(of: sampler.root.schemas)
        for pattern in exempt
        where !list.usedExemptions.contains(pattern) && !evidence.contains(where: { $0.cause.path.isWithin(pattern) })
            && !ValuePath.leadsAnywhere(pattern, in: outline)
        {
            let near: String? = Spelling.nearest(
                to: pattern, among: list.items.map(\.path.text).filter { !$0.isEmpty })
            let hint: String = near.map { "; the nearest is \($0.quoted)" } ?? ""
            findings.append(
                Finding(.usage, "the exemption \(pattern.quoted) names nothing in \(sampler.subject)\(hint)", at: nil))
        }
        return findings
    }
}
