import StubwrightDocument
import StubwrightHTTP

/// Reads the cells of CSV and its kin, each with what its column's or its row's heading says of it.
struct TableReader {
    private typealias Cell = (range: Range<Int>, isQuoted: Bool)

    private let text: UnsafeBytes
    private let delimiter: UInt8
    private var index: Int = 0

    /// How many lines of a title or of comments may stand before the headings.
    private static let longestPreamble: Int = 10

    /// Unless the text `isKnown` to be a table, only rows that have a cell for each heading count.
    static func values(in text: UnsafeBytes, names: NameTable, isKnown: Bool) -> [NamedValue] {
        let top: Int = (0..<longestPreamble).reduce(0) { end, _ in min(text.count, text.endOfLine(from: end) + 2) }
        let counts: [(byte: UInt8, count: Int)] = ",;\t|".utf8.map { byte in
            (byte, text[..<top].split { $0 == "\n" }.count { $0.contains(byte) })
        }
        guard let delimiter = counts.max(by: { $0.count < $1.count }), isKnown || delimiter.count > 1 else { return [] }
        var reader = TableReader(text: text, delimiter: delimiter.byte)
        var rows: [[Cell]] = []
        while case let row = reader.row(), !row.isEmpty { rows.append(row) }
        let first: Int = headingRow(
            among: rows.prefix(longestPreamble).map { $0.map { text[text.trimming($0.range)] } }, names: names)
        let headings: [Slice<UnsafeBytes>] = rows.dropFirst(first).first?.map { text[text.trimming($0.range)] } ?? []
        let columns: [Naming] = headings.map {
            (isKnown ? names.naming(ofPath: $0) : names.naming(labelled: $0)) ?? Naming()
        }
        let valueColumn: Int? = headings.firstIndex { names[$0].role == .value }
        var found: [NamedValue] = []
        for (number, row) in rows.enumerated() where isKnown || (row.count > 1 && row.count == headings.count) {
            // With two columns and no heading for values, each row may be a name and its value, the first one too.
            let column: Int? = valueColumn ?? (row.count == 2 ? 1 : nil)
            let label: Naming? = row.prefix(column ?? 0).lazy.compactMap {
                names.naming(labelled: text[text.trimming($0.range)])
            }.first
            for (index, cell) in row.enumerated() {
                var naming: Naming = number <= first || index >= columns.count ? Naming() : columns[index]
                if index == column, naming.isPlain, let label { naming = valueColumn == nil ? label.weakened : label }
                // Prose has commas too, but with a space after each.
                if !isKnown, delimiter.byte == ",", text[cell.range].first == UInt8(ascii: " ") {
                    naming = naming.weakened
                }
                let escaping: Escaping = cell.isQuoted ? .doubledQuote(UInt8(ascii: "\"")) : .verbatim
                found.append(NamedValue(range: text.trimming(cell.range), naming: naming, escaping: escaping))
            }
        }
        return found
    }

    /// The first row that is as wide as most. A spreadsheet pads its titles to that width, so a later one wins if it is
    /// the first to name a secret, has no digits, and is not a name with its value.
    private static func headingRow(among rows: [[Slice<UnsafeBytes>]], names: NameTable) -> Int {
        let widths: [Int] = rows.map(\.count)
        let usual: Int =
            widths.reversed().max { first, second in widths.count { $0 == first } < widths.count { $0 == second } } ?? 0
        let wide: [Int] = rows.indices.filter { widths[$0] >= usual }
        guard let first = wide.first, !rows[first].dropFirst().contains(where: { names[$0].role == .value }) else {
            return wide.first ?? 0
        }
        return wide.first { index in
            let cells: [Slice<UnsafeBytes>] = rows[index]
            return cells.dropFirst(index > first && cells.count == 2 ? 1 : 0).contains {
                names.naming(labelled: $0)?.suspicion == .always
            }
                && (index == first || !cells.joined().contains(where: \.isASCIIDigit))
        } ?? first
    }

    private init(text: UnsafeBytes, delimiter: UInt8) {
        self.text = text
        self.delimiter = delimiter
    }

    /// Empty at the end of the text.
    private mutating func row() -> [Cell] {
        index = text[index...].prefix { $0 == "\n" || $0 == "\r" }.endIndex
        var cells: [Cell] = []
        while index < text.count {
            let opening: Int = text[index...].prefix { $0 == " " }.endIndex
            let close: Int? = text[opening...].starts(with: "\"".utf8) ? closingQuote(from: opening) : nil
            let end: Int = text[(close ?? index)...].prefix { $0 != delimiter && $0 != "\n" && $0 != "\r" }.endIndex
            cells.append(close.map { (opening + 1..<$0, true) } ?? (index..<end, false))
            index = min(end + 1, text.count)
            guard end < text.count, text[end] == delimiter else { break }
            if index == text.count { cells.append((index..<index, false)) }
        }
        return cells
    }

    private func closingQuote(from opening: Int) -> Int {
        var index: Int = opening + 1
        while let quote = text.firstOffset(of: UInt8(ascii: "\""), in: index..<text.count) {
            guard text[quote...].starts(with: "\"\"".utf8) else { return quote }
            index = quote + 2
        }
        return text.count
    }
}
