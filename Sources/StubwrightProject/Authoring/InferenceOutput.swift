import StubwrightAuthoring
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema
import StubwrightYAML

/// The file that `infer` saves to: a new one, or a contract that it made and now adds to.
package struct InferenceOutput: Sendable {
    /// Nil unless the file is to be added to.
    package let base: InferredContract?

    private let path: String
    private let isForced: Bool
    private let old: Source?
    private let document: Document?

    /// Reads the file at once, so that an edit that is saved while the samples are read is not replaced.
    package init(path: String, isForced: Bool) {
        self.path = path
        self.isForced = isForced
        let old: Source? = Disk().existingFile(at: path)
        let document: Document? = isForced ? nil : old.flatMap { try? Document.parse(jsonOrYAML: $0.decoded()) }
        self.old = old
        self.document = document
        base = document.flatMap { InferredContract($0.root) }
    }

    /// `draft` is finished, and has only this operation.
    package func file(for draft: JSON, of operation: OperationDraft, samples: [(part: BodyPart, payload: Payload)])
        throws(Finding) -> NewFile
    {
        guard let base, let old, let document else { return try whole(InferredContract.marking(draft)) }
        let title = "\(operation.method) \(operation.path)"
        let extended: JSON = base.adding(operation, from: draft)
        guard [.utf8, .utf8WithMark].contains(old.encoding), let text = document.text(extendedTo: extended) else {
            throw .unwritable(
                path, "\(title) cannot be added without changing other lines; leave out --output, and paste it in")
        }
        let keys: [String] = try requireFit(of: samples, to: title, in: Source(path: path, bytes: text))
        let unlisted: [String] = Self.remarks(onNewKeys: keys, of: samples.map(\.payload))
        guard extended != JSON(document.root) else {
            return NewFile(path, old.copiedBytes, replacing: old, remark: unlisted.joined())
        }
        let mark: [UInt8] = old.encoding == .utf8WithMark ? Array("\u{FEFF}".utf8) : []
        let remark: String = (["added to it: \(title.printable)"] + unlisted).joined(separator: "; ")
        return NewFile(path, mark + text, replacing: old, remark: remark)
    }

    private static func remarks(onNewKeys keys: [String], of samples: [Payload]) -> [String] {
        guard !keys.isEmpty else { return [] }
        var policy = SecretPolicy()
        policy.learn(from: samples.map { SecretPolicy().evidence(of: $0) })
        let shown: [String] = keys.map { ($0.withUTF8Bytes(policy.holdsSecret(key:)) ? Placeholder.mask : $0).quoted }
        return [
            "it does not declare the \(keys.count == 1 ? "key" : "keys") \(shown.listed("and")), "
                + "and infer changes no schema that is there; edit that schema"
        ]
    }

    private func whole(_ contract: JSON) throws(Finding) -> NewFile {
        var file = NewFile(path, contract: contract)
        guard let old else { return file }
        if !old.isBlank, DescriptionKind(of: old) != .contract {
            file.refusal = "this file exists and is not a contract, so not even --force replaces it"
        } else if isForced {
            file.replaced = old
        } else {
            // It may be infer's own with a slip in an edit, which is to be mended and not forced away.
            if !old.isBlank { _ = try Document.parse(jsonOrYAML: try old.decoded()) }
            file.refusal =
                "this file exists, and nothing was written: infer adds only to OpenAPI 3.1 or later with "
                + "`\(InferredContract.mark.key): stubwright` under `info`; --force replaces it"
        }
        return file
    }

    /// A body that the contract had already is left as it is, so a sample of it may not fit. Returns the keys
    /// that fit only because nothing is said of them.
    private func requireFit(of samples: [(part: BodyPart, payload: Payload)], to title: String, in text: Source)
        throws(Finding) -> [String]
    {
        let contract = try Contract(
            name: Path.stem(of: path), document: try Document.parse(jsonOrYAML: text), loader: ReferenceLoader(Disk()))
        let operation: APIOperation = try contract.operation(named: title)
        let checker = ContractChecker(contract: contract)
        var keys: Set<String> = []
        for (part, payload) in samples {
            // The document of a JSON sample has blanks in the place of its comments.
            let source: Source = (payload.mediaType.isJSON ? payload.document?.source : nil) ?? payload.source
            let body = Body(source: source, mediaType: payload.mediaType)
            let errors: [Finding] = checker.findings(for: body, as: part, of: operation).filter {
                $0.severity == .error
            }
            if let fatal = errors.first(where: \.isFatal) { throw fatal }
            guard let first = errors.first else {
                keys.formUnion(checker.undescribedKeys(in: body, as: part, of: operation))
                continue
            }
            var refusal: Finding = .unwritable(
                path, "this contract describes \(part.phrase(of: operation)) already, and a sample does not fit it")
            refusal.notes = [
                Note(first.message, at: first.location),
                Note("edit that schema, or take the body out of the contract and infer it from all of its samples"),
            ]
            throw refusal.retelling([first])
        }
        return keys.sorted()
    }
}
