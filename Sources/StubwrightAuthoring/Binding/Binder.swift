import StubwrightContract
import StubwrightDocument
import StubwrightSchema

/// Proposes the operation that a JSON file belongs to, from its name, its keys and whether it is valid.
package final class Binder {
    package struct Candidate: Sendable {
        package let contract: String
        package let operation: APIOperation
        package let part: BodyPart
    }

    package struct Proposal: Sendable {
        package let candidate: Candidate
        /// Why a person should look first. Nil where the evidence is clear.
        package let doubt: String?
    }

    private struct Option {
        let candidate: Candidate
        let schema: Node
        let validator: Validator
        /// The words of the operation's id, of its path, and of the schema's name.
        let names: [Set<String>]
    }

    private struct Rating {
        let option: Option
        let fit: BodyFit
        let likeness: Double
        var score: Double
        var isValid: Bool = false
    }

    /// How far the best must be ahead of any other to be bound without a doubt.
    private static let lead: Double = 0.1

    private var options: [Option] = []
    private let matcher: NameMatcher

    package init(contracts: [Contract]) {
        var vocabularies: [Set<String>] = []
        for contract in contracts {
            let validator = Validator(
                registry: contract.registry, options: ValidationOptions(assertsFormats: false))
            for operation in contract.operations {
                let path: String = operation.path.split(atEach: "/").filter { !$0.hasPrefix("{") }.joined(
                    separator: " ")
                let responses: [BodyPart] = ((try? contract.responses(of: operation)) ?? []).map { .response($0.key) }
                var vocabulary: Set<String> = []
                for part in responses + [.request] {
                    guard let schema = (try? contract.body(part, of: operation))?.content(for: .json)?.schema
                    else { continue }
                    let reference: String = (schema["$ref"] ?? schema["items"]?["$ref"])?.string ?? ""
                    let names: [Set<String>] = [
                        operation.operationID ?? "", path, reference.split(atEach: "/").last ?? "",
                    ]
                    .map { Set(NameMatcher.words(in: $0)).subtracting(["get", "post", "yaml", "yml"]) }
                    vocabulary.formUnion(names.joined())
                    let candidate = Candidate(contract: contract.name, operation: operation, part: part)
                    options.append(Option(candidate: candidate, schema: schema, validator: validator, names: names))
                }
                vocabularies.append(vocabulary)
            }
        }
        matcher = NameMatcher(operations: vocabularies)
    }

    /// Nil if nothing is like the file. `name` has no extension, and `folder` is the name of the file's own folder.
    package func proposal(for value: Node, name: String, folder: String) -> Proposal? {
        let hints = FileHints(name: name, folder: folder)
        let own: Set<String> = matcher.knownWords(in: name)
        let withFolder: Set<String> = own.union(matcher.knownWords(in: folder))
        var fits: [ObjectIdentifier: BodyFit] = [:]
        var ratings: [Rating] = options.compactMap { option in
            // Many operations refer to one schema, and its fit is worked out once.
            let target: Node? = option.schema.count == 1 ? option.schema["$ref"] : nil
            let outline: SchemaOutline = option.validator.outline(
                at: target.flatMap { try? option.validator.registry.target(of: $0) } ?? option.schema)
            let fit: BodyFit = fits[ObjectIdentifier(outline)] ?? BodyFit(value, outline)
            fits[ObjectIdentifier(outline)] = fit
            let likeness: Double = [own, withFolder].map { matcher.likeness(of: $0, to: option.names) }.max() ?? 0
            guard outline.types.admits(value.cursor), fit.share >= 0.4 || likeness >= 0.6 else { return nil }
            let bonus: Double = hints.bonus(for: option.candidate.part, method: option.candidate.operation.method)
            return Rating(
                option: option, fit: fit, likeness: likeness,
                score: fit.share + 0.15 * fit.coverage + 0.6 * likeness + bonus)
        }
        ratings = Array(ratings.sorted { $0.score > $1.score }.prefix(24))
        for (index, rating) in ratings.enumerated() where rating.fit.share >= 0.4 {
            let validator: Validator = rating.option.validator
            let direction: Direction = rating.option.candidate.part == .request ? .request : .response
            ratings[index].isValid = validator.accepts(value, under: rating.option.schema, direction: direction)
            // Only a little: a lax schema accepts what the right one, years newer than the file, does not.
            if ratings[index].isValid { ratings[index].score += 0.04 }
        }
        ratings.sort { $0.score > $1.score }
        guard let best = ratings.first else { return nil }
        var candidate: Candidate = best.option.candidate
        if let status = hints.status, case .response(let key) = candidate.part,
            key == .family(hundreds: status / 100) || (key == .fallback && status >= 400)
        {
            candidate = Candidate(
                contract: candidate.contract, operation: candidate.operation, part: .response(.exact(status)))
        }
        let keyWords: Set<String> = Set(value.members.prefix(200).map { Words.singular($0.name.lowercased()) })
        return Proposal(
            candidate: candidate,
            doubt: doubt(about: best, rivals: ratings.dropFirst(), hints: hints, words: withFolder, keyWords: keyWords))
    }

    private func doubt(
        about best: Rating, rivals: ArraySlice<Rating>, hints: FileHints, words: Set<String>, keyWords: Set<String>
    ) -> String? {
        let fit: BodyFit = best.fit
        guard fit.keys > 0 else { return "only its name speaks for this" }
        guard fit.share >= 0.6, fit.declaredKeys * 3 >= fit.keys * 2 else {
            return fit.declaredKeys < fit.keys
                ? "the contract declares only \(fit.declaredKeys) of its \(fit.keys.counted("key"))"
                : "many of its values do not fit"
        }
        let own: Candidate = best.option.candidate
        let close: [String] = rivals.filter { rival in
            // Two successful statuses of one operation with one schema come to the same check.
            let isTwin: Bool =
                rival.option.candidate.operation == own.operation && !hints.isFailure
                && rival.option.candidate.part != .request && own.part != .request
                && rival.option.schema.isSameValue(as: best.option.schema)
            // `page-of-items.json` may be named after its own key, which does not tell `/items` from its alias.
            let deciding: Set<String> = words.intersection(best.option.names.joined()).subtracting(
                rival.option.names.joined())
            let isAlias: Bool =
                rival.option.schema.isSameValue(as: best.option.schema) && !deciding.isEmpty
                && deciding.isSubset(of: keyWords)
            // Without a word in common, a good fit may be chance, so a rival has to be further behind.
            return !isTwin && (isAlias || rival.score > best.score - Self.lead * (best.likeness < 0.3 ? 2 : 1))
        }.map(\.option.candidate).map { other in
            other.operation == own.operation ? other.part.phrase(of: other.operation) : other.operation.title
        }
        var seen: Set<String> = []
        if !close.isEmpty {
            return "it could also be \(close.filter { seen.insert($0).inserted }.listed("or", most: 3))"
        }
        if hints.isSuspect, !best.isValid { return "if it is broken on purpose, add `invalid: true`" }
        return best.likeness < 0.3 && (fit.keys < 3 || fit.coverage < 0.5)
            ? "its name and its few keys say little" : nil
    }
}
