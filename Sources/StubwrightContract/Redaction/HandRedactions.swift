import StubwrightDocument
import StubwrightHTTP

/// The places that someone redacted in a fixture, found again in the answer that is to replace it. They may be secrets
/// that nothing else tells.
struct HandRedactions {
    /// Placed in the answer.
    private(set) var secrets: [Secret] = []
    /// What the fixture has in a secret's place, as written, by the secret's range.
    private(set) var placeholders: [Range<Int>: String] = [:]
    /// How often a fixture that is not JSON says `REDACTED`, since its places cannot be matched.
    private var wanted: Int = 0

    init(in saved: Body?, of answer: Source) {
        guard let saved else { return }
        guard let old = try? LooseJSON(parsing: try saved.source.decoded()).document.root,
            let new = try? Document.parse(json: answer).root
        else {
            wanted = Self.count(in: Array(saved.source.bytes))
            return
        }
        let blotted: [Node] = old.scalars.filter(Self.isPlaceholder)
        guard !blotted.isEmpty else { return }
        let byPointer: [String: Node] = Dictionary(blotted.map { ($0.pointer, $0) }) { first, _ in first }
        let places: Set<[String]> = Set(blotted.map(Self.place))
        for value in new.scalars where value.kind != .boolean && !value.cursor.text.isEmpty {
            // A placeholder may stand for a whole object, too.
            let place: [String] = Self.place(of: value)
            guard (0...place.count).contains(where: { places.contains(Array(place[..<$0])) }) else { continue }
            var secret = Secret(
                value.cursor.text.indices, in: value.cursor.text, .likely, spreads: Naming().spreads(value.cursor.text))
            secret.isNumber = value.kind == .number
            secrets += SecretSearch.placed((value, [secret]))
            if let kept = byPointer[value.pointer] {
                let written: Range<Int> = value.kind == .string ? kept.written.content : kept.written.whole
                placeholders[value.written.content] = SourceSlice(kept.document.source, written).text
            }
        }
        // Where a key was redacted, or the whole place is gone, nothing tells where the secret went.
        if secrets.isEmpty,
            new.scalars.contains(where: { old.node(at: $0.pointer) == nil && ValueLook.isToken($0.cursor.text) })
        {
            wanted = 1
        }
    }

    func survive(in bytes: [UInt8]) -> Bool { wanted == 0 || Self.count(in: bytes) >= wanted }

    private static func isPlaceholder(_ value: Node) -> Bool {
        let text: UnsafeBytes = value.cursor.text
        guard value.kind == .string, text.count > 3 || text.equals("***"),
            text.contains(where: { !"0.-: ".utf8.contains($0) })
        else {
            return false
        }
        return Placeholder.isOne(text) || text.string.contains(substring: Placeholder.word)
    }

    /// The keys that lead to a value. Every item of a list is one place.
    private static func place(of value: Node) -> [String] {
        sequence(first: value, next: \.parent).compactMap { $0.key?.string }.reversed()
    }

    private static func count(in bytes: [UInt8]) -> Int {
        let word: [UInt8] = Array(Placeholder.word.utf8)
        return bytes.indices.filter { bytes[$0...].starts(with: word) }.count
    }
}
