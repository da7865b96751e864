import StubwrightContract
import StubwrightDocument
import StubwrightSchema

/// Candidates for a value that is not built from parts. They need only be likely: the validator has the last word.
extension Solver {
    /// The only values that will do, where an aim, a list or encryption says which.
    func givenValues(_ shape: Shape, _ order: Order, _ aim: Aim?) -> [JSON]? {
        if case .value(let value)? = aim?.ownWish { return [value] }
        if let declaration = shape.parts.lazy.compactMap(\.encryptionNode).first {
            return ciphertexts(declaration, shape, order)
        }
        guard let listed = shape.listedValues else { return nil }
        guard aim == nil || aim?.ownWish == .present || aim?.ownWish == .type(.string) else { return [] }
        let solid: [Node] = listed.filter { $0.kind != .null }.rotated(by: offset(for: order))
        if listed.isEmpty { fail(.noType, shape) }
        return shown(shape, order) + (solid + listed.filter { $0.kind == .null }).map { JSON($0) }
    }

    func scalars(_ type: TypeSet, _ shape: Shape, _ order: Order) -> AnySequence<JSON> {
        let shown: [JSON] = shown(shape, order).filter { type.contains($0.type) }
        switch type {
        case .null: return AnySequence([.null])
        case .boolean: return AnySequence(shown + [true, false].rotated(by: offset(for: order)))
        case .string: return Self.chain([{ shown }] + strings(shape, order).map { make in { make().map(JSON.string) } })
        default:
            let range = NumberRange(shape.parts, isInteger: type == .integer)
            let avoided = NumberRange(opposedParts(shape), isInteger: type == .integer)
            let offset: Int = offset(for: order)
            return Self.chain([{ shown }, { range.candidates(offset: offset, around: avoided).map(JSON.number) }])
        }
    }

    /// Later groups are made only if the earlier ones fail.
    private static func chain(_ groups: [() -> [JSON]]) -> AnySequence<JSON> {
        AnySequence(groups.lazy.flatMap { $0() })
    }

    private func opposedParts(_ shape: Shape) -> [Schema] { (shape.negatives + shape.rivals).flatMap(\.conjuncts) }

    /// The contract's own examples, without those that are secret or look it: a sample is printed and committed.
    private func shown(_ shape: Shape, _ order: Order) -> [JSON] {
        let tag: [JSON] = order.tag.map { [.string($0)] } ?? []
        guard order.variant == 0 else { return tag }
        return tag
            + order.examples(as: shape)
            .filter { $0.kind != .null && ($0.kind != .string || TokenShape.matches(in: $0.cursor.text).isEmpty) }
            .flatMap { example in
                // The line break that ends a YAML block is no part of what its author meant.
                [example.string.map { JSON.string($0.trimmed) }, JSON(example)].compactMap { $0 }
            }
    }

    private func strings(_ shape: Shape, _ order: Order) -> [() -> [String]] {
        let (least, most): (Int, Int) = shape.range(\.length)
        guard least <= min(most, Self.mostParts) else {
            fail(.count("Length", least, most), shape)
            return []
        }
        let words = PlausibleText(name: order.name, number: offset(for: order), length: least...most)
        let patterns: [Pattern] = shape.parts.compactMap(\.keywords.compiledPattern)
        var generator: SeededGenerator = generator(for: order)
        let matching: () -> [String] = {
            patterns.compactMap { $0.sample(length: min(max(least, 1), most)...most, using: &generator) }
        }
        let formatted: () -> [String] = { shape.node("format")?.string.map(words.inFormat) ?? [] }
        let edges: () -> [String] = { [self] in
            let lengths: [Int] = opposedParts(shape).map(\.keywords.length).flatMap { [$0.least - 1, $0.most &+ 1] }
            return (lengths + [least]).filter { (0...Self.mostParts).contains($0) }.map {
                String(repeating: "x", count: $0)
            }
                + ["A", "0", "-", "a b"]
        }
        return [formatted, matching, { words.byName }] + Array(repeating: matching, count: patterns.isEmpty ? 0 : 24)
            + [edges]
    }

    /// Really encrypted where the cipher has the key, else filler of the right shape.
    private func ciphertexts(_ node: Node, _ shape: Shape, _ order: Order) -> [JSON] {
        let declaration: EncryptedDeclaration
        do { declaration = try EncryptedDeclaration(node) } catch {
            fail(.unusable(error), shape)
            return []
        }
        let schemas: [Schema] = declaration.plaintext.map { [validator.schema(at: $0)] } ?? []
        var generator: SeededGenerator = generator(for: order)
        var found: [JSON] = []
        for detail in [2, 0] {
            let inner = Order(schemas: schemas, detail: detail, variant: order.variant, name: order.name)
            guard let plaintext = solve(inner, aim: nil).map({ Array($0.json.plainText.utf8) }) else {
                continue
            }
            do {
                let sealed: String? = try cipher?.encrypt(plaintext, as: declaration, using: &generator)
                found.append(.string(sealed ?? declaration.filler(plaintextSize: plaintext.count, using: &generator)))
            } catch .unusableKey(let finding) {
                keyFailure = finding
            } catch .rejected(let reason) {
                fail(.notEncryptable(reason), shape)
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
