import StubwrightDocument
import StubwrightHTTP

/// A decrypted value on its way through its schema. What comes back is worded from the contract alone, so that no
/// value, length or undeclared key of the plaintext reaches a report.
struct Plaintext {
    private let source: Source
    private let schema: Node
    private let site: EncryptedSite

    private static let containerKeywords: [String] = [
        "properties", "required", "additionalProperties", "patternProperties", "items", "prefixItems",
    ]
    private static let stringKeywords: [String] = ["minLength", "maxLength", "pattern"]
    /// The rules whose messages state what the contract asks for, and only after ", but" what was found.
    private static let quotableRules: Set<Rule> = [
        .type, .enum, .const, .required, .dependentRequired, .minProperties, .maxProperties, .minItems, .maxItems,
        .contains, .minLength, .maxLength, .pattern, .format, .minimum, .maximum, .multipleOf, .anyOf, .oneOf, .not,
    ]

    init(_ bytes: [UInt8], schema: Node, site: EncryptedSite) {
        source = Source(path: "plaintext", bytes: bytes)

        self.schema = schema
        self.site = site
    }

    /// Text such as `1234` or `{}` can be a string or JSON. The schema's keywords pick the reading to try first, and
    /// the other is tried if the schema refuses that type.
    func findings(_ validate: (_ value: Node, _ schema: Node) -> [Finding]) -> [Finding] {
        let builder = DocumentBuilder(source: source)
        builder.string(source.bytes, at: 0)
        let text: Node = builder.finish().root
        var json: Node?
        var isPastLimit = false
        var unreadable: Finding { isPastLimit ? site.finding(.limit, "decrypts to JSON past a limit") : notJSON }
        do { json = try Document.parse(json: source).root } catch { isPastLimit = error.isFatal }
        let isContainer: Bool = json?.cursor.isContainer == true
        var readings: [Node] = isContainer && !implies(Self.stringKeywords) ? [json, text].compactMap { $0 } : [text]
        if readings.count == 1, let json, json.kind != .string { readings.append(json) }

        var findings: [Finding] = []
        for reading in readings {
            let attempt: [Finding] = validate(reading, schema)
            let isMistyped: Bool = attempt.contains { $0.rule == .type && $0.pointer == "" }
            if findings.isEmpty || !isMistyped { findings = attempt }
            if isMistyped { continue }
            if reading == json { findings += reading.document.duplicateKeyFindings }
            // Keywords for objects and arrays pass every other value, so a schema with no `type` would check nothing.
            if !isContainer, implies(Self.containerKeywords), !implies(["type"]) { return [unreadable] }
            return reworded(findings)
        }
        return json == nil ? [unreadable] : reworded(findings)
    }

    private var notJSON: Finding {
        var finding: Finding = site.finding(.plaintext, "decrypts, but not to the JSON that its schema describes")
        finding.notes = [Note("the plaintext is described here", at: schema.keyLocation)]
        return finding
    }

    private func reworded(_ findings: [Finding]) -> [Finding] {
        let declared: Set<String> = findings.isEmpty ? [] : declaredNames
        var seen: Set<Finding> = []
        return findings.map { reworded($0, declared: declared) }.filter { seen.insert($0).inserted }
    }

    /// A warning keeps its rule, so that `rules` in the configuration still applies to it.
    private func reworded(_ original: Finding, declared: Set<String>) -> Finding {
        if original.isFatal, !isInside(original.location) { return original }
        let steps: [String] = original.pointer.flatMap(JSONPointer.steps(of:)) ?? []
        let path: String = JSONPointer.text(of: steps.map { declared.contains($0) ? $0 : "*" })
        let whole: String = site.value.parent == nil ? "the plaintext" : "the plaintext of \(site.subject)"
        let subject: String = path.isEmpty ? whole : "\(path) in \(whole)"
        let place: Location? = original.notes.first?.location.flatMap { isInside($0) ? nil : $0 }
        var discreet: Finding = original.withdrawingQuotes { _ in true }
        for key in steps where !declared.contains(key) {
            discreet.message = discreet.message.replacing(each: key.quoted, with: Placeholder.mask.quoted)
        }
        let message = "\(subject)\(Self.predicate(of: discreet, statedAt: place))"
        let isPlain: Bool = original.severity == .error && !original.isFatal
        var finding = Finding(
            isPlain ? .plaintext : original.rule, message, at: site.value, severity: original.severity,
            notes: [Note("the contract says so here", at: place ?? schema.keyLocation)])
        finding.cause = original.cause.map { _ in "\(site.declaration.node.pointer) \(message)" }
        return finding.with(subject: message)
    }

    private func isInside(_ location: Location?) -> Bool { location?.source.map { $0 === source } ?? true }

    private static func predicate(of finding: Finding, statedAt place: Location?) -> String {
        if let place, let contract = place.source,
            contract.bytes[place.offset...].drop(while: { $0 == "\"" || $0 == "'" }).starts(with: "x-message".utf8)
        {
            return " breaks a rule: \(finding.message)"
        }
        let words: [UInt8] = Array(finding.message.utf8)
        let openings: [Int] = [" must ", " has no "].compactMap { words.firstOffset(of: Array($0.utf8)) }
        if quotableRules.contains(finding.rule), let start = openings.min() {
            let end: Int = words.firstOffset(of: Array(", but ".utf8), from: start) ?? words.count
            return String(decoding: words[start..<end], as: UTF8.self)
        }
        switch finding.rule {
        case .additionalProperties: return " has a key that is not allowed"
        case .undeclaredProperty: return " has a key that is not declared"
        case .misspelledProperty: return " has a key that looks misspelled"
        case .duplicateKey: return " has the same key twice"
        case .notEncrypted, .onlyEncoded: return " is not encrypted"
        case .decryptionFailed: return " does not decrypt"
        case .plaintext: return " has a plaintext that breaks its own schema"
        case .limit: return " takes more steps than can be checked"
        case .notDecrypted: return " was checked for its shape only"
        default: return " breaks the rule \(finding.rule.rawValue.quoted)"
        }
    }

    /// Whether one of these keywords applies to the plaintext as a whole.
    private func implies(_ keywords: [String]) -> Bool {
        schemas { ["allOf", "anyOf", "oneOf"].compactMap($0.child).flatMap(\.items) }
            .contains { part in keywords.contains { part[$0] != nil } }
    }

    private var declaredNames: Set<String> {
        let parts: Set<Node> = schemas { ($0.members.map(\.value) + $0.items).filter(\.cursor.isContainer) }
        return Set(parts.compactMap { $0["properties"] }.flatMap(\.members).map(\.name))
    }

    /// All that the schema reaches by `children`, and by references inside its own file.
    private func schemas(children: (Node) -> [Node]) -> Set<Node> {
        var found: Set<Node> = []
        var pending: [Node] = [schema]
        while let node = pending.popLast() {
            guard found.insert(node).inserted else { continue }
            pending += children(node)
            if let (file, fragment) = node["$ref"]?.string?.split(atFirst: "#"), file.isEmpty,
                let target = fragment.flatMap({ node.document.root.node(at: $0.percentDecoded) })
            {
                pending.append(target)
            }
        }
        return found
    }
}
