import StubwrightDocument

/// The values that a schema allows, worded once however many payload values miss them.
struct Listing {
    let text: String
    let speller: Speller
    /// The numbers and booleans, by how they are written.
    let unquoted: [String: Node]

    init(_ values: [Node]) {
        text = values.map { $0.cursor.isContainer ? String($0.json().prefix(60)) : $0.brief }.uniqued.listed("or")
        speller = Speller(values.compactMap(\.string))
        unquoted = Dictionary(
            values.filter { $0.kind != .string }.compactMap { value in value.scalarText.map { ($0, value) } }
        ) { first, _ in first }
    }
}
