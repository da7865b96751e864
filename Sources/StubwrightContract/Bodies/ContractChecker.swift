import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// The bytes of a request or response, and what they claim to be.
package struct Body: Sendable {
    package var source: Source
    /// Nil where nothing says: the body is then taken for what the contract declares.
    package var mediaType: MediaType?
    /// As for `HTTPBody.withoutFiles`.
    var lacksFiles: Bool = false

    package init(source: Source, mediaType: MediaType? = nil) {
        self.source = source
        self.mediaType = mediaType
    }
}

/// Checks payloads against one contract, with no I/O. Findings have their default severities: `options.rules.apply`
/// is the caller's last step. Safe to share between threads.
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
        var mismatch: Finding
        switch expectation {
        case .unusable(let defect): return [defect]
        case .content(let content, let direction):
            return contract.withValidator(options: options) { validator in
                BodyReader(body: body, content: content, direction: direction, validator: validator, checker: self)
                    .findings()
            }
        case .noBody(let finding):
            guard (try? body.source.decoded())?.bytes.allSatisfy(\.isJSONSpace) != true else { return [] }
            mismatch = finding
        case .undeclared(let finding): mismatch = finding
        }
        mismatch.location = Location(path: body.source.path)
        mismatch.pointer = ""
        guard mismatch.severity != .error, body.mediaType?.isJSON == true, !body.source.bytes.isEmpty else {
            return [mismatch]
        }
        // The contract has nothing to say about this body, but it must still be JSON.
        do {
            return [mismatch] + (try Document.parse(json: body.source).duplicateKeyFindings)
        } catch {
            return [mismatch, error]
        }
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
            severity: key.isFailure ? .warning : .error, notes: [Note(listing, at: place)])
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
            ])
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
package enum BodyExpectation: Sendable {
    case content(MediaContent, Direction)
    /// The body must be empty, or else gets this finding.
    case noBody(Finding)
    /// The status or the media type is not in the contract.
    case undeclared(Finding)
    case unusable(Finding)
}

extension BodyPart {
    /// As in "the 200 response of coinList".
    package func phrase(of operation: APIOperation) -> String {
        guard case .response(let key) = self else { return "the request of \(operation.identifier)" }
        return "the \(key.text) response of \(operation.identifier)"
    }
}
