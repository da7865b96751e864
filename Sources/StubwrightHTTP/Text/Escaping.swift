import StubwrightDocument

/// How text was made safe for the place where it stands.
package enum Escaping: Equatable, Sendable {
    case verbatim
    case percent
    /// Percent-escapes, and `+` for a space.
    case form
    /// Backslashes, as in a JSON string.
    case json
    /// Entities and character references.
    case xml
    /// A quote written twice, as in CSV and SQL.
    case doubledQuote(UInt8)

    /// The bytes that start an escape.
    var marks: [UInt8] {
        switch self {
        case .verbatim: []
        case .percent: [UInt8(ascii: "%")]
        case .form: [UInt8(ascii: "%"), UInt8(ascii: "+")]
        case .json: Array("\\".utf8)
        case .xml: Array("&".utf8)
        case .doubledQuote(let quote): [quote]
        }
    }

    package func escaped(_ text: String) -> String {
        switch self {
        case .verbatim: return text
        case .percent, .form: return text.percentEncoded()
        case .json: return String(JSON.string(text).text().unicodeScalars.dropFirst().dropLast())
        case .xml: return text.replacing(each: "&", with: "&amp;").replacing(each: "<", with: "&lt;")
        case .doubledQuote(let byte):
            let quote = String(Unicode.Scalar(byte))
            return text.replacing(each: quote, with: quote + quote)
        }
    }
}
