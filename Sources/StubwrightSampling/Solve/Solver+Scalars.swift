import StubwrightContract
import StubwrightDocument
import StubwrightSchema

/// Candidates for a value that is not built from parts. They need only be likely: the validator has the last word.
extension Solver {
    /// The only values that will do, where a target, a list, encryption or a string's content says which.
    func givenValues(_ merged: MergedSchema, _ requirements: Requirements, _ target: VariationTarget?) -> AnySequence<
        JSON
    >? {
        if case .value(let value)? = target?.ownGoal { return AnySequence([value]) }
        if let declaration = merged.parts.lazy.compactMap(\.encryptionNode).first {
            return AnySequence(ciphertexts(declaration, merged, requirements))
        }
        guard let listing = merged.parts.listingPart.flatMap(tables.listing(of:)) else {
            return contentTexts(merged, requirements).map { AnySequence($0) }
        }
        guard target == nil || target?.ownGoal?.takesListedValues == true else { return AnySequence([]) }
        if merged.listedCount == 0 { fail(.noType, merged) }
        let start: Int = offset(for: requirements) % max(1, listing.nonNull.count)
        let listed: [ArraySlice<Node>] = [listing.nonNull[start...], listing.nonNull[..<start], listing.nulls[...]]
        let groups: [AnySequence<JSON>] = [
            AnySequence(shown(merged, requirements)), AnySequence(listed.joined().lazy.map { JSON($0) }),
        ]
        return AnySequence(groups.joined())
    }

    func scalars(_ type: TypeSet, _ merged: MergedSchema, _ requirements: Requirements) -> AnySequence<JSON> {
        let shown: [JSON] = shown(merged, requirements).filter { type.contains($0.type) }
        let guess: LifelikeGuess? = guess(for: requirements)
        switch type {
        case .null: return AnySequence([.null])
        case .boolean:
            return AnySequence(
                shown + [true, false].rotated(by: guess?.isTrue == false ? 1 : offset(for: requirements)))
        case .string:
            let groups: [() -> [String]] = strings(merged, requirements, guess)
            return Self.chain([{ shown }] + groups.map { make in { make().map(JSON.string) } })
        default:
            let range = NumberRange(merged.parts, isInteger: type == .integer)
            let avoided = NumberRange(opposedParts(merged), isInteger: type == .integer)
            let offset: Int = offset(for: requirements)
            let usual: [String] = guess?.value(isInteger: type == .integer).map { range.near($0, towards: 1) } ?? []
            return Self.chain([
                { shown + (usual.prefix(1) + (guess != nil && offset == 0 ? range.modest : [])).map(JSON.number) },
                { range.candidates(offset: offset, around: avoided).map(JSON.number) },
            ])
        }
    }

    /// Guesses repeat, so only the first few of many distinct values get one.
    private func guess(for requirements: Requirements) -> LifelikeGuess? {
        guard isLifelike, requirements.variant < 3 else { return nil }
        let status: Int? = self.status.flatMap { $0 >= 400 || trail.count < 2 ? $0 : nil }
        return LifelikeGuess(requirements, number: offset(for: requirements), status: status)
    }

    func patternStyle(variant: Int) -> PatternStyle {
        variant > 0 ? .varied : isLifelike && seed == 0 ? .plain : .short
    }

    /// The values of several groups in a row. Later groups are made only if the earlier ones fail.
    private static func chain(_ groups: [() -> [JSON]]) -> AnySequence<JSON> {
        AnySequence(groups.lazy.flatMap { $0() })
    }

    private func opposedParts(_ merged: MergedSchema) -> [Schema] {
        (merged.negatives + merged.rivals).flatMap(\.conjuncts)
    }

    /// The contract's own examples, without those that are secret or look it: a sample is printed and committed.
    private func shown(_ merged: MergedSchema, _ requirements: Requirements) -> [JSON] {
        let tag: [JSON] = requirements.tag.map { [.string($0)] } ?? []
        guard requirements.variant == 0 else { return tag }
        return tag
            + requirements.examples(as: merged)
            .filter { $0.kind != .null && ($0.kind != .string || TokenShape.matches(in: $0.cursor.text).isEmpty) }
            .flatMap { example in
                // The line break that ends a YAML block is no part of what its author meant.
                [example.string.map { JSON.string($0.trimmed) }, JSON(example)].compactMap { $0 }
            }
    }

    private func strings(_ merged: MergedSchema, _ requirements: Requirements, _ guess: LifelikeGuess?)
        -> [() -> [String]]
    {
        let (least, most): (Int, Int) = merged.range(\.length)
        guard least <= min(most, Self.mostParts) else {
            fail(.count("Length", least, most), merged)
            return []
        }
        let words = PlausibleText(name: requirements.name, number: offset(for: requirements), length: least...most)
        let patterns: [Pattern] = merged.parts.compactMap(\.keywords.compiledPattern)
        var generator: SeededGenerator = generator(for: requirements)
        func matching(_ style: PatternStyle) -> () -> [String] {
            {
                patterns.compactMap {
                    $0.sample(length: min(max(least, 1), most)...most, style: style, using: &generator)
                }
            }
        }
        let sampled: () -> [String] = matching(patternStyle(variant: requirements.variant))
        let likely: () -> [String] = {
            guard let guess else { return sampled() }
            return guess.texts(
                beside: words, matches: sampled(), mayHaveFraction: patterns.contains { $0.source.utf8.contains(0x2E) })
        }
        let formatted: () -> [String] = { merged.node("format")?.string.map(words.inFormat) ?? [] }
        let edges: () -> [String] = { [self] in
            let lengths: [Int] = opposedParts(merged).map(\.keywords.length).flatMap { [$0.least - 1, $0.most &+ 1] }
            return (lengths + [least]).filter { (0...Self.mostParts).contains($0) }.map {
                String(repeating: "x", count: $0)
            }
                + ["A", "0", "-", "a b"]
        }
        return [formatted, likely, { words.byName }]
            + Array(repeating: matching(.varied), count: patterns.isEmpty ? 0 : 24) + [edges]
    }

    /// Values for an `x-encrypted` declaration: really encrypted where the cipher has the key, else filler of the right
    /// shape.
    private func ciphertexts(_ node: Node, _ merged: MergedSchema, _ requirements: Requirements) -> [JSON] {
        let declaration: EncryptedDeclaration
        do { declaration = try EncryptedDeclaration(node) } catch {
            fail(.unusable(error), merged)
            return []
        }
        let schemas: [Schema] = declaration.plaintext.map { [validator.schema(at: $0)] } ?? []
        var generator: SeededGenerator = generator(for: requirements)
        var found: [JSON] = []
        for detail in [2, 0] {
            let inner = Requirements(
                schemas: schemas, detail: detail, variant: requirements.variant, name: requirements.name)
            guard let plaintext = solve(inner, target: nil).map({ Array($0.json.plainText.utf8) }) else {
                continue
            }
            do {
                let sealed: String? = try cipher?.encrypt(plaintext, as: declaration, using: &generator)
                found.append(.string(sealed ?? declaration.filler(plaintextSize: plaintext.count, using: &generator)))
            } catch .unusableKey(let finding) {
                keyFailure = finding
            } catch .rejected(let reason) {
                fail(.notEncryptable(reason), merged)
            } catch {
                found.append(.string(declaration.filler(plaintextSize: plaintext.count, using: &generator)))
            }
        }
        return found
    }
}

extension Schema {
    var encryptionNode: Node? { keywords.encryption.map(node.document.node) }
}

extension JSON {
    /// A string without its quotes, and any other value as JSON.
    var plainText: String { if case .string(let text) = self { text } else { text() } }
}
