/// Where each key and value of a document was first written, for a copy that generated code carries as compact JSON.
///
/// `text` has one item for each key and value, in source order, and is read starting at line 1 of the document's own
/// file. A digit moves down by that many lines, and `(-12)` or `(340)` by any number. `[2]` before an item switches to
/// the second of `otherFiles`, and `[0]` back. White space is passed over, so the text can be wrapped. Since every move
/// is relative, an edit to a contract changes little of the table.
package struct LineTable: Equatable, Sendable {
    package struct Place: Equatable, Sendable {
        package let path: String
        package let line: Int
    }

    package private(set) var text: String = ""
    /// Such as overlays.
    package private(set) var otherFiles: [String] = []

    package init(text: String, otherFiles: [String]) {
        self.text = text
        self.otherFiles = otherFiles
    }

    /// `locations` has the origin of each key and value of the copy, and `path` is the name that the copy goes by.
    package init(_ locations: some Sequence<Location>, path: String) {
        var file: String = path
        var line = 1
        for location in locations {
            if location.path != file {
                file = location.path
                if file != path, !otherFiles.contains(file) { otherFiles.append(file) }
                text += "[\(otherFiles.firstIndex(of: file).map { $0 + 1 } ?? 0)]"
            }
            let move: Int = location.position.line - line
            line += move
            text += (0...9).contains(move) ? String(move) : "(\(move))"
        }
    }

    /// For a copy with the same keys and values as `document`, in the same order.
    package init(of document: Document) {
        self.init((0..<document.size).lazy.map { document.node(at: $0).location }, path: document.source.path)
    }

    /// The origin of each key and value. A damaged table gives those before the damage.
    package func places(path: String) -> [Place] {
        let files: [String] = [path] + otherFiles
        var places: [Place] = []
        var file = 0
        var line = 1
        var bracketed: [UInt8]?
        for byte in text.utf8 where !byte.isJSONSpace {
            if byte == "(" || byte == "[" {
                bracketed = []
            } else if byte == ")" || byte == "]" {
                guard let number = Int32(String(decoding: bracketed ?? [], as: UTF8.self)) else { break }
                bracketed = nil
                if byte == "]" {
                    guard files.indices.contains(Int(number)) else { break }
                    file = Int(number)
                } else {
                    line += Int(number)
                    places.append(Place(path: files[file], line: line))
                }
            } else if bracketed != nil {
                bracketed?.append(byte)
            } else {
                guard byte.isASCIIDigit else { break }
                line += Int(byte - 0x30)
                places.append(Place(path: files[file], line: line))
            }
        }
        return places
    }
}
