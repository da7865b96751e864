import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Takes apart the text of one parameter or form field, as its style lays it out.
struct StyleReader {
    let name: String
    let serialization: Serialization
    let escaping: Escaping
    let outline: SchemaOutline
    /// Text may be read in more than one way: `a%2Cb` is one item by the letter and two to most servers, and a schema
    /// may admit both a list and a string. A value is sound if it is so in the first reading or the second.
    let interpretation: Interpretation
    /// False where each line of a header is one item, whatever it holds.
    var splitsText: Bool = true

    /// The value of a path variable, or of a header, whose lines make one list if there are several.
    func tree(from texts: [SourceSlice]) throws(Finding) -> FieldTree {
        let text: SourceSlice = texts[0]
        let tree = FieldTree(at: text.offset)
        switch serialization.style {
        case .label:
            guard text.first == UInt8(ascii: ".") else { throw wrongStart(of: text, ".") }
            // Up to 3.0.3 and in 3.1.0, the specification's table had dots where RFC 6570 has commas.
            let hasDots: Bool = serialization.explodes || interpretation.chooses(second: outline.expectsContainer)
            try fill(tree, from: text.dropping(1), at: hasDots ? ["."] : [","], hasEquals: serialization.explodes)
        case .matrix:
            let pairs: [NamedSlice] = text.dropping(1).split(atEach: [";"]).map { NamedSlice($0, escaping: escaping) }
            guard text.first == UInt8(ascii: ";"), spreads || pairs.allSatisfy({ $0.name == name }) else {
                throw wrongStart(of: text, spreads ? ";" : ";\(name)=")
            }
            return try self.tree(from: pairs)
        default:
            for line in texts {
                try fill(tree, from: line, at: serialization.delimiters[...], hasEquals: serialization.explodes)
            }
        }
        return tree
    }

    private func wrongStart(of text: SourceSlice, _ start: String) -> Finding {
        Finding(
            .invalidParameter,
            "\(name.quoted) has the \(serialization.style.rawValue) style, so it must start with \(start.quoted)",
            at: text.location)
    }

    /// The value that these pairs make up: `a=1&a=2`, `a=1,2`, `a[x]=1`, or the bare `x=1` of an exploded object.
    func tree(from pairs: [NamedSlice]) throws(Finding) -> FieldTree {
        let tree = FieldTree(at: pairs.first?.value.offset ?? 0)
        for pair in pairs { try add(pair, to: tree) }
        return tree
    }

    func add(_ pair: NamedSlice, to tree: FieldTree) throws(Finding) {
        let leaf = FieldTree.Leaf(slice: pair.value, escaping: escaping)
        if pair.name != name || spreads && name.withUTF8Bytes(outline.declares) {
            let isMember: Bool = spreads && pair.name.withUTF8Bytes(outline.declares)
            let inner: [String]? = isMember ? nil : FieldTree.keys(in: pair.name, after: name, of: outline)
            try tree.descendant(inner ?? FieldTree.keys(in: pair.name, of: outline), for: pair).leaves.append(leaf)
        } else if serialization.explodes, serialization.delimiters.count > 1 {
            tree.append(nested(pair.value, at: serialization.delimiters.dropFirst()))
        } else if serialization.explodes || !outline.expectsContainer {
            tree.leaves.append(leaf)
        } else if tree.items != nil || tree.isObject || !tree.leaves.isEmpty {
            throw Finding(
                .invalidParameter,
                "\(name.quoted) is repeated, but the contract has it once, with "
                    + "\(String(serialization.delimiters[0]).quoted) between its items",
                at: pair.key.location)
        } else {
            try fill(tree, from: pair.value, at: serialization.delimiters[...], hasEquals: false)
        }
    }

    private var spreads: Bool { serialization.spreads(outline) }

    private func fill(
        _ tree: FieldTree, from text: SourceSlice, at delimiters: ArraySlice<Unicode.Scalar>, hasEquals: Bool
    )
        throws(Finding)
    {
        let pieces: [SourceSlice] = outline.expectsContainer ? pieces(of: text, at: delimiters.first ?? ",") : []
        let mayBeScalar: Bool = [.string, .number, .boolean].contains(where: outline.expects)
        if !outline.expectsContainer || mayBeScalar && (pieces.count > 1) == interpretation.chooses(second: true) {
            tree.leaves.append(FieldTree.Leaf(slice: text, escaping: escaping))
        } else if outline.expects(.array), !interpretation.chooses(second: outline.expects(.object)) {
            if tree.items == nil { tree.items = [] }
            for piece in pieces { tree.append(nested(piece, at: delimiters.dropFirst())) }
        } else {
            tree.isObject = true
            for pair in try members(in: pieces, hasEquals: hasEquals) {
                tree.member(pair.name, key: pair.key.offset, value: pair.value.offset).leaves
                    .append(FieldTree.Leaf(slice: pair.value, escaping: escaping))
            }
        }
    }

    private func members(in pieces: [SourceSlice], hasEquals: Bool) throws(Finding) -> [NamedSlice] {
        if hasEquals {
            guard let bare = pieces.first(where: { $0.split(atFirst: "=").after == nil }) else {
                return pieces.map { NamedSlice($0, escaping: escaping) }
            }
            throw Finding(
                .invalidParameter, "\(name.quoted) is an object, so each item must be name=value", at: bare.location)
        }
        guard pieces.count.isMultiple(of: 2) else {
            throw Finding(
                .invalidParameter,
                "\(name.quoted) is an object, so names and values must alternate, but one is left over",
                at: pieces.last?.location)
        }
        return stride(from: 0, to: pieces.count, by: 2).map {
            NamedSlice(name: pieces[$0].decodedText(escaping), key: pieces[$0], value: pieces[$0 + 1])
        }
    }

    private func nested(_ text: SourceSlice, at delimiters: ArraySlice<Unicode.Scalar>) -> FieldTree {
        guard let delimiter = delimiters.first else { return FieldTree(text, escaping: escaping) }
        let tree = FieldTree(at: text.offset)
        tree.items = pieces(of: text, at: delimiter).map { nested($0, at: delimiters.dropFirst()) }
        return tree
    }

    private func pieces(of text: SourceSlice, at delimiter: Unicode.Scalar) -> [SourceSlice] {
        guard !text.isEmpty else { return [] }
        guard splitsText else { return [text] }
        let plain = String(delimiter)
        guard escaping != .verbatim else { return text.split(atEach: [plain]).map(\.trimmed) }
        let escaped: String = plain.percentEncoded().lowercased()
        guard delimiter == "," else {
            return text.split(atEach: [plain, escaped] + (delimiter == " " && escaping == .form ? ["+"] : []))
        }
        let literal: [SourceSlice] = text.split(atEach: [plain])
        let all: [SourceSlice] = text.split(atEach: [plain, escaped])
        return interpretation.chooses(second: literal.count == 1 && all.count > 1) ? all : literal
    }
}

extension Serialization {
    /// Whether an object's members stand by themselves, without the name of the whole.
    func spreads(_ outline: SchemaOutline) -> Bool { explodes && style != .deepObject && outline.expects(.object) }
}
