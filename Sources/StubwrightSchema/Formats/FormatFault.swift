/// Why a text is not in a format. It holds no `String`, so a failure inside `oneOf` costs no allocation.
enum FormatFault {
    case because(StaticString)
    case stray(UInt8)
    case unencoded(UInt8)
    case shortMonth(year: Int, month: Int, days: Int)

    var words: String {
        switch self {
        case .because(let reason): reason.description
        case .stray(let byte): "it has \(Self.name(of: byte)) where none is allowed"
        case .unencoded(let byte): "it has \(Self.name(of: byte)) that must be percent-encoded"
        case .shortMonth(let year, let month, let days): "\(Self.monthNames[month - 1]) \(year) has \(days) days"
        }
    }

    /// What a message calls a byte. Only punctuation is quoted, which keeps control characters out of reports.
    static func name(of byte: UInt8) -> String {
        switch byte {
        case 0x20: "a space"
        case 0x09: "a tab"
        case 0x0A, 0x0D: "a line break"
        case ..<0x20, 0x7F: "a control character"
        case 0x27: "an apostrophe"
        case 0x80...: "a non-ASCII character"
        default:
            ASCIISet.digits.contains(byte)
                ? "a digit" : ASCIISet.letters.contains(byte) ? "a letter" : "a '\(Unicode.Scalar(byte))'"
        }
    }

    private static let monthNames: [String] = [
        "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
        "December",
    ]
}
