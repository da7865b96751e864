import StubwrightDocument

/// The wording of what passes the schema but deserves a word.
extension Explainer {
    /// - Parameter isValid: whether the payload has no fault. A subtype would repeat the faults of its base.
    func isWorthSaying(_ remark: Remark, isValid: Bool) -> Bool {
        func fits(_ schema: Schema) -> Bool { validator.run(schema, node(remark.value), direction, .verdict).isValid }
        switch remark.kind {
        case .describesObject: return false
        case .wrongDirection: return remark.value != root.cursor && node(remark.value).key != nil
        case .subtype(let named): return isValid && !fits(named)
        case .mismatch(let named, _): return !fits(named)
        case .relativeURI, .overlap, .nested: return true
        }
    }

    func findings(for remark: Remark) -> [Finding] {
        let schema: Schema = remark.schema
        switch remark.kind {
        case .describesObject: return []
        case .nested(let findings): return findings
        case .wrongDirection:
            let value: Node = node(remark.value)
            let isRequest: Bool = direction == .request
            let message: String =
                isRequest
                ? "is read-only, so a request should leave it out" : "is write-only, so a response must not hold it"
            return [
                finding(
                    isRequest ? .readOnly : .writeOnly, "\(subject(value)) \(message)", about: value,
                    "\(owner(of: schema)) says so here", schema.location(of: isRequest ? .readOnly : .writeOnly))
            ]
        case .relativeURI:
            let value: Node = node(remark.value)
            let words = "is \(value.brief), which is not an absolute URI"
            var finding: Finding = finding(
                .relativeURI, "\(subject(value)) \(words)", about: value,
                "\(owner(of: schema)) asks for one here; \"uri-reference\" would allow it", schema.location(of: .format)
            )
            finding.disclosure.quotes = [Quote(words, of: value, otherwise: "is not an absolute URI")]
            return [finding]
        case .overlap(let branches):
            let value: Node = node(remark.value)
            return [
                finding(
                    .overlappingBranches,
                    "\(subject(value)) fits \(Self.names(of: branches)); only the discriminator tells them apart",
                    about: value,
                    "\"oneOf\" asks for exactly one here", schema.location(of: .oneOf))
            ]
        case .mismatch(let named, let matched):
            return mismatch(remark, fits: Self.names(of: [matched]), not: named, Self.names(of: [named]))
        case .subtype(let named):
            return mismatch(remark, fits: owner(of: schema), not: named, named.ownerName ?? "the subtype")
        }
    }

    /// For a value that does not fit the schema that its discriminator names.
    private func mismatch(_ remark: Remark, fits fitting: String, not named: Schema, _ name: String) -> [Finding] {
        let outcome: Validator.Outcome = validator.run(
            named, root.document.node(remark.value), direction, .explanation(branches: 1))
        let value: Node = node(remark.value)
        let reasons: [Finding] = outcome.refusal.map { [$0] } ?? outcome.faults.prefix(3).flatMap { findings(for: $0) }
        var finding: Finding = finding(
            .discriminatorMismatch,
            "\(subject(value)) fits \(fitting), but not \(name), which its discriminator names", about: value,
            "the discriminator is here", remark.schema.location(of: .discriminator),
            hints: reasons.map { Note($0.message, at: $0.location) })
        finding.disclosure.quotes = reasons.flatMap(\.disclosure.quotes)
        return [finding.with(subject: distinction(of: outcome.faults, wordedAs: named.ownerName ?? ""))]
    }
}
