import StubwrightDocument
import StubwrightHTTP

/// Reads the cells of CSV and its kin, each with what its column's or its row's heading says of it.
struct TableReader {
    private typealias Cell = (range: Range<Int>, isQuoted: Bool)

    private let text: UnsafeBytes
    private let delimiter: UInt8
    private var index: Int = 0

    /// Unless the text `isKnown` to be a table, it counts as one only if its first line is a list of names.
    static func values(in text: UnsafeBytes, names: NameTable, isKnown: Bool) -> [NamedValue] {
        let firstLine: Slice<UnsafeBytes> = text[..<text.endOfLine(from: 0)]
        let counts: [(byte: UInt8, count: Int)] = ",;\t|".utf8.map { byte in
            (byte, firstLine.filter { $0 == byte }.count)
        }
        guard let delimiter = counts.max(by: { $0.count < $1.count }), isKnown || delimiter.count > 0 else { return [] }
        var reader = TableReader(text: text, delimiter: delimiter.byte)
        var row: [Cell] = reader.row()
        let isHeading: Bool = row.allSatisfy { cell in
            text[cell.range].allSatisfy { AssignmentReader.isNamePart($0) || $0 == " " }
                && text[cell.range].first != UInt8(ascii: " ")
        }
        guard isKnown || isHeading else { return [] }
        let headings: [Slice<UnsafeBytes>] = row.map { text[text.trimming($0.range)] }
        let columns: [Naming] = headings.map { names.naming(ofPath: $0) }
        let valueColumn: Int? = headings.firstIndex { names[$0].role == .value }
        var found: [NamedValue] = []
        func add(_ cell: Cell, _ naming: Naming) {
            let escaping: Escaping = cell.isQuoted ? .doubledQuote(UInt8(ascii: "\"")) : .verbatim
            found.append(NamedValue(range: text.trimming(cell.range), naming: naming, escaping: escaping))
        }
        // With two columns and no heading for values, each row may be a name and its value, the first one too.
        var isFirst = true
        while !row.isEmpty {
            let column: Int? = valueColumn ?? (row.count == 2 ? 1 : nil)
            let label: Naming? = row.prefix(column ?? 0).lazy.compactMap {
                names.naming(labelled: text[text.trimming($0.range)])
            }.first
            for (index, cell) in row.enumerated() {
                let own: Naming = isFirst || index >= columns.count ? Naming() : columns[index]
                add(cell, index == column && own.isPlain ? (valueColumn == nil ? label?.weakened : label) ?? own : own)
            }
            row = reader.row()
            isFirst = false
        }
        return found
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
