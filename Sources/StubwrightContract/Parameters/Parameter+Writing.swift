import StubwrightDocument
import StubwrightHTTP

/// The reverse of `StyleReader`: a value as its style lays it out.
extension Parameter {
    /// The text for this parameter's place: what fills a path's variable, a header's value, or whole `name=value`
    /// pairs of a query or a cookie header. A string is taken as one value, never as already laid out.
    package func text(of value: JSON) -> String {
        let key: String = escaped(name)
        if let content {
            if place == .querystring, content.type.format == .form, case .object(let members) = value {
                return members.flatMap { bracketed($0.value, under: $0.key) }.joined(separator: "&")
            }
            let text: String = escaped(content.type.isJSON ? value.text() : Self.plain(value))
            return place == .query || place == .cookie ? "\(key)=\(text)" : text
        }
        let pairs: [String]? = serialization.explodes ? explodedPairs(of: value) : nil
        let joined: String = joined(value, at: serialization.delimiters[...])
        switch serialization.style {
        case .simple: return value.isObject ? pairs?.joined(separator: ",") ?? joined : joined
        case .label:
            guard serialization.explodes else { return "." + joined }
            return "." + (value.isObject ? (pairs ?? []).joined(separator: ".") : self.joined(value, at: ["."]))
        case .matrix: return ";" + (pairs?.joined(separator: ";") ?? (joined.isEmpty ? key : "\(key)=\(joined)"))
        case .deepObject: return bracketed(value, under: name).joined(separator: "&")
        case .form, .cookie, .spaceDelimited, .pipeDelimited:
            return pairs?.joined(separator: place == .cookie ? "; " : "&") ?? "\(key)=\(joined)"
        }
    }

    static func plain(_ value: JSON) -> String {
        if case .string(let text) = value { return text }
        return value == .null ? "" : value.text()
    }

    private func escaped(_ text: String) -> String {
        guard escaping != .verbatim else { return text }
        return text.percentEncoded(
            keeping: place == .query && node["allowReserved"]?.bool == true ? ":/?@!$'()*,;" : "")
    }

    private func explodedPairs(of value: JSON) -> [String]? {
        let inner: ArraySlice<Unicode.Scalar> = serialization.delimiters.dropFirst()
        switch value {
        case .array(let items): return items.map { "\(escaped(name))=\(joined($0, at: inner))" }
        case .object(let members): return members.map { "\(escaped($0.key))=\(joined($0.value, at: inner))" }
        default: return nil
        }
    }

    private func joined(_ value: JSON, at delimiters: ArraySlice<Unicode.Scalar>) -> String {
        guard let delimiter = delimiters.first else { return escaped(Self.plain(value)) }
        let items: [JSON]
        switch value {
        case .array(let all): items = all
        case .object(let members): items = members.flatMap { [.string($0.key), $0.value] }
        default: return escaped(Self.plain(value))
        }
        let separator: String = delimiter == "," ? "," : escaped(String(delimiter))
        return items.map { joined($0, at: delimiters.dropFirst()) }.joined(separator: separator)
    }

    private func bracketed(_ value: JSON, under key: String) -> [String] {
        switch value {
        case .array(let items): items.enumerated().flatMap { bracketed($1, under: "\(key)[\($0)]") }
        case .object(let members): members.flatMap { bracketed($0.value, under: "\(key)[\($0.key)]") }
        default: ["\(key.percentEncoded())=\(escaped(Self.plain(value)))"]
        }
    }
}

extension JSON {
    fileprivate var isObject: Bool {
        if case .object = self { true } else { false }
    }
}
