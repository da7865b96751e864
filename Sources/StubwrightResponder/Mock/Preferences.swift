import StubwrightDocument
import StubwrightHTTP

/// What a request's `Prefer` headers ask of a mock: `code=404`, `example=NAME`, or both.
struct Preferences: Sendable {
    private(set) var code: String?
    private(set) var example: String?

    var isEmpty: Bool { code == nil && example == nil }

    init() {}

    /// Takes them out of the headers, since a contract may declare a `Prefer` of its own.
    init(takenFrom headers: inout HTTPHeaders) {
        guard headers["Prefer"] != nil else { return }
        headers.fields = headers.fields.compactMap { field in
            guard field.isNamed("Prefer") else { return field }
            let items: [(text: String, separator: String)] = Self.items(in: field.value)
            let others: [(text: String, separator: String)] = items.filter { !take($0.text) }
            guard others.count < items.count else { return field }
            let rest: String = others.dropLast().map { $0.text + $0.separator }.joined() + (others.last?.text ?? "")
            return rest.trimmed.isEmpty ? nil : HTTPHeaders.Field(field.name, rest.trimmed)
        }
    }

    /// Whether the item is one of ours. The first of each name counts, as RFC 7240 says.
    private mutating func take(_ item: String) -> Bool {
        guard case (let name, let written?) = item.split(atFirst: "=") else { return false }
        var value: String = written.trimmed
        if value.utf8.count > 1, value.hasPrefix("\""), value.hasSuffix("\"") {
            value = String(value.dropFirst().dropLast())
        }
        switch name.trimmed.lowercased() {
        case "code": code = code ?? value
        case "example": example = example ?? value
        default: return false
        }
        return true
    }

    private static func items(in text: String) -> [(text: String, separator: String)] {
        var items: [(text: String, separator: String)] = [("", "")]
        var isQuoted = false
        for character in text {
            if character == "\"" { isQuoted.toggle() }
            if !isQuoted, character == "," || character == ";" {
                items[items.count - 1].separator = String(character)
                items.append(("", ""))
            } else {
                items[items.count - 1].text.append(character)
            }
        }
        return items
    }
}
