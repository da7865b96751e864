import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

extension ContractChecker {
    /// What is wrong with the contract itself. These are warnings, because users rarely own the contract: a broken
    /// part becomes an error only when a payload needs it. A faulty `x-encrypted` is the users' own, and stays one.
    /// - Parameter called: the only operations whose examples count, with those of the schemas that they reach.
    package func audit(examplesOf called: Set<APIOperation>? = nil) -> [Finding] {
        let named: [Node] = contract.namedSchemas?.members.map(\.value) ?? []
        let operations: [APIOperation] = contract.operations + contract.webhooks
        let reached: Set<Node>? = called.map(schemas(reachedBy:))
        let next: Locked<Int> = Locked(0)
        let found: Locked<[Finding]> = Locked([])
        func work() {
            var audit = ContractAudit(contract: contract, options: options, named: named)
            while case let index = next.takeNext(), index < operations.count + named.count {
                if index < operations.count {
                    audit.checksExamples = called?.contains(operations[index]) ?? true
                    audit.visit(operations[index])
                } else {
                    audit.checksExamples = reached?.contains(named[index - operations.count]) ?? true
                    audit.visit(schema: named[index - operations.count], direction: nil)
                }
            }
            found.withLock { $0 += audit.findings }
        }
        // Reading a contract takes one core, so for a large one the audit is worth sharing with another.
        if contract.root.document.size > 20_000 { DeepStack.run(threads: 2, stackSize: 8 << 20, work) } else { work() }

        var all: [Finding] = contract.unreadablePaths + found.withLock { $0.sorted { $0.message < $1.message } }
        all += contract.brokenReferences(except: Set(all.map(\.location)))
        all += contract.registry.documents.flatMap(\.duplicateKeyFindings)

        // A slip is told as a run that rests on it tells it, so that a baseline knows it in both.
        let slips: Set<Location?> = contract.description.slips.locations
        var places: Set<Location?> = []
        let faults: [Finding] = all.filter { finding in
            (finding.isAboutEncryption || finding.rule == .invalidExample || !slips.contains(finding.location))
                && places.insert(finding.location).inserted
        }
        return contract.description.slips.findings.filter { !places.contains($0.location) }
            + faults.map { finding in
                guard finding.severity == .error, !finding.isAboutEncryption else { return finding }
                var warning: Finding = finding.with(severity: .warning)
                warning.rule = .brokenContractPart
                return warning
            }
    }

    /// Every schema that a body or a parameter of these operations refers to, however far down.
    private func schemas(reachedBy operations: Set<APIOperation>) -> Set<Node> {
        let roots: [Node] = operations.flatMap { operation in
            let responses: [BodyPart] = ((try? contract.responses(of: operation)) ?? []).map { .response($0.key) }
            let contents: [MediaContent] = ([.request] + responses).flatMap {
                (try? contract.body($0, of: operation))?.contents ?? []
            }
            let parameters: [Node] = (try? contract.parameters(of: operation)) ?? []
            return contents.compactMap(\.schema) + contents.compactMap(\.itemSchema)
                + parameters.compactMap { $0["schema"] }
        }
        return contract.withValidator(options: options) { validator in
            var reached: Set<Node> = []
            var pending: [Schema] = roots.map(validator.schema(at:))
            while let schema = pending.popLast() {
                if reached.insert(schema.node).inserted { pending += schema.keywords.subschemas }
            }
            return reached
        }
    }
}

private struct ContractAudit {
    private struct ExampleUse: Hashable {
        let value: Node
        let schema: Node
        let name: String?
        let direction: Direction?
    }

    /// Whether the examples of what is visited next count.
    var checksExamples: Bool = true

    private let contract: Contract
    private let validator: Validator
    private var schemas: SchemaAudit
    private var defects: [Finding] = []
    private var wrongExamples: [Finding] = []
    private var seenExamples: Set<ExampleUse> = []

    init(contract: Contract, options: ValidationOptions, named: [Node]) {
        self.contract = contract
        validator = Validator(registry: contract.registry, options: options)
        validator.options.rules = RuleSettings([.misspelledProperty: .off])
        // An example was not encrypted with this project's test key, so only its shape counts.
        validator.options.encryption = EncryptedValueJudge()
        schemas = SchemaAudit(registry: contract.registry, judge: EncryptedValueJudge(), visitedElsewhere: named)
    }

    var findings: [Finding] { defects + schemas.defects + wrongExamples }

    mutating func visit(_ operation: APIOperation) {
        attempt { (audit: inout Self) throws(Finding) in
            for parameter in try audit.contract.parameters(of: operation) { try audit.visit(parameter: parameter) }
        }
        attempt { (audit: inout Self) throws(Finding) in
            guard let body = try audit.contract.requestBody(of: operation) else { return }
            for content in body.contents { try audit.visit(content, .request) }
        }
        attempt { (audit: inout Self) throws(Finding) in
            for response in try audit.contract.responses(of: operation) { audit.visit(response, of: operation) }
        }
    }

    private mutating func visit(_ response: DeclaredResponse, of operation: APIOperation) {
        attempt { (audit: inout Self) throws(Finding) in
            let declaration: BodyDeclaration = try audit.contract.body(of: response, in: operation)
            for content in declaration.contents { try audit.visit(content, .response) }
            for header in try declaration.node["headers"].map(audit.contract.resolve)?.members ?? [] {
                try audit.visit(parameter: audit.contract.resolve(header.value))
            }
        }
    }

    private mutating func visit(parameter: Node) throws(Finding) {
        // In Swagger 2.0, a parameter outside the body is its own schema.
        if contract.version == .swagger2, let declaration = parameter[EncryptedDeclaration.keyword] {
            _ = try EncryptedDeclaration(declaration)
        }
        if let schema = parameter["schema"] { return schemas.visit(schema) }
        for schema in try contract.contents(of: parameter).compactMap(\.schema) { schemas.visit(schema) }
    }

    private mutating func visit(_ content: MediaContent, _ direction: Direction) throws(Finding) {
        if let items = content.itemSchema { schemas.visit(items) }
        let events: EventSchema? = contract.eventSchema(of: content)
        // An object under a `schema` is checked in place, where a finding can point at the very value.
        let isStream: (Node) -> Bool = { events != nil && ($0.kind != .object || content.schema == nil) }
        if let events, checksExamples {
            let own: [Example] = (content.schema.map(Self.examples(of:)) ?? []).map { Example(name: nil, value: $0) }
            for example in try contract.examples(of: content) + own where isStream(example.value) {
                check(example, asStreamOf: events, in: content, direction)
            }
        }
        guard let schema = content.schema else { return }
        visit(schema: schema, direction: direction, skipping: isStream)
        for example in try contract.examples(of: content)
        where checksExamples && !isStream(example.value) && (content.mediaType.isJSON || example.value.kind == .object)
        {
            check(
                example, against: schema, direction,
                isTyped: content.mediaType.format != .form && content.mediaType.format != .multipart)
        }
    }

    private static func examples(of schema: Node) -> [Node] {
        [schema["example"]].compactMap { $0 } + (schema["examples"]?.items ?? [])
    }

    mutating func visit(schema: Node, direction: Direction?, skipping isChecked: (Node) -> Bool = { _ in false }) {
        schemas.visit(schema)
        guard checksExamples else { return }
        for value in Self.examples(of: schema) where !isChecked(value) {
            // A named schema serves both ways, so its example may be a request's or a response's.
            let fitsOneWay: Bool =
                direction == nil
                && [Direction.request, .response].contains { validator.accepts(value, under: schema, direction: $0) }
            if !fitsOneWay { check(Example(name: nil, value: value), against: schema, direction) }
        }
    }

    /// A form's fields all travel as text, so its example is not `isTyped`: "true" is as good as true.
    private mutating func check(_ example: Example, against schema: Node, _ direction: Direction?, isTyped: Bool = true)
    {
        let use = ExampleUse(value: example.value, schema: schema, name: example.name, direction: direction)
        guard seenExamples.insert(use).inserted else { return }
        var faults: [Finding] = self.faults(of: example.value, against: schema, direction)
        var shown: [Node] = [example.value]
        if !faults.isEmpty, example.value.kind == .string,
            let inner = try? Document.parse(json: example.value.cursor.text.string)
        {
            // JSON written inside a string.
            faults = self.faults(of: inner.root, against: schema, direction)
            shown.append(inner.root)
            for index in faults.indices {
                faults[index].location = example.value.location
                faults[index].notes.removeAll { $0.location?.source === inner.source }
            }
        }
        faults.removeAll { !isTyped && $0.rule == .type }
        wrongExamples += warning(about: example, faults: faults).about(
            SecretPolicy().evidence(of: shown, marks: SecretMarks(contract.validators, own: [schema])))
    }

    /// Checks the stream that would be served for the example.
    private mutating func check(
        _ example: Example, asStreamOf events: EventSchema, in content: MediaContent, _ direction: Direction
    ) {
        let use = ExampleUse(value: example.value, schema: content.node, name: example.name, direction: direction)
        guard seenExamples.insert(use).inserted else { return }
        let text = Source(path: "example", text: events.text(ofExample: example.value))
        let faults: [Finding] = ContractChecker(contract: contract, options: validator.options)
            .findings(for: Body(source: text, mediaType: content.mediaType), against: .content(content, direction))
            .filter { $0.severity == .error && !$0.isFatal }
        wrongExamples += warning(about: example, faults: faults).map { found in
            var finding: Finding = found
            finding.location = example.value.location
            finding.notes.removeAll { $0.location?.path == text.path }
            // Secrets were looked for in the stream, and not in the contract's spelling of it.
            return finding.withoutExcerpt
        }
    }

    /// One warning for a wrong example, however much is wrong with it.
    private func warning(about example: Example, faults: [Finding]) -> [Finding] {
        guard var first = faults.first, !isTemplate(example.value) else { return [] }
        let others: String = faults.count > 1 ? " (and \((faults.count - 1).counted("more fault")))" : ""
        first.message = "in the example\(example.name.map { " \($0.quoted)" } ?? ""), \(first.message)\(others)"
        first.rule = .invalidExample
        first.severity = .warning
        return [first]
    }

    /// Some publishers assemble an example from other files with `$ref`, by rules of their own.
    private func isTemplate(_ value: Node) -> Bool {
        (value.index..<value.index + value.cursor.span).contains { index in
            value.document.node(at: index)["$ref"].map { (try? contract.registry.target(of: $0)) != nil } ?? false
        }
    }

    /// A broken schema is reported on its own.
    private func faults(of value: Node, against schema: Node, _ direction: Direction?) -> [Finding] {
        validator.validate(value, against: schema, direction: direction, subject: "the value").filter {
            $0.severity == .error && !$0.isFatal
        }
    }

    private mutating func attempt(_ step: (inout Self) throws(Finding) -> Void) {
        do {
            try step(&self)
        } catch {
            defects.append(error)
        }
    }
}
