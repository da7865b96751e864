import StubwrightContract
import StubwrightDocument
import StubwrightSchema

/// What `lint` asks of a file, whatever its contract says.
package struct Hygiene: Sendable {
    package enum Content: Sendable {
        /// Held to every rule.
        case json
        /// YAML or JSON Lines, which must be plain UTF-8.
        case structuredText
        /// Searched for secrets, and otherwise taken as meant: another format, or a fixture that is broken on purpose.
        case verbatim
        /// A `HeaderFile`, which is searched for secrets as a HAR file's headers are.
        case headers
    }

    package var content: Content
    package var layout: Layout?
    package var policy: SecretPolicy = SecretPolicy()

    package init(_ content: Content, layout: Layout? = nil) {
        self.content = content
        self.layout = layout
    }

    /// The findings have no excerpts: without the schema, nothing tells which values on a line are secret.
    /// - Parameter countsRepeats: as for `ValidationOptions`.
    package func findings(in file: Source, countsRepeats: Bool = false) -> [Finding] {
        faults(in: file, countsRepeats: countsRepeats).map(\.withoutExcerpt)
    }

    private func faults(in file: Source, countsRepeats: Bool) -> [Finding] {
        guard let text = (try? file.decoded()) ?? (content == .headers ? file : nil) else {
            return secrets(in: file.bytes.indices, of: file)
        }
        guard content != .headers else {
            return policy.credentials(inHeaderFile: text).map {
                finding(for: $0, in: text.bytes, at: text.location(at: $0.range.lowerBound), nil)
            }
        }
        var found: [Finding] = content == .verbatim ? [] : encodingFindings(of: file)
        guard let json = LooseJSON(text) else { return found + secrets(in: text.bytes.indices, of: text) }
        found += json.comments.flatMap { secrets(in: $0, of: text) }
        for item in policy.credentials(in: json.document) {
            let place: Location = text.location(at: item.node.location.offset)
            found.append(finding(for: item.secret, in: item.node.cursor.text, at: place, item.node.pointer))
        }
        guard content == .json else { return found }
        found += json.comments.map {
            Finding(.comment, "JSON has no comments", at: text.location(at: $0.lowerBound), cause: "")
        }
        found += json.trailingCommas.map {
            Finding(.trailingComma, "JSON allows no trailing comma", at: text.location(at: $0), cause: "")
        }
        found += largeIntegers(in: json.document, of: text, countedBy: countsRepeats ? RepeatCounter() : nil)
        return found + layoutFindings(of: text, json)
    }

    /// The file with each fault mended that has one right answer, and whose rule is on. Nil if there is none.
    package func mended(_ file: Source, rules: RuleSettings) -> [UInt8]? {
        guard content != .verbatim, content != .headers, file.encoding == .utf8 || rules.isOn(.encoding),
            let text = try? file.decoded(), text.encoding == .utf8
        else { return nil }
        defer { withExtendedLifetime((file, text)) {} }
        var bytes: [UInt8] = Array(text.bytes)
        if content == .json, let json = LooseJSON(text) {
            let parts: [Range<Int>] =
                (rules.isOn(.comment) ? json.comments : [])
                + (rules.isOn(.trailingComma) ? json.trailingCommas.map { $0..<$0 + 1 } : [])
            bytes = LooseJSON.removing(parts, from: text.bytes)
            if let layout, rules.isOn(.layout), parts.count == json.comments.count + json.trailingCommas.count {
                bytes = bytes.withUnsafeBufferPointer(layout.applied)
            }
        }
        return bytes.elementsEqual(file.bytes) ? nil : bytes
    }

    private func secrets(in range: Range<Int>, of text: Source) -> [Finding] {
        let part = UnsafeBytes(rebasing: text.bytes[range])
        return policy.credentials(in: part).map {
            finding(for: $0, in: part, at: text.location(at: range.lowerBound + $0.range.lowerBound), nil)
        }
    }

    /// The secret is the subject, which no report prints and a baseline saves only as a digest.
    private func finding(for secret: Secret, in text: UnsafeBytes, at location: Location, _ pointer: String?) -> Finding
    {
        // Git may change the line ends of a private key from one checkout to the next.
        let value = String(decoding: text[secret.range].filter { $0 != 0x0D }, as: UTF8.self)
        return Finding(
            .secret, "this looks like \(secret.kind)", at: location, pointer: pointer,
            notes: [Note("write REDACTED in its place, and revoke it if it is real")], cause: secret.kind
        ).with(subject: value)
    }

    private func encodingFindings(of file: Source) -> [Finding] {
        let fault: String
        switch file.encoding {
        case .utf8: return []
        case .utf8WithMark: fault = "starts with a byte order mark"
        case .utf16: fault = "is saved as UTF-16"
        case .utf32: fault = "is saved as UTF-32"
        }
        return [
            Finding(
                .encoding, "the file \(fault), where a server sends plain UTF-8", at: Location(path: file.path),
                cause: fault)
        ]
    }

    private func largeIntegers(in document: Document, of text: Source, countedBy counter: RepeatCounter?) -> [Finding] {
        var found: [Finding] = []
        var cursor: Cursor = document.root.cursor
        for _ in 0..<document.size {
            if cursor.isPlainInteger, cursor.text.count > 18, Number(cursor.text).int64 == nil {
                let node: Node = document.node(cursor)
                func words() -> Finding {
                    Finding(
                        .largeInteger, "this integer does not fit in Swift's Int64",
                        at: text.location(at: node.location.offset), pointer: node.pointer, cause: "")
                }
                found += counter?.findings(under: .largeInteger, words) ?? [words()]
            }
            cursor = cursor.successor
        }
        return found + (counter?.heldFindings ?? [])
    }

    private func layoutFindings(of text: Source, _ json: LooseJSON) -> [Finding] {
        guard let layout, json.comments.isEmpty, json.trailingCommas.isEmpty else { return [] }
        let wanted: [UInt8] = layout.applied(to: text.bytes)
        guard !wanted.elementsEqual(text.bytes) else { return [] }
        let agreed: Int = zip(wanted, text.bytes).prefix { $0 == $1 }.count
        return [
            Finding(
                .layout, "the file is not laid out with an indent of \(layout.indent) and a final line break",
                at: text.location(at: agreed), cause: "")
        ]
    }
}

extension Rule {
    /// Whether `check` never reports it.
    package var isOnlyLinted: Bool { [.secret, .encoding, .largeInteger, .layout].contains(self) }

    /// Whether `lint --fix` mends it.
    package var isMendable: Bool { [.encoding, .comment, .trailingComma, .layout].contains(self) }
}
