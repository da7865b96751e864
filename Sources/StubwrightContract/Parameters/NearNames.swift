import StubwrightDocument

/// The names of parameters or of fields, prepared for asking which of them another name was meant for.
struct NearNames {
    private let speller: Speller
    private let positions: [String: Int]
    /// By the key before any brackets.
    private let stems: [String: Int]

    init(_ names: [String]) {
        speller = Speller(names)
        positions = Dictionary(zip(names, names.indices)) { first, _ in first }
        stems = Dictionary(zip(names.map { FieldTree.keys(in: $0)[0] }, names.indices)) { first, _ in first }
    }

    /// The position of the name that this one misspells, or else of the first that differs only in its brackets.
    func position(nearest name: String) -> Int? {
        speller.suggestion(for: name).flatMap { positions[$0] } ?? stems[FieldTree.keys(in: name)[0]]
    }
}
