import StubwrightDocument
import Testing

@Test(arguments: [3, 48, 49, 500])
func aChildIsFoundHoweverWideItsContainer(count: Int) throws {
    let members = (0..<count).map { "\"k\($0)\": [\($0)]" } + ["\"k1\": \"again\"", "\"\": [-1]"]
    let items = (0..<count).map { "[\($0)]" }
    let text = "{\"map\": {\(members.joined(separator: ","))}, \"list\": [\(items.joined(separator: ","))]}"
    let root = try Document.parse(json: text).root
    for index in 0..<count {
        #expect(root.node(at: "/map/k\(index)/0")?.int == index)
        #expect(root.node(at: "/list/\(index)/0")?.int == index)
    }
    #expect(root.node(at: "/map//0")?.int == -1)
    for absent in ["/map/k\(count)", "/map/0", "/list/\(count)", "/list/-1", "/list/01", "/list/k0"] {
        #expect(root.node(at: absent) == nil)
    }
    #expect(root["list"]?["k0"] == nil)
}

@Test(
    arguments: [
        ("userId", "user_id"), ("usre_id", "user_id"), ("nmae", "name"), ("names", "name"), ("gane", "game"),
        ("fame", "name"), ("address", nil), ("x", nil), ("", nil),
    ] as [(String, String?)])
func aSpellerSuggestsTheClosestNameAndOfEqualsTheFirst(word: String, expected: String?) {
    #expect(Speller(["name", "user_id", "game", "user_ids", "y"]).suggestion(for: word) == expected)
}

@Test func aSpellerFindsWhatComparingEachNameWould() {
    var random = SeededGenerator(state: 7)
    func word() -> String {
        String((0..<Int.random(in: 0...7, using: &random)).map { _ in Array("abc_")[Int(random.next() % 4)] })
    }
    let names = (0..<200).map { _ in word() }
    let speller = Speller(names)
    for _ in 0..<100 {
        let (written, limit) = (word() + word(), Int(random.next() % 3))
        let edits = names.map { Spelling.distance(written, $0, limit: 99) ?? -1 }
        #expect(speller.positions(within: limit, of: written) == edits.indices.filter { edits[$0] <= limit })
        #expect(speller.nearest(to: written) == edits.firstIndex { $0 == edits.min() }.map { names[$0] })
    }
}

@Test(arguments: [("kitten", "sitting", 3), ("ab", "ba", 1), ("", "abc", 3), ("abc", "", 3), ("a_B", "ab", 0)])
func editsAreCounted(first: String, second: String, edits: Int) {
    #expect(Spelling.distance(first, second, limit: edits) == edits)
    #expect(Spelling.distance(first, second, limit: edits - 1) == nil)
}

@Test(arguments: 0...18)
func keysThatDifferInAnyOneByteAreUnequal(length: Int) {
    let key = [UInt8](repeating: 97, count: length)
    func equals(_ other: [UInt8]) -> Bool {
        key.withUnsafeBufferPointer { own in other.withUnsafeBufferPointer { own.isSameKey(as: $0) } }
    }
    #expect(equals(key.map { $0 }) && !equals(key + [97]))
    for index in key.indices { #expect(!equals(key.indices.map { $0 == index ? 98 : 97 })) }
}
