import StubwrightDocument
import StubwrightSchema

/// Values that could take a secret's place. None tells more of the secret than its length and its punctuation.
enum StandIns {
    /// The plainest first. `ordinal` counts the different secrets of one body, from 1.
    static func candidates(for secret: Node, ordinal: Int, schemas: [Schema]) -> [JSON] {
        let text: [UInt8] = Array(secret.cursor.text)
        guard secret.kind == .string else {
            let least: [JSON] = schemas.compactMap { $0.keywords.minimum.map { .number($0.text.string) } }
            return [0, .number("1" + String(repeating: "0", count: text.count - 1)), 1] + least
        }
        let word: String = Placeholder.word + (ordinal == 1 ? "" : "-\(ordinal)")
        var texts: [String] = []
        // An app may decode the value as a UUID whatever the contract says.
        if Format.uuid.accepts(secret.cursor.text) {
            texts.append("00000000-0000-4000-8000-" + String(1_000_000_000_000 + Int64(ordinal)).dropFirst())
        }
        texts.append(word)
        texts += schemas.compactMap(\.keywords.format).map {
            $0 == .byte ? BinaryEncoding.base64.encode(Array(word.utf8)) : $0.example
        }
        // `sk_live_` says what kind of key it is, and a pattern may ask for it.
        let label: ArraySlice<UInt8> = text.prefix(12).prefix { (0x61...0x7A).contains($0) || $0 == "_" }
        let kept: Int = label.lastIndex(of: UInt8(ascii: "_")).map { $0 + 1 } ?? 0
        for start in [0, kept] {
            for filler in "x0Xa".utf8 {
                let rest: [UInt8] = text[start...].map { "-_.=:/@ ".utf8.contains($0) ? $0 : filler }
                texts.append(String(decoding: text[..<start] + rest, as: UTF8.self))
            }
        }
        let least: Int = schemas.map(\.keywords.length.least).max() ?? 0
        let most: Int = max(least, min(schemas.map(\.keywords.length.most).min() ?? .max, least + text.count + 64))
        var generator = SeededGenerator(state: UInt64(ordinal))
        for pattern in schemas.compactMap(\.keywords.compiledPattern) {
            texts += (0..<8).compactMap { _ in pattern.sample(length: least...most, using: &generator) }
        }
        return texts.map(JSON.string)
    }
}
