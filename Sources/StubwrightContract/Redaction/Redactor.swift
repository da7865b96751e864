import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Puts a stand-in in the place of each secret of a body, and leaves every other byte as it was.
package struct Redactor: Sendable {
    package struct Outcome: Sendable {
        package var bytes: [UInt8]
        package var replacements: Int

        package init(bytes: [UInt8], replacements: Int = 0) {
            self.bytes = bytes
            self.replacements = replacements
        }
    }

    package let policy: SecretPolicy

    /// The policy should have learned from all of the capture or run, since one message may repeat another's secret.
    package init(_ policy: SecretPolicy) { self.policy = policy }

    /// Throws `not-saved`, with no location, if the body cannot be read well enough to clear it, or if it cannot be rid
    /// of its secrets without breaking the contract. Text comes back as UTF-8.
    /// - Parameter saved: the fixture that this is to replace. What was redacted in it by hand stays so.
    package func redacted(
        _ body: Body, against contract: (checker: ContractChecker, expectation: BodyExpectation)?,
        replacing saved: Body? = nil
    ) throws(Finding) -> Outcome {
        func read(_ body: Body) -> Payload {
            contract.map { $0.checker.payload(of: body, against: $0.expectation) } ?? Payload(body)
        }
        if let charset = body.unreadableCharset { throw .notSaved("it is in the charset \(charset.printable)") }
        let payload: Payload = read(body)
        let marks: SecretMarks = contract.map { $0.checker.contract.marks(for: $0.expectation) } ?? SecretMarks()
        let byHand = HandRedactions(in: saved, of: payload.source)
        // A body may repeat its own secret, so it is searched once to learn and once to find.
        let informed: SecretPolicy = policy.knowing(
            policy.parts(of: payload, marks: marks).values + byHand.secrets.flatMap(\.spreading))
        let edits: [(range: Range<Int>, bytes: [UInt8])] = try informed.search(marks: marks) { search in
            Result { () throws(Finding) in
                let found: BodySecrets = search.secrets(in: payload, own: marks.own)
                if let obstacle = found.obstacle { throw .notSaved(obstacle) }
                let isNumbered: Bool = [.json, .jsonSequence, .eventStream, .form].contains(payload.format)
                return try self.edits(
                    for: (found.secrets + byHand.secrets).redactable, byHand, isNumbered: isNumbered, search)
            }
        }.get()
        let outcome = Outcome(bytes: Array(payload.source.bytes).replacing(edits), replacements: edits.count)
        guard byHand.survive(in: outcome.bytes) else {
            throw .notSaved("the live answer would undo what was redacted by hand")
        }
        guard !edits.isEmpty, let (checker, expectation) = contract else { return outcome }
        func errors(in payload: Payload) -> Int {
            checker.contract.withValidator(options: checker.options) {
                checker.findings(for: payload, against: expectation, by: $0)
            }
            .count { $0.severity == .error }
        }
        guard errors(in: read(Body(bytes: outcome.bytes, mediaType: body.mediaType))) <= errors(in: payload) else {
            throw .notSaved("no stand-in for its secrets satisfies the contract")
        }
        return outcome
    }

    /// A body as a fixture: redacted, and if it is JSON laid out with `indent`.
    package func fixture(
        from body: Body, as part: BodyPart, of operation: APIOperation, checker: ContractChecker, indent: Int = 2,
        replacing saved: Body? = nil
    ) throws(Finding) -> Outcome {
        let parts: [MultipartPart]? =
            body.lacksFiles
            ? try? MultipartPart.all(in: SourceSlice(body.source), of: body.mediaType)
            : []
        guard let parts, !parts.contains(where: \.mayBeLost) else {
            throw .notSaved("the capture does not hold its files")
        }
        let expectation: BodyExpectation = checker.expectation(for: body.mediaType, as: part, of: operation)
        var outcome: Outcome = try redacted(body, against: (checker, expectation), replacing: saved)
        if (body.mediaType ?? .json).isJSON, (try? Body(bytes: outcome.bytes).json()) != nil {
            outcome.bytes = outcome.bytes.withUnsafeBufferPointer(Layout(indent: indent).applied)
        }
        return outcome
    }

    /// Where they are numbered, equal secrets get equal stand-ins and others do not, so that keys and `uniqueItems` hold.
    private func edits(for secrets: [Secret], _ byHand: HandRedactions, isNumbered: Bool, _ search: SecretSearch)
        throws(Finding) -> [(range: Range<Int>, bytes: [UInt8])]
    {
        var ordinals: [[UInt8]: Int] = [:]
        var edits: [(range: Range<Int>, bytes: [UInt8])] = []
        for secret in secrets {
            let ordinal: Int = isNumbered ? ordinals[secret.value] ?? ordinals.count + 1 : 1
            ordinals[secret.value] = ordinal
            let text: String =
                if let kept = byHand.placeholders[secret.range] { kept } else {
                    secret.escapings.reduce(try standIn(for: secret, ordinal: ordinal, search)) { $1.escaped($0) }
                }
            edits.append((secret.range, Array(text.utf8)))
        }
        return edits
    }

    /// The plainest value that each schema accepts which accepted the secret.
    private func standIn(for secret: Secret, ordinal: Int, _ search: SecretSearch) throws(Finding) -> String {
        let text = String(decoding: secret.value, as: UTF8.self)
        let original: Node = try (secret.isNumber ? JSON.number(text) : .string(text)).document().root
        func accepts(_ value: Node, _ schema: Schema) -> Bool {
            (try? search.validator?.accepts(value, schema)) ?? false
        }
        let schemas: [Schema] = secret.schemas.compactMap { search.validator?.schema(at: $0) }.filter {
            accepts(original, $0)
        }
        for candidate in StandIns.candidates(for: original, ordinal: ordinal, schemas: schemas) {
            guard let value = try? candidate.document().root, let written = value.scalarText, written != text,
                schemas.allSatisfy({ accepts(value, $0) }),
                written.withUTF8Bytes({
                    policy.credentials(in: $0).isEmpty && search.known.ranges(in: $0, reach: .nowhere).isEmpty
                })
            else { continue }
            return written
        }
        throw .notSaved("no stand-in for its secrets satisfies the contract")
    }
}

extension Finding {
    package static func notSaved(_ reason: String) -> Finding { Finding(.notSaved, reason, at: nil) }
}
