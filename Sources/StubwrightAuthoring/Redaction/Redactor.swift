import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Turns a real body into a fixture that can be committed.
package struct Redactor: Sendable {
    package struct Outcome: Sendable {
        package var bytes: [UInt8]
        package var replacements: Int = 0
    }

    static let placeholder: String = "REDACTED"
    /// A shorter credential would be found inside ordinary words.
    private static let shortest: Int = 6

    /// Each known credential, in each spelling that a server might echo it in.
    private let known: [[UInt8]]

    package init(credentials: [String] = []) {
        let spellings: [String] = credentials.flatMap { credential -> [String] in
            let escaped = String(JSON.string(credential).text().dropFirst().dropLast())
            return [
                credential, credential.percentEncoded(), credential.percentDecoded, escaped,
                escaped.split(atEach: "/").joined(separator: "\\/"),
            ]
        }
        known = Set(spellings.map { Array($0.utf8) }).filter { $0.count >= 4 }
            .sorted { $0.lexicographicallyPrecedes($1) }
    }

    package static func isCredentialName(_ name: String) -> Bool {
        HARCredentials(names: []).isCredential(name.lowercased())
    }

    /// JSON is laid out with `indent`, and ends in a line break. Throws, with no location, if the body cannot be read,
    /// or if it cannot be rid of its secrets without breaking the contract.
    package func fixture(
        from body: Body, as part: BodyPart, of operation: APIOperation, checker: ContractChecker, indent: Int = 2
    ) throws(Finding) -> Outcome {
        let expectation: BodyExpectation = checker.expectation(for: body.mediaType, as: part, of: operation)
        let content: MediaContent? = if case .content(let content, _) = expectation { content } else { nil }
        let outcome: Outcome = try DeepStack.run {
            checker.contract.withValidator(options: checker.options) { validator in
                Result { () throws(Finding) -> Outcome in
                    let outline: SchemaOutline = validator.outline(at: content?.itemSchema ?? content?.schema)
                    var values = ValueRedactor(redactor: self, validator: validator)
                    let bytes: [UInt8] = try values.redact(body, describedBy: outline, indent: indent)
                    return Outcome(bytes: bytes, replacements: values.replacements)
                }
            }
        }.get()
        guard outcome.replacements > 0 else { return outcome }
        func errors(in source: Source) -> Int {
            checker.findings(for: Body(source: source, mediaType: body.mediaType), against: expectation)
                .filter { $0.severity == .error }.count
        }
        guard errors(in: Source(path: body.source.path, bytes: outcome.bytes)) <= errors(in: body.source) else {
            throw .notSaved("no stand-in for its secrets satisfies the contract")
        }
        return outcome
    }

    /// Where `text` holds a known credential or a well-known kind of token.
    func ranges(in text: UnsafeBytes) -> [Range<Int>] {
        let bytes: [UInt8] = Array(text)
        var found: [Range<Int>] = Secret.all(inText: text).map(\.range)
        for credential in known where credential.count >= Self.shortest || credential == bytes {
            var start = 0
            while let offset = bytes.firstOffset(of: credential, from: start) {
                start = offset + credential.count
                found.append(offset..<start)
            }
        }
        return found
    }

    /// The finding with no known credential in its words or its excerpts, even where a message has clipped one.
    package func masking(_ finding: Finding) -> Finding {
        var masked: Finding = finding
        masked.message = masking(finding.message)
        masked.pointer = finding.pointer.map(masking)
        masked.notes = finding.notes.map { Note(masking($0.message), at: $0.location) }
        return masked
    }

    package func hideCredentials(in source: Source) {
        for range in beginnings(in: Array(source.bytes)) { source.hide(range) }
    }

    private func masking(_ text: String) -> String {
        String(decoding: Self.replacing(beginnings(in: Array(text.utf8)), in: Array(text.utf8)), as: UTF8.self)
    }

    private func beginnings(in text: [UInt8]) -> [Range<Int>] {
        var found: [Range<Int>] = []
        for credential in known {
            var start = 0
            while let offset = text.firstOffset(of: Array(credential.prefix(8)), from: start) {
                start = offset + zip(text[offset...], credential).prefix { $0 == $1 }.count
                found.append(offset..<start)
            }
        }
        return found
    }

    /// The ranges may overlap, and may come in any order.
    static func replacing(_ ranges: [Range<Int>], in text: [UInt8], with word: String = placeholder) -> [UInt8] {
        var result: [UInt8] = []
        var end = 0
        for range in ranges.sorted(by: { $0.lowerBound < $1.lowerBound }) where !range.isEmpty {
            if range.lowerBound >= end { result += text[end..<range.lowerBound] + word.utf8 }
            end = max(end, range.upperBound)
        }
        return result + text[end...]
    }
}

extension Finding {
    package static func notSaved(_ reason: String) -> Finding { Finding(.notSaved, reason, at: nil) }
}
