import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// A body that has been read: its text, the value that it spells, and the schemas of that value.
/// Judging it, masking findings about it and redacting it all start from this.
package struct Payload: Sendable {
    /// Decoded to UTF-8 if the body is text. Findings point into this.
    package let source: Source
    package let mediaType: MediaType
    /// What the text was read as, which for JSON sent as plain text is not what it claims.
    package internal(set) var format: BodyFormat
    /// Nil where the body could not be read, or there was no need to.
    package internal(set) var document: Document?
    /// The schema of the whole value.
    var schema: Node?
    /// The schema of each item, where the value is a sequence.
    var itemSchema: Node?
    /// Set for an event stream, whose `document` is the list of its events.
    var events: EventReading?
    /// What reading found: a syntax error, a wrong part header, or that the body cannot be checked.
    package internal(set) var faults: [Finding] = []
    /// The parts whose content is not known, by their offsets, each with the reason: "was not captured".
    var unreadParts: [Int: String] = [:]
    /// As for `Recording`.
    private let isLossy: Bool

    /// The text alone, with nothing parsed yet.
    init(textOf body: Body, as mediaType: MediaType) {
        self.mediaType = mediaType
        isLossy = body.isLossy
        format = mediaType.format
        do {
            source = format.isText ? try body.source.decoded() : body.source
        } catch {
            source = body.source
            faults = [error]
        }
    }

    /// A body that nothing describes, and that need not be parsed.
    package init(_ body: Body) { self.init(textOf: body, as: body.mediaType ?? MediaType("text/plain")) }

    /// A whole file that one schema describes, or none.
    package init(_ body: Body, schema: Node? = nil, parse: (Source) throws(Finding) -> Document) {
        self.init(textOf: body, as: body.mediaType ?? .json)
        self.schema = schema
        guard faults.isEmpty else { return }
        do { document = try parse(source) } catch { faults = [error] }
    }

    /// Holds the value to its schemas. A repeated key is an error with or without one, since readers disagree on which
    /// value counts.
    func findings(by validator: Validator, direction: Direction?, subject: String) -> [Finding] {
        guard let document else { return isLossy ? faults.filter { !isAtLostCharacter($0) } : faults }
        // A finding that is excused by its place must not stand for others.
        let excusesSome: Bool = isLossy || !unreadParts.isEmpty || events?.hasSyntaxFaults == true
        let counter: RepeatCounter? = validator.options.countsRepeats && !excusesSome ? RepeatCounter() : nil
        func validate() -> [Finding] {
            var findings: [Finding] =
                schema.map {
                    validator.validate(
                        document.root, against: $0, direction: direction, subject: subject, countedBy: counter)
                }
                ?? []
            guard let itemSchema else { return findings }
            let event: String? = events.map { $0.schema.describesFields ? "the event" : "the event's data" }
            for (index, item) in document.root.items.enumerated() {
                findings += validator.validate(
                    item, against: itemSchema, direction: direction, subject: event ?? "item \(index)",
                    countedBy: counter)
            }
            return findings
        }
        var findings: [Finding] =
            events?.check(document, by: validator, validate) ?? duplicateKeys(in: document, countedBy: counter)
            + validate()
        findings += counter?.heldFindings ?? []
        findings += events?.findingsOfEndEvent(by: validator, direction: direction) ?? []
        for case let read? in isLossy ? [document, events?.data] : [] {
            findings = excusingLostCharacters(findings, in: read)
        }
        return faults + (unreadParts.isEmpty ? findings : excusingUnreadParts(findings, in: document))
    }

    /// For a file that stands for one schema, outside any operation.
    package func findings(with validators: ValidatorPool, options: ValidationOptions, direction: Direction?)
        -> [Finding]
    {
        validators.lend(options: options) { findings(by: $0, direction: direction, subject: "the document") }
            .about(SecretPolicy().evidence(of: self, marks: SecretMarks(validators, own: [schema].compactMap { $0 })))
    }

    private func duplicateKeys(in document: Document, countedBy counter: RepeatCounter?) -> [Finding] {
        guard let counter else { return document.duplicateKeyFindings }
        return document.duplicateKeys.sorted { $0.repeated.cursor < $1.repeated.cursor }.flatMap { repeated, first in
            counter.findings(under: .duplicateKey, key: repeated.cursor) { .duplicate(key: repeated, of: first) }
        }
    }

    private func isAtLostCharacter(_ fault: Finding) -> Bool {
        source.bytes.dropFirst(fault.location?.offset ?? 0).prefix(3).hasReplacementCharacter
    }

    /// Without the findings that turn on what a string with U+FFFD really held. Its type is still known.
    private func excusingLostCharacters(_ findings: [Finding], in document: Document) -> [Finding] {
        var strings: Set<String> = []
        var holders: Set<Node> = []
        for node in (0..<document.size).lazy.map(document.node(at:))
        where node.kind == .string && node.cursor.text.hasReplacementCharacter {
            strings.insert((node.isKey ? node.parent ?? node : node).pointer)
            var holder: Node? = node.parent
            while let next = holder, holders.insert(next).inserted { holder = next.parent }
        }
        let around: Set<String> = Set(holders.map(\.pointer))
        let wholeRules: [Rule] = [.anyOf, .oneOf, .not, .enum, .const, .contains, .uniqueItems]
        return findings.filter { finding in
            guard let pointer = finding.pointer, finding.rule != .type, !finding.isFatal else { return true }
            return !strings.contains(pointer) && !(around.contains(pointer) && wholeRules.contains(finding.rule))
        }
    }

    /// Puts a warning in the place of the errors that come only from reading a part whose content is not known.
    private func excusingUnreadParts(_ findings: [Finding], in document: Document) -> [Finding] {
        guard findings.hasErrors else { return findings }
        let files: [Node] = (0..<document.size).map(document.node(at:)).filter {
            $0.kind == .string && unreadParts[$0.location.offset] != nil
        }
        let own: [String: Node] = Dictionary(files.map { ($0.pointer, $0) }) { first, _ in first }
        let lists: [String: Node] = Dictionary(files.map { ($0.parent?.pointer ?? "", $0) }) { first, _ in first }
        var excused: Set<Node> = []
        return findings.compactMap { finding in
            guard finding.severity == .error, !finding.isFatal, let pointer = finding.pointer,
                let file = own[pointer] ?? (finding.rule == .uniqueItems ? lists[pointer] : nil)
            else { return finding }
            guard excused.insert(file).inserted else { return nil }
            let reason: String = unreadParts[file.location.offset] ?? ""
            return Finding(
                .uncheckedBody, "the part at \(file.pointer.quoted) \(reason), so it was not checked", at: file)
        }
    }
}
