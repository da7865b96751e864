import StubwrightDocument

/// What a server asks of a multipart body, beyond what it takes to find its parts.
extension MultipartPart {
    /// Throws if a server would refuse this body. Its type must have a boundary.
    package static func requireSound(_ text: SourceSlice, of type: MediaType) throws(Finding) {
        let parts: [MultipartPart] = try all(in: text, of: type)
        if let offset = bareLineFeeds(in: text, around: parts).first {
            throw Finding(
                .syntax, "this line of the multipart body ends in LF, where servers need CRLF",
                at: text.source.location(at: offset))
        }
        for part in parts {
            try part.requireSoundHeaders()
            try part.requireNoStraySpace()
            guard type.subtype == "form-data" else { continue }
            let disposition: SourceSlice? = part.header("content-disposition")
            guard let disposition, part.disposition("name")?.isEmpty == false else { throw part.namelessFinding }
            guard disposition.split(atFirst: ";").before.trimmed.text.lowercased() == "form-data" else {
                throw Finding(
                    .syntax, "the Content-Disposition of a form's part must start with \"form-data\"",
                    at: disposition.location)
            }
        }
    }

    /// A body that was written as an indented string literal has spaces where servers allow none.
    private func requireNoStraySpace() throws(Finding) {
        if let spaced = headers.first(where: { $0.key.trimmed.range != $0.key.range }) {
            throw Finding(.syntax, "a part's header may have no space around its name", at: spaced.key.location)
        }
        let head: Slice<UnsafeBytes> = whole.source.bytes[whole.offset..<content.offset]
        if head.last == 0x0A, head.dropLast(2).last?.isAny(of: " \t") == true {
            throw Finding(
                .syntax, "the line after a part's headers must be empty, but has spaces",
                at: whole.source.location(at: content.offset - 3))
        }
    }

    /// The line feeds with no carriage return among the boundaries and the parts' headers.
    package static func bareLineFeeds(in text: SourceSlice, around parts: [MultipartPart]) -> [Int] {
        guard let first = parts.first, let last = parts.last else { return [] }
        let bytes: UnsafeBytes = text.source.bytes
        // Of the text before the first boundary and after the last, only the break that leads to a boundary counts.
        let opening: Int = bytes[text.offset..<first.whole.offset - 1].lastIndex(of: 0x0A) ?? text.offset
        let starts: [Int] = [opening] + parts.map(\.content.range.upperBound)
        let ends: [Int] = parts.map(\.content.offset) + [min(last.whole.range.upperBound + 2, text.range.upperBound)]
        return zip(starts, ends).flatMap { start, end in
            (start..<end).filter { bytes[$0] == 0x0A && ($0 == text.offset || bytes[$0 - 1] != 0x0D) }
        }
    }

    package var namelessFinding: Finding {
        Finding(.syntax, "this part has no Content-Disposition header that names it", at: whole.location)
    }

    /// Throws unless the headers are ended, and `Content-Disposition` is a word and then `; name=value` pairs.
    package func requireSoundHeaders() throws(Finding) {
        if headers.last?.value.range.upperBound == whole.range.upperBound {
            throw Finding(.syntax, "a blank line must follow a part's headers", at: whole.end.location)
        }
        guard let disposition = header("content-disposition") else { return }
        var rest: Slice<UnsafeBytes> = whole.source.bytes[disposition.range]
        func fault(_ reason: String) -> Finding {
            Finding(
                .syntax, "this part's Content-Disposition header is broken: \(reason)",
                at: whole.source.location(at: rest.startIndex))
        }
        func skipWord(endedBy marks: StaticString) {
            rest = rest.drop(while: \.isJSONSpace).drop { !$0.isJSONSpace && !$0.isAny(of: marks) }
                .drop(while: \.isJSONSpace)
        }
        skipWord(endedBy: ";=\"")
        while !rest.isEmpty {
            guard rest.first == UInt8(ascii: ";") else {
                throw fault("a \";\" must come here, or a quote in the value must be written %22")
            }
            rest = rest.dropFirst().drop(while: \.isJSONSpace)
            if rest.isEmpty { break }
            skipWord(endedBy: ";=\"")
            guard rest.first == UInt8(ascii: "=") else { throw fault("a parameter has no \"=\"") }
            rest = rest.dropFirst().drop(while: \.isJSONSpace)
            guard rest.first == UInt8(ascii: "\"") else {
                skipWord(endedBy: ";\"")
                continue
            }
            var inner: Slice<UnsafeBytes> = rest.dropFirst()
            while let byte = inner.first, byte != "\"" { inner = inner.dropFirst(byte == "\\" ? 2 : 1) }
            guard !inner.isEmpty else { throw fault("this quote is never closed") }
            rest = inner.dropFirst().drop(while: \.isJSONSpace)
        }
    }
}
