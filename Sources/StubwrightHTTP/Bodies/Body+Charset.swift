import StubwrightDocument

extension MediaType {
    /// The charset, if one other than UTF-8 is named.
    package var foreignCharset: String? {
        parameters["charset"].flatMap { $0.isEmpty || $0.squeezed.contains(substring: "utf8") ? nil : $0 }
    }
}

extension Body {
    /// The charset that the body claims, where reading it as UTF-8 would give other text. A byte order mark overrules it.
    package var unreadableCharset: String? {
        guard let mediaType, mediaType.format.isText, let charset = mediaType.foreignCharset, source.encoding == .utf8
        else { return nil }
        let text: [UInt8] = mediaType.format == .form ? bytes.percentDecoded : bytes
        // UTF-16 has zeros between its letters, and ISO 2022 switches alphabets with an escape.
        guard !text.contains(0), !text.contains(0x1B) else { return charset }
        // JSON and events are UTF-8 whatever their label says, and are decoded so.
        if [.json, .jsonSequence, .eventStream].contains(mediaType.format) { return text.isUTF8 ? nil : charset }
        let extendsASCII: Bool = !["utf", "ucs", "unicode", "hz"].contains(where: charset.squeezed.hasPrefix)
        return extendsASCII && text.allSatisfy { $0 < 0x80 } ? nil : charset
    }
}

extension String {
    /// The letters and digits alone, in lower case.
    fileprivate var squeezed: String {
        String(decoding: utf8.filter(\.isASCIIAlphanumeric).map(\.lowercasedASCII), as: UTF8.self)
    }
}
