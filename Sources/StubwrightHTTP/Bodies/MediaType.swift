import StubwrightDocument

package struct MediaType: Hashable, Sendable {
    /// In lower case, as is `subtype`.
    package let type: String
    package let subtype: String
    /// Names are in lower case, and values have no quotes.
    package let parameters: [String: String]
    /// As written.
    package let text: String
    package let format: BodyFormat

    package static func == (left: MediaType, right: MediaType) -> Bool { left.text == right.text }
    package func hash(into hasher: inout Hasher) { hasher.combine(text) }

    package static let json: MediaType = MediaType(parsing: "application/json")
    package static let any: MediaType = MediaType("*/*")

    package init(_ text: String) { self = text == Self.json.text ? .json : MediaType(parsing: text) }

    private init(parsing text: String) {
        self.text = text
        var pieces: [[UInt8]] = [[]]
        var isQuoted = false
        for byte in text.utf8 {
            if byte == "\"" {
                isQuoted.toggle()
            } else if byte == ";", !isQuoted {
                pieces.append([])
            } else {
                pieces[pieces.count - 1].append(byte)
            }
        }
        let parts: [String] = pieces.map { String(decoding: $0, as: UTF8.self) }
        let name: (before: String, after: String?) = parts[0].trimmed.lowercased().split(atFirst: "/")
        type = name.before
        subtype = name.after ?? (name.before == "*" ? "*" : "")
        format = BodyFormat(type: type, subtype: subtype)
        let pairs: [(String, String)] = parts.dropFirst().map { $0.split(atFirst: "=") }.compactMap { name, value in
            value.map { (name.trimmed.lowercased(), $0.trimmed) }
        }
        parameters = Dictionary(pairs) { first, _ in first }
    }

    /// Without parameters.
    package var essence: String { "\(type)/\(subtype)" }
    package var isWildcard: Bool { type == "*" || subtype.hasPrefix("*") }
    /// What stands between the parts of a multipart body.
    package var boundary: String? { parameters["boundary"].flatMap { $0.isEmpty ? nil : $0 } }
    package var isJSON: Bool { format == .json }
    /// Whether it is a type that servers put on any text, JSON included.
    package var isGenericText: Bool { essence == "text/plain" || essence == "text/html" }

    /// How well a body of this type fits a declared one: lower is closer, and nil is not at all.
    package func distance(to declared: MediaType) -> Int? {
        if subtype == declared.subtype, type == declared.type {
            let agrees: Bool = declared.parameters.allSatisfy { parameters[$0]?.lowercased() == $1.lowercased() }
            guard agrees else { return 3 }
            return declared.parameters.count == parameters.count ? 0 : declared.parameters.isEmpty ? 2 : 1
        }
        let isGeneric: Bool = [subtype, declared.subtype].contains { ["json", "xml", "*+json", "*+xml"].contains($0) }
        if isGeneric, format == declared.format, format == .json || format == .xml {
            return declared.isWildcard ? 4 : declared.parameters.isEmpty ? 5 : 6
        }
        if format == declared.format, format == .jsonSequence || format == .yaml { return 6 }
        guard declared.subtype == "*" else { return nil }
        return declared.type == type ? 7 : declared.type == "*" ? 8 : nil
    }
}

/// File extensions, which is all that a fixture has to say what it is.
extension MediaType {
    private static let byExtension: KeyValuePairs<String, String> = [
        "json": "application/json", "txt": "text/plain", "text": "text/plain", "html": "text/html", "htm": "text/html",
        "xml": "application/xml", "csv": "text/csv", "yaml": "application/yaml", "yml": "application/yaml",
        "form": "application/x-www-form-urlencoded", "multipart": "multipart/form-data", "jsonl": "application/jsonl",
        "ndjson": "application/x-ndjson", "sse": "text/event-stream", "bin": "application/octet-stream",
        "pdf": "application/pdf", "zip": "application/zip", "png": "image/png", "jpg": "image/jpeg",
        "jpeg": "image/jpeg",
        "gif": "image/gif", "webp": "image/webp", "heic": "image/heic", "svg": "image/svg+xml", "mp3": "audio/mpeg",
        "mp4": "video/mp4", "geojson": "application/geo+json",
    ]

    package init?(fileExtension: String) {
        guard fileExtension != "json" else {
            self = .json
            return
        }
        let name: String = fileExtension.lowercased()
        guard let known = Self.byExtension.first(where: { $0.key == name })?.value else { return nil }
        self = MediaType(known)
    }

    /// The extension for a fixture of this type, if there is one that leads back to it.
    package var fileExtension: String? {
        Self.byExtension.first { $0.value == essence }?.key
            ?? Self.byExtension.first { MediaType($0.value).distance(to: self) != nil }?.key
    }
}
