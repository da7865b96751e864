import StubwrightContract
import StubwrightDocument

/// Why the best body may still be the wrong one.
extension Binder {
    func doubt(about best: Rating, rivals: [Candidate], foreign: [String], hints: FileHints) -> String? {
        let fit: BodyFit = best.fit
        if let objection = hints.objection(to: best.body.candidate.part, names: best.body.names) { return objection }
        guard fit.outer.count > 0 else {
            // An empty list, or one of strings, has no keys to offer.
            let isList: Bool = best.body.forms.allSatisfy { $0.outline.types == .array }
            return isList && best.isValid && best.likeness >= 0.85 && rivals.isEmpty
                ? nil : "only its name speaks for this"
        }
        if let shortfall = shortfall(of: best, foreign: foreign) { return shortfall }
        guard rivals.isEmpty else {
            let names: [String] = rivals.map { other in
                other.operation == best.body.candidate.operation
                    ? other.part.phrase(of: other.operation) : other.operation.title
            }
            return "it could also be \(names.uniqued.listed("or", most: 3))"
        }
        if hints.isSuspect, !best.isValid { return "if it is broken on purpose, add `invalid: true`" }
        return best.likeness < 0.3 && fit.agreeingKeys < 6 && (fit.outer.count < 3 || fit.outer.coverage < 0.5)
            ? "its name and its few keys say little" : nil
    }

    /// An error's body fits any error, so its status needs other evidence. `error.json` may be an operation's only
    /// error, but `error-in-use.json` is a particular one, and only 400 and 422 stand for a refusal of any kind.
    func doubt(aboutStatusOf chosen: [Rating], name: String, hints: FileHints) -> String? {
        let part: BodyPart = chosen[0].body.candidate.part
        guard case .response(.exact(let status)) = part, !hints.suggests(part), ![400, 422].contains(status) else {
            return nil
        }
        let known: Set<String> = Set(chosen.flatMap(\.body.names).joined())
        let isParticular: Bool = !matcher.words(in: name, beyond: known).allSatisfy(FileHints.reads)
        return isParticular ? "nothing says that its status is \(status)" : nil
    }

    /// The words of the name that are not in the bodies' names, their keys or the file's text. They may only tell one
    /// fixture from the next, or they may name an endpoint that the contract lacks.
    func foreignWords(in name: String, of value: Node, to chosen: [Rating]) -> [String] {
        let members: [Node] = value.members.prefix(200).map(\.value)
        let texts: [String] = (members + members.flatMap { $0.members.prefix(50).map(\.value) }).compactMap(\.string)
        let said: [String] =
            chosen[0].body.forms.flatMap(\.outline.propertyNames) + texts.filter { $0.utf8.count <= 100 }
        let known: Set<String> = Set(chosen.flatMap(\.body.names).joined()).union(said.flatMap(NameMatcher.words))
        return matcher.words(in: name, beyond: known).filter { !FileHints.reads($0) }
    }

    /// What keeps the file's keys from bearing out the body. More is asked of them if its name has `foreign` words.
    private func shortfall(of best: Rating, foreign: [String]) -> String? {
        let fit: BodyFit = best.fit
        func declared(_ keys: BodyFit.Keys, _ place: String) -> String {
            "the contract declares only \(keys.declared) of \(place)"
        }
        let outer: String = declared(fit.outer, "its \(fit.outer.count.counted("key"))")
        // A server often sends more than its contract says, which is no matter if all else agrees.
        let isBorneOut: Bool =
            best.likeness >= 0.5 && fit.agreeingKeys >= 4
            && (fit.outer.coverage >= 0.8 || fit.agreeingKeys >= fit.strayKeys * 2)
        guard (fit.share >= 0.6 && fit.outer.share >= 2 / 3) || isBorneOut else {
            return fit.outer.share < 1 ? outer : "many of its values do not fit"
        }
        var levels: [(keys: BodyFit.Keys, complaint: String)] = [(fit.outer, outer)]
        if let keys = fit.wrapped {
            let inner: String = declared(keys, "the \(keys.count.counted("key")) of what it wraps")
            let isNamed: Bool = best.likeness >= 0.6 && foreign.isEmpty
            guard keys.share >= (isNamed ? 1 / 3 : 2 / 3) else { return inner }
            levels.append((keys, inner))
        }
        guard let word = foreign.first?.quoted else { return nil }
        if fit.agreeingKeys < 3, fit.outer.coverage < 0.5 {
            return "it has few keys, and nothing explains \(word) in its name"
        }
        return levels.first { keys, _ in
            keys.share < 0.9 && (keys.coverage < 0.5 || (keys.share < 0.8 && keys.coverage < 0.8))
        }.map { "\($0.complaint), and nothing explains \(word) in its name" }
    }
}
