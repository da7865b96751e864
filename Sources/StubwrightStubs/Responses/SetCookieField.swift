import StubwrightDocument
import StubwrightHTTP

/// The value of `Set-Cookie` as Foundation holds it, with all of a response's cookies in one.
struct SetCookieField {
    /// For each cookie, its `name=value` and then its attributes, with the spaces that they were written with.
    let cookies: [[String]]

    init(_ text: String) {
        var lines: [String] = []
        for piece in text.split(atEach: ",") {
            // A date has a comma too, but no name and "=" after it.
            let (name, value): (String, String?) = piece.split(atFirst: "=")
            if lines.isEmpty || (value != nil && name.trimmed.isHTTPToken) {
                lines.append(piece)
            } else {
                lines[lines.count - 1] += "," + piece
            }
        }
        cookies = lines.map { $0.trimmed.split(atEach: ";") }
    }

    /// In lower case.
    static func name(ofAttribute text: String) -> String { text.split(atFirst: "=").before.trimmed.lowercased() }
}
