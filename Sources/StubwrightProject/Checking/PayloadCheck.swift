import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder
import StubwrightSchema
import StubwrightYAML

/// What a payload is held to, worked out once for all the files that share it.
package enum PayloadCheck: Sendable {
    case body(ContractChecker, BodyExpectation, MediaType?)
    /// One schema, outside any operation.
    case schema(Node, ValidatorPool, ValidationOptions, Direction?)
    /// A HAR file.
    case exchanges(ExchangeChecker)
    /// `supplied` are the headers that a stub sends anyway. Nil beside an invalid fixture, where the file need only parse.
    case headers(ContractChecker, ResponseKey, APIOperation, supplied: Set<String>?)

    /// Findings have their default severities.
    package func run(on source: Source) -> Report {
        switch self {
        case .body(let checker, let expectation, let mediaType):
            return Report(
                findings: checker.findings(for: Body(source: source, mediaType: mediaType), against: expectation),
                files: 1)
        case .schema(let schema, let validators, let options, let direction):
            let payload = Payload(file: source, schema: schema)
            return Report(
                findings: payload.findings(with: validators, options: options, direction: direction), files: 1)
        case .exchanges(let checker):
            let verdict: HARVerdict = checker.check(har: source)
            var report = Report(findings: verdict.findings, files: 1)
            report.entries = verdict.checked
            report.skippedEntries = verdict.skipped
            report.exchanges = verdict.parts
            return report
        case .headers(let checker, let key, let operation, let supplied):
            let findings: [Finding] = checker.findings(
                forHeadersIn: source, as: key, of: operation, supplied: supplied ?? [])
            return Report(findings: findings.filter { supplied != nil || $0.rule == .syntax }, files: 1)
        }
    }

    /// The same check, for a report that shows only the first few findings of each cause.
    var countingRepeats: PayloadCheck {
        switch self {
        case .body(var checker, let expectation, let mediaType):
            checker.options.countsRepeats = true
            return .body(checker, expectation, mediaType)
        case .schema(let schema, let validators, var options, let direction):
            options.countsRepeats = true
            return .schema(schema, validators, options, direction)
        case .exchanges(var checker):
            checker.bodies.options.countsRepeats = true
            return .exchanges(checker)
        case .headers: return self
        }
    }

    /// The part of its contract that every payload is held to. Those of a HAR file's entries are in its report.
    var part: CheckedPart? {
        switch self {
        case .body(_, let expectation, _): expectation.place.map { .body($0.part, of: $0.operation) }
        case .schema(let schema, _, _, _): .schema(schema)
        case .exchanges: nil
        case .headers(_, _, let operation, _): .exchange(operation)
        }
    }

    /// The secrets of a file, whether or not anything is wrong with it.
    func evidence(in source: Source) -> Evidence {
        switch self {
        case .body(let checker, let expectation, let mediaType):
            checker.evidence(of: Body(source: source, mediaType: mediaType), against: expectation)
        case .schema(let schema, let validators, _, _):
            SecretPolicy().evidence(
                of: Payload(file: source, schema: schema), marks: SecretMarks(validators, own: [schema]))
        case .exchanges(let checker): checker.evidence(ofHAR: source)
        case .headers(let checker, let key, let operation, _):
            checker.evidence(ofHeadersIn: source, as: key, of: operation)
        }
    }
}

extension Project {
    /// Throws if the contract cannot be used, or has no such operation or schema.
    package func check(for binding: Fixture.Binding) throws(Finding) -> PayloadCheck {
        let checker: ContractChecker = try checker(for: try contract(named: binding.contract))
        do {
            switch binding.subject {
            case .exchanges: return .exchanges(ExchangeChecker(checker))
            case .headers(let name, let key, let given, let isOfInvalid):
                let operation: APIOperation = try checker.contract.operation(named: name)
                let sampled: HTTPHeaders = checker.contract.requiredHeaders(
                    of: try? checker.contract.body(.response(key), of: operation), besides: given)
                let supplied: Set<String> = given.union(sampled.fields.map { $0.name.lowercased() })
                return .headers(checker, key, operation, supplied: isOfInvalid ? nil : supplied)
            case .body(let name, let part):
                let operation: APIOperation = try checker.contract.operation(named: name)
                return .body(
                    checker, checker.expectation(for: binding.mediaType, as: part, of: operation), binding.mediaType)
            case .schema(let reference):
                // A fixture that stands for a model is taken to come from the server.
                return .schema(
                    try checker.contract.schema(named: reference), checker.contract.validators, checker.options,
                    .response)
            }
        } catch {
            var finding: Finding = error
            if finding.location == nil || finding.location?.offset == checker.contract.root.location.offset {
                finding.location = binding.location
                finding.pointer = nil
            }
            throw finding
        }
    }
}

extension Contract {
    /// By reference, or by the bare name of a component.
    fileprivate func schema(named name: String) throws(Finding) -> Node {
        let isBare: Bool =
            !name.utf8.contains { $0 == "#" || $0 == "/" }
            && !["yaml", "yml", "json"].contains(Path.fileExtension(of: name))
        let container: String = version == .swagger2 ? "#/definitions/" : "#/components/schemas/"
        let schema: Node = try registry.target(of: isBare ? container + name : name, from: root)
        try description.requireSchema(schema, named: name)
        return schema
    }

}

extension Payload {
    /// A file is YAML only if its name says so: most broken JSON is valid YAML, and would pass as a string.
    fileprivate init(file source: Source, schema: Node) {
        let named = MediaType(fileExtension: Path.fileExtension(of: source.path))
        let isYAML: Bool = named?.format == .yaml
        self.init(Body(source: source, mediaType: isYAML ? named : .json), schema: schema) { text throws(Finding) in
            isYAML ? try Document.parse(jsonOrYAML: text) : try Document.parse(json: text)
        }
    }
}
