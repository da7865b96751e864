import StubwrightDocument

/// One part of a multipart body (RFC 2046 and RFC 7578).
package struct MultipartPart {
    /// From the first header to the end of the content.
    package let whole: SourceSlice
    /// With names in lower case.
    package let headers: [NamedSlice]
    package let content: SourceSlice

    package func header(_ name: String) -> SourceSlice? { headers.first { $0.name == name }?.value }

    package var mediaType: MediaType? { header("content-type").map { MediaType($0.text) } }

    package var isFile: Bool { disposition("filename") != nil || disposition("filename*") != nil }

    /// Whether, in a body that a browser recorded, this stands for content that was left out or written as lossy text.
    package var mayBeLost: Bool {
        content.isEmpty ? isFile : content.source.bytes[content.range].hasReplacementCharacter
    }

    /// A parameter of `Content-Disposition`, such as `name`.
    package func disposition(_ wanted: String) -> String? {
        var rest: SourceSlice? = header("content-disposition")?.split(atFirst: ";").after
        while case (let name, let tail?)? = rest?.split(atFirst: "=") {
            let bytes = UnsafeBytes(rebasing: tail.source.bytes[tail.trimmed.range])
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
                value = tail.split(atFirst: ";").before.trimmed.bytes
            }
            if name.trimmed.text.lowercased() == wanted { return String(decoding: value, as: UTF8.self) }
            rest = tail.trimmed.dropping(index).split(atFirst: ";").after
        }
        return nil
    }

    /// The parts of a body. Where its type has no boundary, as in a fixture, the first line that starts with `--` gives it.
    /// Lines may end in a bare line feed, since editors and git rewrite a fixture's. `requireSound` allows neither.
    package static func all(in text: SourceSlice, of type: MediaType?) throws(Finding) -> [MultipartPart] {
        guard let boundary = type?.boundary ?? firstBoundary(in: text) else {
            throw Finding(
                .syntax, "this is not a multipart body: no line starts with \"--\" and a boundary", at: text.location)
        }
        let source: Source = text.source
        let marker: [UInt8] = Array("--\(boundary)".utf8)
        var parts: [MultipartPart] = []
        var start: Int?
        var rest: SourceSlice? = text.withoutByteOrderMark
        while let (line, next) = rest?.split(atFirst: "\n") {
            rest = next
            guard line.first == UInt8(ascii: "-"), source.bytes[line.range].starts(with: marker) else { continue }
            let tail: String = line.dropping(marker.count).trimmed.text
            guard tail.isEmpty || tail == "--" else { continue }
            if let start {
                var end: Int = max(start, line.offset - 1)
                if end > start, source.bytes[end - 1] == "\r" { end -= 1 }
                parts.append(try MultipartPart(SourceSlice(source, start..<end)))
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

    package static func firstBoundary(in text: SourceSlice) -> String? {
        var rest: SourceSlice? = text.withoutByteOrderMark
        while let (line, next) = rest?.split(atFirst: "\n") {
            if line.trimmed.range.count > 2, text.source.bytes[line.range].starts(with: "--".utf8) {
                return line.trimmed.dropping(2).text
            }
            rest = next
        }
        return nil
    }

    private init(_ whole: SourceSlice) throws(Finding) {
        var headers: [NamedSlice] = []
        var rest: SourceSlice = whole
        while !rest.isEmpty {
            let (line, next): (SourceSlice, SourceSlice?) = rest.split(atFirst: "\n")
            rest = next ?? whole.end
            if line.trimmed.isEmpty { break }
            if line.first?.isJSONSpace == true, let folded = headers.popLast() {
                let value = SourceSlice(whole.source, folded.value.offset..<line.range.upperBound)
                headers.append(NamedSlice(name: folded.name, key: folded.key, value: value.trimmed))
                continue
            }
            guard case (let name, let value?) = line.split(atFirst: ":"),
                !name.isEmpty, name.trimmed.bytes.allSatisfy({ $0.isASCIIAlphanumeric || $0 == "-" || $0 == "_" })
            else {
                throw Finding(
                    .syntax, "a part's header needs a name and a colon, and a blank line must stand before its content",
                    at: line.location)
            }
            headers.append(NamedSlice(name: name.trimmed.text.lowercased(), key: name, value: value.trimmed))
        }
        self.whole = whole
        self.headers = headers
        content = rest
    }
}
