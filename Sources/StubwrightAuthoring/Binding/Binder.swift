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

    private struct Rating {
        let body: KnownBody
        /// The form of the body that the file fits best.
        let form: WrittenSchema
        let fit: BodyFit
        let likeness: Double
        /// The words of the file's name and folder that the body's names have too.
        let words: Set<String>
        var score: Double
        var isValid: Bool = false
    }

    /// How far the best must be ahead of any other to be bound alone.
    private static let lead: Double = 0.1
    /// A body that is further behind the best is looked at closely only if it may have the same schema.
    private static let reach: Double = 0.45

    private let bodies: [KnownBody]
    private let matcher: NameMatcher
    private let requestKinds: Set<String>

    package init(contracts: [Contract]) {
        let byOperation: [[KnownBody]] = contracts.flatMap { contract in
            let validator = Validator(registry: contract.registry, options: ValidationOptions(assertsFormats: false))
            return contract.operations.map { KnownBody.all(of: $0, in: contract, validator: validator) }
        }
        bodies = Array(byOperation.joined())
        requestKinds = Set(bodies.flatMap(\.requestKinds))
        matcher = NameMatcher(operations: byOperation.map { Set($0.flatMap(\.names).joined()) })
    }

    /// Nil if nothing is like the file. `name` has no extension, and `folder` is the name of the file's own folder.
    package func proposal(for value: Node, name: String, folder: String) -> Proposal? {
        let hints = FileHints(name: name, folder: folder, requestKinds: requestKinds)
        let own: Set<String> = matcher.knownWords(in: name)
        let withFolder: Set<String> = own.union(matcher.knownWords(in: folder))
        let ratings: [Rating] = rank(rate(value, own: own, withFolder: withFolder, hints: hints), for: value)
        guard let best = ratings.first else { return nil }
        let keyWords: Set<String> = Set(value.members.prefix(200).map { Words.singular($0.name.lowercased()) })
        // Without a word in common, a good fit may be chance, so a rival has to be further behind.
        let floor: Double = best.score - Self.lead * (best.likeness < 0.3 ? 2 : 1)
        var candidates: [Candidate] = [best.body.candidate]
        var seen: Set<APIOperation> = [best.body.candidate.operation]
        var rivals: [Candidate] = []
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
                guard hints.role(of: candidate.part) == role, seen.insert(candidate.operation).inserted else {
                    continue
                }
                candidates.append(candidate)
            } else if isClose, !other.form.isSame(as: best.form) {
                rivals.append(candidate)
            }
        }
        for index in candidates.indices { candidates[index].part = hints.narrowing(candidates[index].part) }
        return Proposal(
            candidates: candidates, doubt: doubt(about: best, rivals: rivals, hints: hints), isFailure: role == .failure
        )
    }

    /// Each body that the file's keys or the words of its name speak for.
    private func rate(_ value: Node, own: Set<String>, withFolder: Set<String>, hints: FileHints) -> [Rating] {
        // Many operations refer to one schema, and its fit is worked out once.
        var fits: [ObjectIdentifier: BodyFit] = [:]
        return bodies.compactMap { body in
            let forms: [(schema: WrittenSchema, fit: BodyFit)] = body.forms.compactMap { form in
                guard form.outline.types.admits(value.cursor) else { return nil }
                let fit: BodyFit = fits[ObjectIdentifier(form.outline)] ?? BodyFit(value, form.outline)
                fits[ObjectIdentifier(form.outline)] = fit
                return (form.schema, fit)
            }
            guard let (form, fit) = forms.max(by: { $0.fit.score < $1.fit.score }) else { return nil }
            let likeness: Double = Set([own, withFolder]).map { matcher.likeness(of: $0, to: body.names) }.max() ?? 0
            guard fit.share >= 0.4 || likeness >= 0.6 else { return nil }
            let bonus: Double = hints.bonus(for: body.candidate.part, method: body.candidate.operation.method)
            return Rating(
                body: body, form: form, fit: fit, likeness: likeness,
                words: withFolder.intersection(body.names.joined()), score: fit.score + 0.6 * likeness + bonus)
        }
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

    private func doubt(about best: Rating, rivals: [Candidate], hints: FileHints) -> String? {
        let fit: BodyFit = best.fit
        guard fit.keys > 0 else {
            // An empty list, or one of strings, has no keys to offer.
            let isList: Bool = best.body.forms.allSatisfy { $0.outline.types == .array }
            return isList && best.isValid && best.likeness >= 0.85 && rivals.isEmpty
                ? nil : "only its name speaks for this"
        }
        let isMostlyDeclared: Bool = fit.share >= 0.6 && fit.declaredKeys * 3 >= fit.keys * 2
        // A server often sends more than its contract says, which is no matter if all else agrees.
        let isBorneOut: Bool =
            best.likeness >= 0.5 && fit.agreeingKeys >= 4
            && (fit.coverage >= 0.8 || fit.agreeingKeys >= fit.strayKeys * 2)
        guard isMostlyDeclared || isBorneOut else {
            return fit.declaredKeys < fit.keys
                ? "the contract declares only \(fit.declaredKeys) of its \(fit.keys.counted("key"))"
                : "many of its values do not fit"
        }
        guard rivals.isEmpty else {
            var seen: Set<String> = []
            let names: [String] = rivals.map { other in
                other.operation == best.body.candidate.operation
                    ? other.part.phrase(of: other.operation) : other.operation.title
            }
            return "it could also be \(names.filter { seen.insert($0).inserted }.listed("or", most: 3))"
        }
        if hints.isSuspect, !best.isValid { return "if it is broken on purpose, add `invalid: true`" }
        return best.likeness < 0.3 && fit.agreeingKeys < 6 && (fit.keys < 3 || fit.coverage < 0.5)
            ? "its name and its few keys say little" : nil
    }
}
