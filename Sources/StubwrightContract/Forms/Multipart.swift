import StubwrightDocument

/// One part of a multipart body (RFC 2046 and RFC 7578).
struct MultipartPart {
    /// From the first header to the end of the content.
    let whole: Passage
    /// With names in lower case.
    let headers: [Pair]
    let content: Passage

    func header(_ name: String) -> Passage? { headers.first { $0.name == name }?.value }

    var mediaType: MediaType? { header("content-type").map { MediaType($0.text) } }

    /// A parameter of `Content-Disposition`, such as `name`.
    func disposition(_ wanted: String) -> String? {
        var rest: Passage? = header("content-disposition")?.cut(at: ";").after
        while case (let name, let tail?)? = rest?.cut(at: "=") {
            let bytes: [UInt8] = tail.trimmed.bytes
            var value: [UInt8] = []
            var index = 0
            if bytes.first == UInt8(ascii: "\"") {
                index = 1
                while index < bytes.count, bytes[index] != "\"" {
                    if bytes[index] == "\\", index + 1 < bytes.count { index += 1 }
                    value.append(bytes[index])
                    index += 1
                }
            } else {
                value = tail.cut(at: ";").before.trimmed.bytes
            }
            if name.trimmed.text.lowercased() == wanted { return String(decoding: value, as: UTF8.self) }
            rest = tail.trimmed.dropping(index).cut(at: ";").after
        }
        return nil
    }

    /// The parts of a body. With no `boundary`, as in a fixture, the first line that starts with `--` gives it.
    /// Lines may end in a bare line feed, since editors and git rewrite a fixture's.
    static func all(in text: Passage, boundary stated: String?) throws(Finding) -> [MultipartPart] {
        let source: Source = text.source
        let marker: [UInt8] = if let stated { Array("--\(stated)".utf8) } else { try firstMarker(in: text) }
        var parts: [MultipartPart] = []
        var start: Int?
        var rest: Passage? = text
        while let (line, next) = rest?.cut(at: "\n") {
            rest = next
            guard line.first == UInt8(ascii: "-"), source.bytes[line.range].starts(with: marker) else { continue }
            let tail: String = line.dropping(marker.count).trimmed.text
            guard tail.isEmpty || tail == "--" else { continue }
            if let start {
                var end: Int = max(start, line.offset - 1)
                if end > start, source.bytes[end - 1] == "\r" { end -= 1 }
                parts.append(try MultipartPart(Passage(source, start..<end)))
            }
            if tail == "--" { return parts }
            start = next?.offset ?? text.end.offset
        }
        let shown = String(decoding: marker, as: UTF8.self)
        guard start != nil else {
            throw Finding(
                .syntax, "the multipart body has no line \(shown.quoted), which its Content-Type gives as the boundary",
                at: text.location)
        }
        throw Finding(
            .syntax, "the multipart body ends without its closing line, \((shown + "--").quoted)",
            at: text.end.location)
    }

    private static func firstMarker(in text: Passage) throws(Finding) -> [UInt8] {
        var rest: Passage? = text
        while let (line, next) = rest?.cut(at: "\n") {
            if line.trimmed.range.count > 2, text.source.bytes[line.range].starts(with: "--".utf8) {
                return line.trimmed.bytes
            }
            rest = next
        }
        throw Finding(
            .syntax, "this is not a multipart body: no line starts with \"--\" and a boundary", at: text.location)
    }

    private init(_ whole: Passage) throws(Finding) {
        var headers: [Pair] = []
        var rest: Passage = whole
        while !rest.isEmpty {
            let (line, next): (Passage, Passage?) = rest.cut(at: "\n")
            rest = next ?? whole.end
            if line.trimmed.isEmpty { break }
            if line.first?.isJSONSpace == true, let folded = headers.popLast() {
                let value = Passage(whole.source, folded.value.offset..<line.range.upperBound)
                headers.append(Pair(name: folded.name, key: folded.key, value: value.trimmed))
                continue
            }
            guard case (let name, let value?) = line.cut(at: ":"),
                name.trimmed.bytes.allSatisfy({ $0.isASCIIAlphanumeric || $0 == "-" || $0 == "_" })
            else {
                throw Finding(
                    .syntax, "a blank line must stand between a part's headers and its content", at: line.location)
            }
            headers.append(Pair(name: name.trimmed.text.lowercased(), key: name, value: value.trimmed))
        }
        self.whole = whole
        self.headers = headers
        content = rest
    }
}
