import StubwrightDocument
import StubwrightSchema

/// A place whose values the contract does not list, so that a model cannot list them either. An example or a default
/// closes no set.
struct OpenSet {
    enum Kind {
        case strings
        /// Between two bounds. Any other integer goes to extremes that no `enum` has.
        case integers
        /// Those of a map.
        case keys
    }

    /// No `enum` has this case. It is a relative URL and base64 too.
    static let newWord: String = "somethingNew"

    let steps: [Step]
    let kind: Kind
    let source: Node

    /// Leads to a payload that has one of the set.
    var item: VariationList.Item {
        let variation: Variation =
            switch kind {
            case .strings: Variation(goal: .type(.string), claim: "be any string", source: source)
            case .integers: Variation(goal: .type(.integer), claim: "be any integer in its range", source: source)
            case .keys: Variation(goal: .present, claim: "have any key", source: source)
            }
        return VariationList.Item(steps: steps, variation: variation)
    }

    /// Groups of texts that differ from `text` in one letter or digit. Some group keeps whatever form it has, be that a
    /// date, a UUID, a decimal, a colour or base64.
    static func neighbours(of text: String) -> [[String]] {
        let bytes: [UInt8] = Array(text.utf8)
        func varying(_ index: Int, over alphabet: String) -> [String] {
            let isUpper: Bool = bytes[index].lowercasedASCII != bytes[index]
            return (isUpper ? alphabet.uppercased() : alphabet).utf8.filter { $0 != bytes[index] }.map {
                String(decoding: bytes[..<index] + [$0] + bytes[(index + 1)...], as: UTF8.self)
            }
        }
        let numberEnds: [Int] = bytes.indices.filter {
            bytes[$0].isASCIIDigit && ($0 + 1 == bytes.count || !bytes[$0 + 1].isASCIIDigit)
        }
        let letters: [Int] = bytes.indices.filter { bytes[$0].isASCIILetter }
        let isHex: Bool = letters.count > 2 && letters.allSatisfy { bytes[$0].hexadecimalValue != nil }
        let alphabet: String = isHex ? "abcdef" : "qxzjkvwybcdefghilmnoprstua"
        return numberEnds.prefix(8).map { varying($0, over: "123456789") }
            + Array(letters.suffix(1) + letters.prefix(1)).uniqued.map { varying($0, over: alphabet) }
    }
}

extension MergedSchema {
    /// Whether the contract says that its `enum` lists only the values so far.
    var isExtensible: Bool {
        node("x-ms-enum")?["modelAsString"]?.bool == true || node("x-extensible-enum").map { $0.bool != false } == true
    }

    var isClosed: Bool { listedCount != nil && !isExtensible }

    /// Whether an object may have members beside its properties that a schema describes.
    var describesEntries: Bool {
        parts.contains { !$0.keywords.keyPatterns.isEmpty || ($0.keywords.additionalProperties?.node.count ?? 0) > 0 }
    }

    /// The sets that a value belongs to, once its unions are chosen.
    var openSets: [OpenSet.Kind] {
        guard unions.isEmpty, !isClosed, !isEncrypted else { return [] }
        let shown: TypeSet = (listedValues ?? parts.flatMap(\.examples)).first.map { TypeSet($0.kind) } ?? []
        // With no `type`, only what plainly stands for one type is held to it.
        let meant: TypeSet = impliedTypes.isEmpty ? shown : impliedTypes
        let types: TypeSet = types != .any ? types : [.string, .integer, .object].contains(meant) ? meant : []
        let range = NumberRange(parts, isInteger: true)
        var kinds: [OpenSet.Kind] = []
        // Dates and times have variations of their own.
        if types.contains(.string), !parts.contains(where: { [.dateTime, .time].contains($0.keywords.format) }) {
            kinds.append(.strings)
        }
        if types.intersection(.number) == .integer, range.lower != nil, range.upper != nil { kinds.append(.integers) }
        if types.contains(.object), listedCount == nil { kinds.append(.keys) }
        return kinds
    }
}

extension Solver {
    /// Another word, for a string whose own example or default is one, and so may be taken for a case of an `enum`.
    func unshownWord(for merged: MergedSchema) -> Variation? {
        guard merged.listedCount == nil, merged.node("format") == nil, let source = merged.node("type"),
            let example = merged.parts.flatMap(\.examples).first?.string,
            example.utf8.allSatisfy({ $0.isASCIILetter || $0.isAny(of: "_-") }),
            example.utf8.contains(where: { $0.isASCIILetter && $0.hexadecimalValue == nil })
        else { return nil }
        let word: String = OpenSet.newWord
        let words: [String] = [word, word.lowercased(), word.uppercased(), "other", "OTHER", "xq", "XQ", "xqz", "XQZ"]
        return words.first { $0 != example && accepts(.string($0), merged.roots) }.map {
            Variation(goal: .value(.string($0)), claim: "be another string, such as \($0.quoted)", source: source)
        }
    }
}
