import StubwrightDocument

/// The values that a schema allows, worded once however many payload values miss them.
final class Listing {
    let text: String
    private let strings: [String]
    private var suggestions: [String: String?] = [:]

    init(_ values: [Node]) {
        var seen: Set<String> = []
        text = values.map { $0.cursor.isContainer ? String($0.json().prefix(60)) : $0.brief }.filter {
            seen.insert($0).inserted
        }.listed("or")
        strings = values.compactMap(\.string)
    }

    /// Each search goes through the whole list, so after many of them a miss gets no suggestion.
    func suggestion(for written: String) -> String? {
        if let known = suggestions[written] { return known }
        guard suggestions.count * strings.count < 100_000 else { return nil }
        let near: String? = Spelling.suggestion(for: written, among: strings)
        suggestions.updateValue(near, forKey: written)
        return near
    }
}
