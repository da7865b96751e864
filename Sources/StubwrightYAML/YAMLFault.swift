import StubwrightDocument

/// Puts libyaml's complaint into plain words, by looking at the text where it stopped. No message quotes that text,
/// which may be a secret.
struct YAMLFault {
    private let failure: YAMLEvents.Failure
    private let source: Source
    private let offset: Int
    /// Where the scalar or container that was being read starts.
    private let contextOffset: Int

    /// `parsed` is the text that libyaml saw, which has as many characters as `source`.
    init(_ failure: YAMLEvents.Failure, in source: Source, parsed: Source) {
        var offsets = CharacterOffsets(source.bytes)
        let mark: Int? = failure.byteOffset.map { UnsafeBytes(rebasing: parsed.bytes.prefix($0)).codePointCount }
        self.failure = failure
        self.source = source
        contextOffset = offsets.offset(of: failure.contextMark)
        offset = offsets.offset(of: mark ?? failure.mark)
    }

    var finding: Finding {
        if failure.byteOffset != nil { return fault(encodingMessage) }
        let bytes: UnsafeBytes = source.bytes
        if let marker = conflictMarker { return fault("this is a merge conflict marker", at: marker) }
        if let cause = PastedText.cause(ofFailureAt: offset, in: source) { return cause }
        if says("tab character") || (says("cannot start any token") && next == "\t") {
            let isIndentation: Bool = bytes[lineStart(offset)..<offset].allSatisfy(\.isJSONSpace)
            return fault("\(isIndentation ? "this line is indented with" : "this is") a tab; YAML allows only spaces")
        }
        if was("quoted scalar"), says("end of stream") || says("document indicator") {
            return fault("this quote is never closed", at: contextOffset)
        }
        if says("escape") || says("hexdecimal") || says("hexadecimal") {
            return fault("YAML has no such escape; write a backslash as \\\\, or use single quotes")
        }
        if says("cannot start any token") { return startsWithIndicator(at: offset) }
        if was("an alias") || was("an anchor") || was("a tag") || was("a directive") || says("undefined tag handle") {
            return startsWithIndicator(at: contextOffset)
        }
        if was("block scalar") {
            return fault(
                "the text of a block goes on the lines below its | or >; put other text that starts so in quotes",
                at: contextOffset)
        }
        if let quote = runawayQuote {
            return fault("the quote that opens here is not closed on its line", at: quote)
                .noting(Note("the quoted text runs on to here", at: source.location(at: offset)))
        }
        return structureFault
    }

    private var structureFault: Finding {
        if says("mapping values are not allowed") {
            return fault(
                "this colon cannot start a value: put text that contains \": \" in quotes, "
                    + "or line the key up with its neighbours")
        }
        if says("could not find expected ':'") {
            return fault("expected a key with a colon and a space after it, or deeper indentation", at: contextOffset)
        }
        if says("unexpected ':'") { return fault("inside brackets, text with this colon must be in quotes") }
        if says("sequence entries are not allowed") {
            return fault("a list starts on a line of its own; put text that starts with - in quotes")
        }
        if was("flow") {
            guard offset < source.bytes.count || was("flow node") else {
                return fault("this bracket is never closed", at: contextOffset)
            }
            guard !was("flow node") else {
                return fault(offset < source.bytes.count ? "expected a value" : "the YAML stops inside a bracket")
            }
            return fault("expected a comma or a closing \(was("mapping") ? "brace" : "bracket")")
                .noting(Note("it opens here", at: source.location(at: contextOffset)))
        }
        if says("expected key") || says("expected '-'") || says("expected <document start>") {
            guard source.bytes[lineStart(offset)..<offset].allSatisfy(\.isJSONSpace) else {
                return fault("more text follows a finished value; put all of it in quotes, and escape quotes inside it")
            }
            return fault("this line does not line up with the keys or list items above it; check its indentation")
        }
        if says("expected node content") { return startsWithIndicator(at: offset) }
        return fault("this is not valid YAML: \(failure.problem)")
    }

    private var encodingMessage: String {
        if source.bytes.starts(with: [0x1F, 0x8B]) { return "this is not YAML: it is compressed with gzip" }
        if source.bytes.prefix(512).contains(0) { return "this is not YAML: it is binary data" }
        guard says("control characters") else { return "this is not valid UTF-8; save the file as UTF-8" }
        return "YAML allows this control character only as an escape in double quotes"
    }

    /// A marker on the line where libyaml stopped, or where the unfinished key began.
    private var conflictMarker: Int? {
        [lineStart(contextOffset), lineStart(offset)].first { start in
            ["<<<<<<< ", "=======", ">>>>>>> "].contains { source.bytes[start...].starts(with: $0.utf8) }
        }
    }

    /// A quote that was left open swallows the lines down to the next one, and libyaml stops just after that.
    private var runawayQuote: Int? {
        let bytes: UnsafeBytes = source.bytes
        let line: Int = lineStart(offset)
        guard let close = bytes[line..<offset].firstIndex(where: { $0 == "\"" || $0 == "'" }),
            bytes[line..<offset].filter({ $0 == bytes[close] }).count == 1,
            let open = bytes[..<line].lastIndex(of: bytes[close]), open >= 2, bytes[open - 1] == " ",
            bytes[open - 2] == ":" || bytes[open - 2] == "-"
        else { return nil }
        return open
    }

    private func startsWithIndicator(at start: Int) -> Finding {
        guard start < source.bytes.count, "@`%*&!|>?:,]}".utf8.contains(source.bytes[start]) else {
            return fault("expected a value", at: start)
        }
        return fault("text that starts with \(Unicode.Scalar(source.bytes[start])) must be in quotes", at: start)
    }

    private var next: UInt8 { offset < source.bytes.count ? source.bytes[offset] : 0 }

    private func says(_ words: String) -> Bool { failure.problem.contains(substring: words) }
    private func was(_ words: String) -> Bool { failure.context.contains(substring: words) }

    private func lineStart(_ place: Int) -> Int {
        source.bytes[..<place].lastIndex(where: \.isLineBreak).map { $0 + 1 } ?? 0
    }

    private func fault(_ message: String, at place: Int? = nil) -> Finding {
        Finding(.syntax, message, at: source.location(at: place ?? offset))
    }
}
