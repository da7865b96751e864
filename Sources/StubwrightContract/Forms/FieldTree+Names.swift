import StubwrightDocument
import StubwrightSchema

/// Taking apart the name of a nested field: `items[0][price]` as Rails and PHP write it, `Lines[0].Count` as ASP.NET and
/// Spring do. A dot may as well be part of a key, so the schema decides.
extension FieldTree {
    /// The keys of a name, with an empty one for `[]`. A name that is of neither form is one key.
    static func keys(in name: String, of outline: SchemaOutline? = nil) -> [String] {
        let bytes: [UInt8] = Array(name.utf8)
        let outline: SchemaOutline? = bytes.contains(UInt8(ascii: ".")) ? outline : nil
        let first: ArraySlice<UInt8> = bareKey(in: bytes[...], of: outline, isNested: false)
        let key = String(decoding: first, as: UTF8.self)
        guard !key.isEmpty, let rest = keys(in: bytes[first.endIndex...], of: outline?.child(key)) else {
            return [name]
        }
        return [key] + rest
    }

    /// The keys that follow `stem`, which `outline` describes. Nil unless the name leads into it.
    static func keys(in name: String, after stem: String, of outline: @autoclosure () -> SchemaOutline) -> [String]? {
        guard name.utf8.count > stem.utf8.count, name.utf8.starts(with: stem.utf8) else { return nil }
        let rest: [UInt8] = Array(name.utf8.dropFirst(stem.utf8.count))
        return keys(in: rest[...], of: rest.contains(UInt8(ascii: ".")) ? outline() : nil)
    }

    /// Nil unless the text is a run of `[key]` and `.key`.
    private static func keys(in text: ArraySlice<UInt8>, of start: SchemaOutline?) -> [String]? {
        var keys: [String] = []
        var rest: ArraySlice<UInt8> = text
        var outline: SchemaOutline? = start
        while let mark = rest.popFirst(), keys.count <= deepest {
            let key: ArraySlice<UInt8> =
                mark == "[" ? rest.prefix { !$0.isAny(of: "[]") } : bareKey(in: rest, of: outline, isNested: true)
            rest = rest.dropFirst(key.count)
            guard mark == "[" ? rest.popFirst() == UInt8(ascii: "]") : mark == "." && !key.isEmpty else { return nil }
            keys.append(String(decoding: key, as: UTF8.self))
            outline = outline?.child(keys[keys.count - 1])
        }
        return keys
    }

    /// The key with which the text starts: the longest that the schema declares, or else that of an item or of a map's
    /// value that has keys of its own. Failing those, all up to a bracket.
    private static func bareKey(in text: ArraySlice<UInt8>, of outline: SchemaOutline?, isNested: Bool)
        -> ArraySlice<UInt8>
    {
        let run: ArraySlice<UInt8> = text.prefix { $0 != "[" }
        guard let outline else { return run }
        func isDeclared(_ key: ArraySlice<UInt8>) -> Bool { key.withUnsafeBufferPointer(outline.declares) }
        if let whole = [text, run].first(where: isDeclared) { return whole }
        let stems: [ArraySlice<UInt8>] = run.indices.filter { run[$0] == "." }.prefix(deepest).map { run[..<$0] }
            .filter { outline.child(String(decoding: $0, as: UTF8.self)).expectsContainer }
        return stems.last(where: isDeclared) ?? (isNested ? stems.first : nil) ?? run
    }
}

extension SchemaOutline {
    fileprivate func child(_ key: String) -> SchemaOutline {
        expects(.array) && key.utf8.allSatisfy(\.isASCIIDigit) ? item(at: Int(key) ?? 0) : property(key)
    }
}
