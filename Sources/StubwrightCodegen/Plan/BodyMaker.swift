import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSampling
import StubwrightSchema

/// Supplies the responses that have no fixture. Each body has passed the check that a fixture would get.
struct BodyMaker {
    struct Made {
        let bytes: [UInt8]
        let mediaType: MediaType
        let origin: StubPlan.Origin
    }

    private struct Key: Hashable {
        let schema: Node
        let mediaType: MediaType
    }

    private let checker: ContractChecker
    private var contract: Contract { checker.contract }
    /// A large API gives hundreds of responses one schema.
    private var samples: [Key: Made] = [:]

    init(_ generator: StubGenerator) {
        let judge = EncryptedValueJudge(cipher: WithheldKeys(names: generator.keyNames))
        checker = ContractChecker(
            contract: generator.contract, options: ValidationOptions(rules: generator.rules, encryption: judge))
    }

    /// JSON if the response can be that, and an example before a sample. Throws why the first type has neither.
    mutating func body(for declaration: BodyDeclaration, of subject: String) throws(Finding) -> Made {
        let preferred: [MediaContent] = declaration.content(for: nil).map { [$0] } ?? []
        var failures: [Finding] = []
        for content in preferred + declaration.contents.filter({ $0.mediaType != preferred.first?.mediaType }) {
            if let example = examples(of: content).first(where: { fault(of: $0, in: content) == nil }) {
                return example
            }
            do {
                return try sample(of: content, for: subject)
            } catch {
                failures.append(error)
            }
        }
        throw failures[0]
    }

    /// `given`, and a value for each other header that the response must have.
    func headers(of declaration: BodyDeclaration?, beside given: [(name: String, value: String)])
        -> [(name: String, value: String)]
    {
        var headers: [(name: String, value: String)] = []
        var taken: Set<String> = []
        for header in given where taken.insert(header.name.lowercased()).inserted { headers.append(header) }
        taken.formUnion(["content-type", "content-length", "content-encoding"])
        for member in (try? declaration?.node["headers"].map(contract.resolve))?.members ?? [] {
            guard let header = try? contract.resolve(member.value), header["required"]?.bool == true,
                header["schema"] != nil, taken.insert(member.name.lowercased()).inserted
            else { continue }
            let content = MediaContent(header: header)
            let sampler = Sampler(
                contract: contract, content: content, direction: .response, subject: member.name)
            guard let value = try? sampler.sample().value.document().root, value.kind != .object else { continue }
            let items: [Node] = value.kind == .array ? value.items : [value]
            headers.append((member.name, items.compactMap(\.scalarText).joined(separator: ",")))
        }
        return headers
    }

    /// Those of the media type, then those of its schema, each in every spelling that may be meant.
    private func examples(of content: MediaContent) -> some Sequence<Made> {
        var values: [Node] = ((try? contract.examples(of: content)) ?? []).map(\.value)
        for schema in [content.schema, try? content.schema.map(contract.resolve)] {
            values += [schema?["example"]].compactMap { $0 } + (schema?["examples"]?.items ?? [])
        }
        let type: MediaType = content.mediaType.type == "text" ? MediaType("text/plain") : .json
        let sent: MediaType = content.mediaType.isWildcard ? type : content.mediaType
        return values.lazy.flatMap { (value: Node) -> [Made] in
            var texts: [String] = []
            // JSON is often written inside a string.
            if let text = value.string,
                !sent.isJSON || [.object, .array].contains((try? Document.parse(json: text))?.root.kind)
            {
                texts.append(text)
            }
            if sent.isJSON { texts.append(value.json(indent: 2)) }
            return texts.map { Made(bytes: Array($0.utf8), mediaType: sent, origin: .example) }
        }
    }

    private mutating func sample(of content: MediaContent, for subject: String) throws(Finding) -> Made {
        // The sampler starts from the entry's example, which makes the sample that entry's alone.
        let hasExample: Bool = content.node["example"] != nil || content.node["examples"] != nil
        let key: Key? = (hasExample ? nil : content.schema).map { schema in
            let named: Node? = schema.count == 1 ? try? schema["$ref"].map(contract.registry.target(of:)) : nil
            return Key(schema: named ?? schema, mediaType: content.mediaType)
        }
        if let known = key.flatMap({ samples[$0] }) { return known }
        let body: SampledBody = try Sampler(
            contract: contract, content: content, direction: .response, subject: subject
        ).body(indent: 2)
        let made = Made(bytes: body.bytes, mediaType: body.mediaType, origin: .sample)
        if var fault = fault(of: made, in: content) {
            fault.message = "in its sample, \(fault.message)"
            fault.location = fault.notes.first?.location
            throw fault
        }
        if let key { samples[key] = made }
        return made
    }

    /// A rule that the project has relaxed still counts, since nobody chose this body.
    private func fault(of made: Made, in content: MediaContent) -> Finding? {
        let findings: [Finding] = checker.findings(
            for: Body(source: Source(path: "", bytes: made.bytes), mediaType: made.mediaType),
            against: .content(content, .response))
        return (findings + checker.options.rules.apply(to: findings)).first { $0.severity == .error }
    }
}

/// Rejects whatever one of the project's keys would have to decrypt, without reading any: a key may be on one
/// machine and not on the next, and the output must be the same on both.
private struct WithheldKeys: Cipher {
    let names: Set<String>

    func decrypt(_ value: Ciphertext, as declaration: EncryptedDeclaration) throws(CipherFailure) -> [UInt8] {
        guard declaration.algorithm != .opaque, let name = declaration.keyName, names.contains(name) else {
            throw .unavailable(reason: "there is no key")
        }
        throw .rejected(reason: "would have to be encrypted with the key \(name.quoted)")
    }

    func encrypt(
        _ plaintext: [UInt8], as declaration: EncryptedDeclaration, using generator: inout some RandomNumberGenerator
    ) throws(CipherFailure) -> String {
        throw .unavailable(reason: "there is no key")
    }
}
