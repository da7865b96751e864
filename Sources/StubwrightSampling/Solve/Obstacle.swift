import StubwrightDocument
import StubwrightSchema

/// Why no value was found. Most are overcome by backtracking, so the words are made only when asked for.
struct Obstacle {
    enum Reason {
        case noType
        case endless
        case tooManyTries
        case tooLarge(values: Int)
        case unusable(Finding)
        /// The best candidate, which the validator refused.
        case refused(JSON)
        /// A schema that the value must fail, and could not be made to.
        case matches(Schema)
        /// What follows `min` and `max` in the keywords, and the counts that clash.
        case count(String, _ least: Int, _ most: Int)
        case requiredAndForbidden(String)
        case tooFewDistinct(Int)
        case notEncryptable(String)
    }

    let reason: Reason
    let steps: [Step]
    let merged: MergedSchema

    /// Whether the contract allows no value there, as opposed to one not being found.
    var isProhibition: Bool {
        switch reason {
        case .noType, .endless, .matches, .requiredAndForbidden: true
        case .count(_, let least, let most): least > most
        // `not: {}` is how `false` was written before there were boolean schemas.
        case .refused: merged.negatives.contains { $0.node.count == 0 && !$0.keywords.isNever }
        case .tooManyTries, .tooLarge, .unusable, .tooFewDistinct, .notEncryptable: false
        }
    }

    /// The error to report. `subject` names the body, and `body` is where the contract declares it.
    func finding(for subject: String, at body: Location, solver: Solver) -> Finding {
        if case .unusable(let defect) = reason { return defect }
        let (words, place): (String, Location?) = explanation(solver)
        let path = ValuePath(steps)
        return Finding(
            .noSample, "no sample was found for \(subject): \(path.isRoot ? "it" : path.text) \(words)",
            at: place ?? merged.parts.last?.node.keyLocation ?? body,
            notes: [Note("the body is declared here", at: body)])
    }

    /// What is wrong, as the words that follow a path, and the keyword to blame.
    func explanation(_ solver: Solver) -> (String, Location?) {
        switch reason {
        case .noType:
            let typed: [Schema] = merged.parts.filter { $0.keywords.types != .any }
            guard typed.count > 1, !merged.parts.contains(where: \.keywords.isNever) else {
                return ("is required, but its schema allows no value", nil)
            }
            let phrases: [String] = typed.map(\.keywords.types.phrase)
            return ("must be \(phrases.listed("and")) at once (\"type\")", typed.last?.node["type"]?.keyLocation)
        case .endless: return ("is required inside itself, without end", nil)
        case .tooManyTries: return ("has more choices than can be tried", nil)
        case .tooLarge(let values): return ("needs \(values) values, which is too many for a sample", nil)
        case .unusable(let defect): return ("has a broken schema: \(defect.message)", defect.location)
        case .refused(let value): return refusal(of: value, solver)
        case .matches(let opponent): return match(with: opponent)
        case .count(let noun, let least, let most):
            let place: Location? = (merged.node("min" + noun) ?? merged.node("max" + noun))?.keyLocation
            let unit: String = noun == "Length" ? "characters" : noun.lowercased()
            guard least > most else { return ("needs \(least) \(unit), which is too many for a sample", place) }
            return ("needs at least \(least) \(unit), but can have at most \(most)", place)
        case .requiredAndForbidden(let name):
            return ("must both have and lack \(name.quoted)", merged.node("required")?.keyLocation)
        case .tooFewDistinct(let count):
            return ("has only \(count.counted("value")) to be found, too few for \"uniqueItems\"", nil)
        case .notEncryptable(let reason):
            return ("\(reason) (\"x-encrypted\")", merged.node("x-encrypted")?.keyLocation)
        }
    }

    private func match(with opponent: Schema) -> (String, Location?) {
        let keyword: String =
            merged.rivals.contains(opponent) ? "another branch of \"oneOf\"" : "a schema that it must not"
        let isNot: Bool = opponent.node.key?.string == "not"
        return ("always matches \(isNot ? "the schema under \"not\"" : keyword)", opponent.node.keyLocation)
    }

    private func refusal(of value: JSON, _ solver: Solver) -> (String, Location?) {
        guard let node = try? value.document().root else { return ("is past the limits of a payload", nil) }
        let findings: [Finding] = merged.roots.flatMap {
            solver.validator.validate(node, against: $0.node, direction: solver.direction, subject: "it")
        }
        guard let error = findings.first(where: { $0.severity == .error }) else {
            let opponent: Schema? = (merged.negatives + merged.rivals).first { solver.accepts(node, $0, nil) }
            return opponent.map(match(with:)) ?? ("could not be given a value in its format", nil)
        }
        return (
            "has no value that meets all of its constraints; the best try breaks \(error.rule.rawValue.quoted): "
                + error.message,
            error.isFatal ? error.location : error.notes.lazy.compactMap(\.location).first
        )
    }
}
