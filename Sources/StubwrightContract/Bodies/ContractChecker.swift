import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Checks payloads against one contract, with no I/O. Findings have their default severities, and may show
/// secrets, until they have been through `FindingFinisher`. Safe to share between threads.
package struct ContractChecker: Sendable {
    package let contract: Contract
    package var options: ValidationOptions
    /// Only the command-line tool has one. Without it, a YAML body is reported as unchecked.
    package var readYAML: (@Sendable (Source) -> Result<Document, Finding>)?

    package init(contract: Contract, options: ValidationOptions = ValidationOptions()) {
        self.contract = contract
        self.options = options
    }

    /// Whether the operation has such a part in such a media type, and whether the body fits its schema.
    package func findings(for body: Body, as part: BodyPart, of operation: APIOperation) -> [Finding] {
        findings(for: body, against: expectation(for: body.mediaType, as: part, of: operation))
    }

    /// What bodies of this type must satisfy. Many fixtures can share the answer.
    package func expectation(for mediaType: MediaType?, as part: BodyPart, of operation: APIOperation)
        -> BodyExpectation
    {
        BodyExpectation(demand: demand(for: mediaType, as: part, of: operation), place: (operation, part))
    }

    private func demand(for mediaType: MediaType?, as part: BodyPart, of operation: APIOperation)
        -> BodyExpectation.Demand
    {
        let direction: Direction = part == .request ? .request : .response
        do {
            let declaration: BodyDeclaration? = try contract.body(part, of: operation)
            if let content = declaration?.content(for: mediaType) { return .content(content, direction) }
            if let declaration, !declaration.contents.isEmpty {
                return .undeclared(undeclared(mediaType ?? .json, in: declaration, as: part, of: operation))
            }
            if declaration == nil, case .response(let key) = part {
                return .undeclared(try undeclared(key, of: operation))
            }
            return .noBody(unexpectedBody(part, of: operation, declaredAt: declaration?.node ?? operation.node))
        } catch {
            return .unusable(error)
        }
    }

    package func findings(for body: Body, against expectation: BodyExpectation) -> [Finding] {
        // One loan for reading and judging, since threads contend for each.
        contract.withValidator(options: options) { validator in
            let payload: Payload = payload(of: body, against: expectation, by: validator)
            return findings(for: payload, against: expectation, by: validator).about(
                evidence(of: payload, against: expectation))
        }
    }

    func payload(of body: Body, against expectation: BodyExpectation) -> Payload {
        contract.withValidator(options: options) { payload(of: body, against: expectation, by: $0) }
    }

    private func payload(of body: Body, against expectation: BodyExpectation, by validator: Validator) -> Payload {
        guard case .content(let content, let direction) = expectation.demand else {
            // The contract has nothing to say about this body, but it must still be the JSON that it claims to be.
            guard body.mediaType?.isJSON == true, !body.isEmpty, !body.isLossy, body.unreadableCharset == nil
            else { return Payload(body) }
            return Payload(body) { text throws(Finding) in try Document.parse(json: text) }
        }
        return PayloadReader(body: body, content: content, direction: direction, validator: validator, checker: self)
            .payload()
    }

    /// These findings have no evidence, so they are for a verdict and not for print.
    func findings(for payload: Payload, against expectation: BodyExpectation, by validator: Validator) -> [Finding] {
        var mismatch: Finding
        switch expectation.demand {
        case .unusable(let defect): return [defect]
        case .content(_, let direction):
            return payload.findings(by: validator, direction: direction, subject: "the body")
        case .noBody(let finding):
            guard !payload.source.bytes.allSatisfy(\.isJSONSpace) else { return [] }
            mismatch = finding
        case .undeclared(let finding): mismatch = finding
        }
        mismatch.location = Location(path: payload.source.path)
        mismatch.pointer = ""
        guard mismatch.severity != .error, payload.mediaType.isJSON else { return [mismatch] }
        return [mismatch] + payload.faults + (payload.document?.duplicateKeyFindings ?? [])
    }

    private func undeclared(_ key: ResponseKey, of operation: APIOperation) throws(Finding) -> Finding {
        let declared: [ResponseKey] = try contract.responses(of: operation).map(\.key)
        let nearest: ResponseKey? = declared.min {
            abs(($0.status ?? 0) - (key.status ?? 0)) < abs(($1.status ?? 0) - (key.status ?? 0))
        }
        let place: Location = (operation.node["responses"] ?? operation.node).keyLocation
        let listing: String =
            declared.isEmpty ? "it declares no response" : "it declares \(declared.map(\.text).listed("and", most: 12))"
        return Finding(
            .undeclaredStatus,
            "\(operation.identifier) declares no \(key.text) response\(nearest.map { "; the nearest is \($0.text)" } ?? "")",
            at: nil,
            severity: key.isFailure ? .warning : .error, notes: [Note(listing, at: place)]
        ).with(subject: key.text)
    }

    private func undeclared(
        _ type: MediaType, in declaration: BodyDeclaration, as part: BodyPart, of operation: APIOperation
    ) -> Finding {
        let declared: [String] = declaration.contents.map(\.mediaType.text)
        let nearest: String = Spelling.nearest(to: type.essence, among: declared) ?? ""
        return Finding(
            .undeclaredMediaType, "\(part.phrase(of: operation)) cannot be \(type.essence); the nearest is \(nearest)",
            at: nil,
            notes: [
                Note(
                    "it can be \(declared.listed("or"))",
                    at: (declaration.node["content"] ?? declaration.node).keyLocation)
            ]
        ).with(subject: type.essence)
    }

    /// Contracts often list an error status and say nothing of its body, so there it is only a warning.
    private func unexpectedBody(_ part: BodyPart, of operation: APIOperation, declaredAt node: Node) -> Finding {
        let isFailure: Bool = if case .response(let key) = part { key.isFailure } else { false }
        return Finding(
            .unexpectedBody, "\(part.phrase(of: operation)) has no body in the contract", at: nil,
            severity: isFailure ? .warning : .error, notes: [Note("no content is declared here", at: node.keyLocation)])
    }
}

/// What a contract says about one kind of body. The findings in it lack the body's location.
package struct BodyExpectation: Sendable {
    package enum Demand: Sendable {
        case content(MediaContent, Direction)
        /// The body must be empty, or else gets this finding.
        case noBody(Finding)
        /// The status or the media type is not in the contract.
        case undeclared(Finding)
        case unusable(Finding)
    }

    package let demand: Demand
    /// Whose body this is. What the operation marks as secret anywhere counts for a body that fits no declaration.
    package let place: (operation: APIOperation, part: BodyPart)?

    package static func content(_ content: MediaContent, _ direction: Direction) -> BodyExpectation {
        BodyExpectation(demand: .content(content, direction), place: nil)
    }

    package var content: MediaContent? { if case .content(let content, _) = demand { content } else { nil } }
}

extension BodyPart {
    /// As in "the 200 response of coinList".
    package func phrase(of operation: APIOperation) -> String {
        guard case .response(let key) = self else { return "the request of \(operation.identifier)" }
        return "the \(key.text) response of \(operation.identifier)"
    }
}
