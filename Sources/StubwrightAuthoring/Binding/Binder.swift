import StubwrightContract
import StubwrightDocument
import StubwrightSchema

/// Proposes the operations that a JSON file belongs to, from its name, its keys and whether it is valid.
package final class Binder {
    package struct Candidate: Sendable {
        package let contract: String
        package let operation: APIOperation
        package internal(set) var part: BodyPart
    }

    package struct Proposal: Sendable {
        /// The likeliest first. They have one schema, so the verdict on the file is the same for each.
        package var candidates: [Candidate]
        /// Why a person should look first. Nil where the evidence is clear.
        package var doubt: String?
        /// Whether the file is an error's body, which many operations may share.
        package let isFailure: Bool
    }

    /// How far the best must be ahead of any other to be bound alone.
    private static let lead: Double = 0.1
    /// A body that is further behind the best is looked at closely only if it may have the same schema.
    private static let reach: Double = 0.45

    private let bodies: [KnownBody]
    private let index: BodyIndex
    private let responseSchemas: [APIOperation: [WrittenSchema]]
    /// Each part that some body is, with the methods that have it.
    private let methods: [BodyPart: Set<String>]
    let matcher: NameMatcher
    private let requestKinds: Set<String>

    package init(contracts: [Contract]) {
        let byOperation: [[KnownBody]] = contracts.flatMap { contract in
            let validator = Validator(registry: contract.registry, options: ValidationOptions(assertsFormats: false))
            return contract.operations.map { KnownBody.all(of: $0, in: contract, validator: validator) }
        }
        let matcher = NameMatcher(operations: byOperation.map { Set($0.flatMap(\.names).joined()) })
        self.matcher = matcher
        bodies = byOperation.joined().map { body in
            var stemmed: KnownBody = body
            stemmed.names = body.names.map { Set($0.map(matcher.stem)) }
            return stemmed
        }
        index = BodyIndex(bodies, matcher: matcher)
        responseSchemas = Dictionary(
            grouping: bodies.filter { $0.candidate.part != .request }, by: \.candidate.operation
        )
        .mapValues { $0.map(\.schema) }
        methods = Dictionary(grouping: bodies, by: \.candidate.part).mapValues {
            Set($0.map(\.candidate.operation.method))
        }
        requestKinds = Set(bodies.flatMap(\.requestKinds))
    }

    /// Nil if nothing is like the file. `name` has no extension, and `folder` is the name of the file's own folder.
    package func proposal(for value: Node, name: String, folder: String) -> Proposal? {
        let hints = FileHints(name: name, folder: folder, value: value, requestKinds: requestKinds)
        var rater = Rater(value, name: name, folder: folder, hints: hints, matcher: matcher)
        let ratings: [Rating] = rank(ratingsInReach(by: &rater), for: value)
        guard let best = ratings.first else { return nil }
        let keyWords: Set<String> = Set(
            value.members.prefix(200).map { matcher.stem(of: Words.singular($0.name.lowercased())) }
        ).filter { !FileHints.reads($0) }
        // Without a word in common, a good fit may be chance, so a rival has to be further behind.
        let floor: Double = best.score - Self.lead * (best.likeness < 0.3 ? 2 : 1)
        var chosen: [Rating] = [best]
        var seen: Set<APIOperation> = [best.body.candidate.operation]
        var rivals: [Rating] = []
        let role: FileHints.Role = hints.role(of: best.body.candidate.part)
        for other in ratings.dropFirst() {
            let deciding: Set<String> = best.words.subtracting(other.words)
            // A name that has only the words of both says less than keys that fit the other better.
            let fitsBetter: Bool = deciding.isEmpty && other.fit.isBetter(than: best.fit)
            let isClose: Bool = other.score > floor - (fitsBetter ? Self.lead : 0)
            // `page-of-items.json` may be named after its own key, which does not tell `/items` from its alias.
            guard isClose || (!deciding.isEmpty && deciding.isSubset(of: keyWords)) else { continue }
            let candidate: Candidate = other.body.candidate
            if other.body.schema.isSame(as: best.body.schema) {
                guard hints.role(of: candidate.part) == role,
                    hints.objection(to: candidate.part, names: other.body.names) == nil
                else { continue }
                if seen.insert(candidate.operation).inserted {
                    chosen.append(other)
                } else if isClose, role == .failure, candidate.operation == best.body.candidate.operation,
                    !hints.suggests(best.body.candidate.part), candidate.part != .response(.fallback)
                {
                    // The verdict is the same, but the stub would answer with a status that was picked by chance.
                    rivals.append(other)
                }
            } else if isClose, !other.form.isSame(as: best.form) {
                rivals.append(other)
            }
        }
        if role == .success { rivals.removeAll { isEcho($0, of: best, hints: hints) } }
        rivals += namesakes(of: best, among: Set(rater.readings.joined())).compactMap { rater.rating(of: $0) }.filter {
            other in
            hints.role(of: other.body.candidate.part) == role
                && chosen.allSatisfy { isNamedBetter(other, than: $0, hints: hints) }
                && !other.body.schema.isSame(as: best.body.schema) && !other.form.isSame(as: best.form)
        }.sorted { $0.score > $1.score }
        let candidates: [Candidate] = chosen.map { rating in
            var candidate: Candidate = rating.body.candidate
            candidate.part = hints.narrowing(candidate.part)
            return candidate
        }
        let doubt: String? =
            doubt(
                about: best, rivals: rivals.map(\.body.candidate),
                foreign: foreignWords(in: name, of: value, to: chosen), hints: hints)
            ?? (role == .failure ? doubt(aboutStatusOf: chosen, name: name, hints: hints) : nil)
        return Proposal(candidates: candidates, doubt: doubt, isFailure: role == .failure)
    }

    /// Whether `other` is only the request that `best` answers. A response repeats most of its request, and a file is
    /// taken for a response unless its name or its keys say otherwise.
    private func isEcho(_ other: Rating, of best: Rating, hints: FileHints) -> Bool {
        guard other.body.candidate.part == .request, hints.isRequest != true,
            other.fit.strayKeys >= best.fit.strayKeys,
            other.fit.missingKeys >= best.fit.missingKeys || best.fit.outer.coverage >= 0.5
        else { return false }
        return responseSchemas[other.body.candidate.operation, default: []].contains { $0.isSame(as: best.body.schema) }
    }

    /// Whether the file's name points to `other`, by a further word or by its verb. A stale fixture may well fit a
    /// neighbour's schema better than its own, so keys alone do not overrule that.
    private func isNamedBetter(_ other: Rating, than rating: Rating, hints: FileHints) -> Bool {
        let own: Set<String> = rating.words.filter { !FileHints.reads($0) }
        let others: Set<String> = other.words.filter { !FileHints.reads($0) }
        guard !others.isEmpty, others.isSuperset(of: own) else { return false }
        let gain: Double =
            hints.bonus(forMethod: other.body.candidate.operation.method)
            - hints.bonus(forMethod: rating.body.candidate.operation.method)
        if others == own { return gain > 0.1 && other.likeness > rating.likeness - Self.lead }
        return gain > -0.1 && other.likeness > rating.likeness && other.fit.share >= max(0.4, rating.fit.share - 0.3)
    }

    /// In order, the bodies that may be named better than this one: they have all its words, and some word of the file's.
    private func namesakes(of rating: Rating, among words: Set<String>) -> [KnownBody] {
        func holders(of words: Set<String>) -> [[Int]] {
            words.filter { !FileHints.reads($0) }.map(index.bodies(named:))
        }
        let rarest: [Int]? = holders(of: rating.words).min { $0.count < $1.count }
        return (rarest ?? Set(holders(of: words).joined()).sorted()).map { bodies[$0] }
    }

    /// In order, each body that can be a contender, and some that cannot.
    private func ratingsInReach(by rater: inout Rater) -> [Rating] {
        let hints: FileHints = rater.hints
        let mostBonus: Double =
            methods.flatMap { part, all in all.map { hints.bonus(for: part, method: $0) } }.max() ?? 0
        var seen: Set<Int> = []
        var rated: [(position: Int, rating: Rating)] = []
        var top: (score: Double, fit: Double) = (-.infinity, 0)
        for round in index.rounds(for: rater.value, readings: rater.readings) {
            let fit: Double = round.mostShare + BodyFit.coverageBonus
            let score: Double = Rating.score(fit: fit, likeness: round.mostLikeness, bonus: mostBonus)
            guard Rating.counts(share: round.mostShare, likeness: round.mostLikeness),
                fit >= top.fit || score > top.score - Self.reach
            else { break }
            for position in round.bodies where seen.insert(position).inserted {
                guard let new = rater.rating(of: bodies[position]) else { continue }
                rated.append((position, new))
                if new.score > top.score { top = (new.score, new.fit.score) }
                if new.score == top.score { top.fit = min(top.fit, new.fit.score) }
            }
        }
        return rated.sorted { $0.position < $1.position }.map(\.rating)
    }

    /// The contenders, best first. Schemas of one API overlap so much that a share hides the few keys and words that
    /// tell them apart, so those are counted.
    private func rank(_ ratings: [Rating], for value: Node) -> [Rating] {
        guard let top = ratings.max(by: { $0.score < $1.score }) else { return [] }
        let near: [Rating] = ratings.filter { $0.score > top.score - Self.reach }
        var contenders: [Rating] = ratings.filter { $0.score > top.score - Self.reach || $0.fit.score == top.fit.score }
        let mostWords: Int = near.map(\.words.count).max() ?? 0
        let leastMisfit: Double = near.map(\.fit.misfit).min() ?? 0
        let fewestMissing: Int = near.map(\.fit.missingKeys).min() ?? 0
        func cost(_ count: Double) -> Double { max(0, count) / (max(0, count) + 2) }
        var verdicts: [Direction: [Node: Bool]] = [:]
        for (index, rating) in contenders.enumerated() {
            let direction: Direction = rating.body.candidate.part == .request ? .request : .response
            let schema: Node = rating.body.schema.node
            let isValid: Bool =
                verdicts[direction]?[schema]
                ?? rating.body.validator.accepts(value, under: schema, direction: direction)
            verdicts[direction, default: [:]][schema] = isValid
            contenders[index].isValid = isValid
            // Only a little: a lax schema accepts what the right one, years newer than the file, does not.
            if isValid, rating.fit.share >= 0.4 { contenders[index].score += 0.04 }
            contenders[index].score -=
                0.2 * cost(rating.fit.misfit - leastMisfit) + 0.1 * cost(Double(rating.fit.missingKeys - fewestMissing))
            contenders[index].score -= 0.2 * cost(Double(mostWords - rating.words.count))
        }
        return contenders.sorted { $0.score > $1.score }
    }
}
