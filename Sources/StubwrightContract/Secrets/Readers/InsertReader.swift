import StubwrightDocument
import StubwrightHTTP

/// Finds the values of SQL's `(name, password) VALUES ('sam', 'x')`, each under its column's name.
enum InsertReader {
    static func values(in text: UnsafeBytes, names: NameTable) -> [NamedValue] {
        var found: [NamedValue] = []
        var index = 0
        while let open = text.firstOffset(of: UInt8(ascii: "("), in: index..<text.count) {
            let list: Slice<UnsafeBytes> = text[(open + 1)...].prefix { $0 != "(" && $0 != ")" }
            let rest: Slice<UnsafeBytes> = text[list.endIndex...].dropFirst().drop(while: \.isJSONSpace)
            index = list.endIndex
            guard rest.lazy.map(\.lowercasedASCII).starts(with: "values".utf8) else { continue }
            let columns: [Naming] = list.split { $0 == "," }.map { Naming().child(names[$0]) }
            index = rest.startIndex + "values".utf8.count
            while case let row = text[index...].drop(while: { $0.isJSONSpace || $0 == "," }),
                row.first == UInt8(ascii: "(")
            {
                index = readRow(at: row.startIndex + 1, in: text, columns: columns, into: &found)
            }
        }
        return found
    }

    /// Returns the offset after the row.
    private static func readRow(at start: Int, in text: UnsafeBytes, columns: [Naming], into found: inout [NamedValue])
        -> Int
    {
        var column = 0
        var depth = 0
        var index: Int = start
        while index < text.count, depth >= 0 {
            let naming: Naming = column < columns.count ? columns[column] : Naming()
            switch text[index] {
            case "(": depth += 1
            case ")": depth -= 1
            case ",": column += depth == 0 ? 1 : 0
            case "'", "\"":
                let close: Int = text.closingQuote(from: index) ?? text.count
                found.append(NamedValue(range: index + 1..<close, naming: naming, escaping: .doubledQuote(text[index])))
                index = close
            case let byte where byte.isASCIIDigit && !text[index - 1].isASCIIAlphanumeric && text[index - 1] != "$":
                let digits: Range<Int> = text[index...].prefix(while: \.isASCIIDigit).indices
                found.append(NamedValue(range: digits, naming: naming))
                index = digits.upperBound - 1
            default: break
            }
            index += 1
        }
        return min(index, text.count)
    }
}
