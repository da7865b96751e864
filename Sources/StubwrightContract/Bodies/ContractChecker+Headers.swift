import StubwrightDocument
import StubwrightHTTP

/// The headers that are saved with a response fixture.
extension ContractChecker {
    /// Holds a file of headers to the response that it is saved for.
    /// - Parameter supplied: the headers, in lower case, that a stub sends even if the file lacks them.
    package func findings(
        forHeadersIn source: Source, as key: ResponseKey, of operation: APIOperation, supplied: Set<String>
    ) -> [Finding] {
        do {
            let file = try HeaderFile(source)
            let sent: Set<String> = Set(file.headers.fields.map { $0.name.lowercased() })
            let excused: Set<String> = supplied.union(HeaderFile.framing).subtracting(sent)
            let declared: [Parameter] = try declaredHeaders(key, of: operation).filter {
                !excused.contains($0.name.lowercased())
            }
            let findings: [Finding] = findings(for: file.headers, against: declared, as: key, of: operation)
            // The message's first line is its status.
            let places: [Location] = [file.status?.location ?? Location(path: source.path)] + file.locations
            return try statusFindings(of: file, as: key, of: operation)
                + findings.map { finding in
                    finding.moving { $0.path == "response" ? places.dropFirst($0.position.line - 1).first ?? $0 : $0 }
                }
        } catch {
            return [error]
        }
    }

    /// `4XX` and `default` stand only for the statuses that no narrower response claims.
    private func statusFindings(of file: HeaderFile, as key: ResponseKey, of operation: APIOperation) throws(Finding)
        -> [Finding]
    {
        guard let (code, location) = file.status else { return [] }
        let stated: ResponseKey = .exact(code)
        if stated.candidates.contains(key),
            try contract.response(of: operation, for: stated)?.key == contract.response(of: operation, for: key)?.key
        {
            return []
        }
        return [
            Finding(
                .undeclaredStatus,
                "these headers came with status \(code), but are saved for \(BodyPart.response(key).phrase(of: operation))",
                at: location,
                notes: [Note("save the headers of that response, or put this file beside another fixture")]
            ).withoutExcerpt
        ]
    }

    /// The secrets of a file of headers, whether or not anything is wrong with it.
    package func evidence(ofHeadersIn source: Source, as key: ResponseKey, of operation: APIOperation) -> Evidence {
        guard let file = try? HeaderFile(source) else { return .withheld }
        return evidence(of: Self.message(file.headers, key), as: key, of: operation)
    }

    fileprivate func findings(
        for headers: HTTPHeaders, against declared: [Parameter], as key: ResponseKey, of operation: APIOperation
    ) -> [Finding] {
        let message: MessageText = Self.message(headers, key)
        let findings: [Finding] = contract.withValidator(options: options) { validator in
            var check = ParameterCheck(
                message, direction: .response, owner: BodyPart.response(key).phrase(of: operation),
                validator: validator, security: Security(contract))
            for header in declared { check.check(header: header) }
            return check.findings
        }
        return findings.about(evidence(of: message, as: key, of: operation))
    }

    fileprivate func declaredHeaders(_ key: ResponseKey, of operation: APIOperation) throws(Finding) -> [Parameter] {
        guard let declaration = try contract.body(.response(key), of: operation) else { return [] }
        return try contract.headers(of: declaration.node)
    }

    private func evidence(of message: MessageText, as key: ResponseKey, of operation: APIOperation) -> Evidence {
        Evidence {
            ReadExchange.Message(message, as: .response(key), of: operation, checker: self)
                .parts(by: SecretPolicy(contract))
        }
    }

    fileprivate static func message(_ headers: HTTPHeaders, _ key: ResponseKey) -> MessageText {
        MessageText(HTTPResponse(status: key.status ?? 200, headers: headers))
    }
}

extension Redactor {
    /// The headers of a response that the contract declares, redacted, as the text of a `HeaderFile`. `dropped` names
    /// those that would break the contract only because of a stand-in.
    package func headerFile(from response: HTTPResponse, of operation: APIOperation, checker: ContractChecker) -> (
        content: Outcome, dropped: [String]
    ) {
        let key: ResponseKey = .exact(response.status)
        let lines: [String: [HTTPHeaders.Field]] = Dictionary(grouping: HeaderFile.lines(of: response.headers).fields) {
            $0.name.lowercased()
        }
        let headers: [Parameter] = (try? checker.declaredHeaders(key, of: operation)) ?? []
        let headersByName: [String: [Parameter]] = Dictionary(grouping: headers) { $0.name.lowercased() }
        // In the contract's spelling and order, since HTTP/2 puts every name in lower case.
        let declared = HTTPHeaders(
            headers.flatMap { header in
                (lines[header.name.lowercased()] ?? []).map { HTTPHeaders.Field(header.name, $0.value) }
            })
        guard !declared.fields.isEmpty else { return (Outcome(bytes: []), []) }
        let message = ReadExchange.Message(
            ContractChecker.message(declared, key), as: .response(key), of: operation, checker: checker)
        func breaks(_ field: HTTPHeaders.Field) -> Bool {
            let own: [Parameter] = headersByName[field.name.lowercased()] ?? []
            return checker.findings(for: HTTPHeaders([field]), against: own, as: key, of: operation).hasErrors
        }
        var kept = HTTPHeaders()
        var dropped: [String] = []
        var replacements = 0
        // The policy may not have read this response as the contract marks it, and one header may repeat another.
        let informed: SecretPolicy = policy.knowing(message.parts(by: policy).flatMap(\.values))
        for (original, value) in zip(declared.fields, message.redactedHead(by: informed).values) {
            let field = HTTPHeaders.Field(original.name, value)
            guard field == original || !breaks(field) || breaks(original) else {
                dropped.append(original.name)
                continue
            }
            kept.fields.append(field)
            if field != original { replacements += 1 }
        }
        return (Outcome(bytes: HeaderFile.bytes(of: kept), replacements: replacements), dropped)
    }
}
