import StubwrightDocument
import StubwrightSchema

/// Strings that look like what a property's format or name promises. Hosts and addresses are those reserved for
/// documentation.
struct PlausibleText {
    let name: String
    /// Different numbers give different strings.
    let number: Int
    let length: ClosedRange<Int>

    private var day: String { "\(2025 + number / 168)-\(padded(1 + number / 14 % 12))-\(15 + number % 14)" }
    private var time: String { "\(padded((9 + number / 60) % 24)):\(padded((30 + number) % 60)):00" }
    private var link: String { "https://shop.example/items/\(number + 1)" }
    private var suffix: String { number == 0 ? "" : String(number + 1) }

    private func padded(_ value: Int) -> String { (value < 10 ? "0" : "") + String(value) }

    /// Strings in a format: the usual spelling first, then others that a length or a pattern may call for.
    func inFormat(_ format: String) -> [String] {
        let filler = String(repeating: "a", count: max(1, length.lowerBound - 10))
        switch format {
        case "date-time": return ["Z", ".000Z", "+00:00", ".000000Z", ".000+00:00"].map { "\(day)T\(time)\($0)" }
        case "date": return [day]
        case "time": return [time + "Z", time + "+00:00", time + ".000Z"]
        case "duration": return ["PT\(number + 1)H30M", "P\(number + 1)D"]
        case "uuid", "guid": return [Format.uuid.example.dropLast(8) + String(0xA8E2_F470 + UInt64(number), radix: 16)]
        case "email", "idn-email": return ["user\(suffix)@mail.example", "\(filler)@a.example"]
        case "hostname", "idn-hostname": return ["api\(suffix).shop.example", "a.example"]
        case "uri", "url", "iri", "uri-template":
            return [link, "https://a.example", "https://a.example/\(filler)", "a:\(number)"]
        case "uri-reference", "iri-reference", "json-pointer": return ["/items/\(number + 1)", link] + byName
        case "relative-json-pointer": return [String(number)]
        case "ipv4": return ["192.0.2.\(1 + number % 254)"]
        case "ipv6": return ["2001:db8::\(1 + number % 9999)"]
        case "byte", "base64":
            let blocks = String(repeating: "YWJj", count: max(1, (length.lowerBound + 3) / 4))
            return [BinaryEncoding.base64.encode(Array("example\(suffix)".utf8)), blocks]
        case "int32", "int64", "uint32", "uint64", "integer", "snowflake": return [String(number + 1)]
        case "decimal", "double", "float", "number": return ["\(number + 1).50"]
        case "date-time-rfc-2822", "http-date": return ["Wed, 15 Jan 2025 \(time) GMT"]
        default: return []
        }
    }

    /// A guess from the name's last word, then the name itself, then filler.
    var byName: [String] {
        [guess, numbered, String(repeating: "x", count: max(0, length.lowerBound - short.count)) + short]
            .compactMap { $0 }
    }

    var guess: String? {
        let words: [String] = Words.split(name, finely: false)
        switch words.last ?? "" {
        case "url", "urls", "uri", "href", "link", "website": return link
        case "email", "emails": return inFormat("email").first
        case "uuid", "guid": return inFormat("uuid").first
        case "at" where words.count > 1, "timestamp": return inFormat("date-time").first
        case "date", "birthday": return day
        case "phone": return "+120255501\(padded(number % 100))"
        case "currency": return ["USD", "EUR", "JPY"][number % 3]
        case "country": return ["US", "DE", "JP"][number % 3]
        case "locale", "language": return ["en", "de", "ja"][number % 3]
        default: return nil
        }
    }

    /// The name and the number, cut or stretched to fit.
    var numbered: String {
        let words: [String] = Words.split(name, finely: false)
        let stem: String = words.isEmpty ? "text" : words.joined(separator: "-")
        let ending = "-\(number + 1)"
        let padding = String(repeating: "x", count: max(0, length.lowerBound - stem.count - ending.count))
        return length.upperBound > ending.count
            ? (stem + padding).prefix(length.upperBound - ending.count) + ending : short
    }

    private var short: String { String(String(number + 10, radix: 36).suffix(length.upperBound)) }
}
