import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// A payload that the contract allows, and that the validator has accepted.
package struct Sample: Sendable {
    package let value: JSON
    /// As in "fullest" or "Data.*.ImageUrl may be absent".
    package let label: String
    /// What it varies. The root, for the smallest and the fullest.
    package let path: ValuePath
    /// Where the contract allows that.
    package let location: Location
}

/// Makes payloads for one body. The same contract and seed give the same payloads on every platform.
/// It keeps what it has worked out and takes no locks, so only one thread may use it at a time.
package final class Sampler {
    package static let defaultLimit: Int = 2000
    /// The fullest sample stops going deeper before it has more values than this.
    private static let comfortableSize: Int = 600
    private static let shortList: Int = 50

    package let content: MediaContent
    /// As in "the 200 response of coinList".
    package let subject: String
    let contract: Contract
    let solver: Solver
    /// For the single sample. It is apart, so that the covering set does not depend on whether that was asked for.
    private let lifelikeSolver: Solver
    private(set) var root: Requirements
    /// Set for an event stream. Its samples are single events.
    let events: EventSchema?
    /// The JSON in an example of an event.
    private(set) var dataExample: Node?
    /// The variations for which the search ran out of steps.
    private var unfinished: [VariationList.Item] = []
    var location: Location { (content.schema ?? content.itemSchema ?? content.node).keyLocation }

    /// A sampler for one body of an operation. With no `mediaType`, it takes JSON or else the first. Without a
    /// `cipher`, an encrypted value is filler.
    package convenience init(
        contract: Contract, operation: APIOperation, part: BodyPart, mediaType: MediaType? = nil, seed: UInt64 = 0,
        cipher: (any Cipher)? = nil
    ) throws(Finding) {
        switch ContractChecker(contract: contract).expectation(for: mediaType, as: part, of: operation).demand {
        case .content(let content, let direction):
            self.init(
                contract: contract, content: content, direction: direction, subject: part.phrase(of: operation),
                status: part.status, seed: seed, cipher: cipher)
        case .unusable(let finding): throw finding
        case .noBody(let finding), .undeclared(let finding):
            throw Finding(.noSample, finding.message, at: finding.location, notes: finding.notes)
        }
    }

    package init(
        contract: Contract, content: MediaContent, direction: Direction, subject: String, status: Int? = nil,
        seed: UInt64 = 0, cipher: (any Cipher)? = nil
    ) {
        self.contract = contract
        self.content = content
        self.subject = subject
        let options = ValidationOptions(encryption: EncryptedValueJudge(cipher: cipher))
        let validator = Validator(registry: contract.registry, options: options)
        solver = Solver(validator: validator, direction: direction, seed: seed, cipher: cipher)
        lifelikeSolver = Solver(
            validator: validator, direction: direction, seed: seed, cipher: cipher, isLifelike: true, status: status,
            tables: solver.tables)
        let schema: Node? = content.schema ?? content.itemSchema
        var example: Node? = (try? contract.examples(of: content))?.first?.value
        let type: MediaType = content.mediaType
        if schema?.count ?? 0 == 0, type.isJSON || type.format == .form || type.format == .multipart {
            // With no schema to go by, an object is the likeliest. An example of one is often given as its text.
            example = example?.string.flatMap { try? Document.parse(json: $0).root } ?? example
            example = example ?? (try? Document.parse(json: "{}").root)
        }
        root = Requirements(schemas: schema.map { [validator.schema(at: $0)] } ?? [], hint: example)
        events = contract.eventSchema(of: content)
        guard let events else { return }
        validator.readContent = { string in
            Result { () throws(Finding) in try Document.parse(json: string.cursor.text.string).root }
        }
        let event: Node? = example?.items.first ?? example
        dataExample = event.flatMap { Source(path: "", text: events.text(of: JSON($0))).firstEventJSON }
        let schemas: [Schema] = events.schemas(by: validator)
        let isData: Bool = !events.describesFields && !validator.outline(of: schemas).types.contains(.string)
        root = Requirements(
            schemas: schemas, keys: events.describesFields ? ["data"] : [], hint: isData ? dataExample : event)
    }

    /// For one part of another sampler's payloads.
    init(for part: Requirements, within other: Sampler) {
        content = other.content
        subject = other.subject
        contract = other.contract
        solver = other.solver
        lifelikeSolver = other.lifelikeSolver
        root = part
        events = nil
    }

    /// Takes values from this payload where they fit, in place of the contract's examples.
    package func start(from example: Node) { root.hint = example }

    /// The same for a body of JSON, or of events.
    package func start(from example: Body) throws(Finding) {
        guard events != nil else { return start(from: try example.json().root) }
        dataExample = try example.source.decoded().firstEventJSON
    }

    /// The sample to use where only one is wanted: every optional property, as far down as stays readable, with values
    /// that look real.
    package func sample() throws(Finding) -> Sample {
        try onDeepStack { () throws(Finding) in
            let value: JSON = withFullData(try fullest(by: lifelikeSolver))
            return Sample(value: value, label: "fullest", path: ValuePath([]), location: location)
        }
    }

    /// The fullest and the smallest, then one for each variation. Two of them may have the same payload.
    package func coveringSet(limit: Int = Sampler.defaultLimit) throws(Finding) -> CoveringSet<Sample> {
        try onDeepStack { () throws(Finding) in
            unfinished = []
            var samples: [Sample] = [whole(try fullest(), label: "fullest"), whole(try smallest(), label: "smallest")]
            let list = VariationList(root, solver: solver, scope: VariationList.Scope(limit: max(0, limit - 2)))
            var seen: Set<[String]> = []
            for item in list.items {
                let label = "\(item.path.subject) may \(item.variation.claim)"
                guard let found = solvedValue(for: item), seen.insert([label, found.json.text()]).inserted
                else { continue }
                samples.append(
                    Sample(
                        value: found.json, label: label, path: item.path, location: item.variation.source.keyLocation))
            }
            samples += sparseSamples(beside: list.items, unlike: Set(samples.map(\.value)))
            return CoveringSet(
                samples: Array(samples.prefix(limit)),
                overflow: list.isCut ? overflowFinding(limit: limit) : nil,
                omissions: omissions(in: list))
        }
    }

    func overflowFinding(limit: Int) -> Finding {
        Finding(
            .samplesCapped, "\(subject) has more than \(limit) variations; those furthest down are left out",
            at: location)
    }

    /// A second sample for each value of an `enum`, beside all the nulls that the payload can have. Only a short list
    /// of variations has room for them.
    private func sparseSamples(beside items: [VariationList.Item], unlike others: Set<JSON>) -> [Sample] {
        guard items.count <= Self.shortList else { return [] }
        var requirements: Requirements = root
        requirements.isSparse = true
        var seen: Set<JSON> = others
        return items.filter { $0.variation.source.parent?.key?.string == "enum" }.compactMap { item in
            guard let found = solvedValue(for: item, of: requirements), seen.insert(found.json).inserted else {
                return nil
            }
            return Sample(
                value: found.json, label: "\(item.path.subject) may \(item.variation.claim), beside nulls",
                path: item.path,
                location: item.variation.source.keyLocation)
        }
    }

    func solvedValue(for item: VariationList.Item, of requirements: Requirements? = nil) -> SolvedValue? {
        let target = VariationTarget(steps: item.steps[...], goal: item.variation.goal)
        let found: SolvedValue? = solver.find(requirements ?? root, target: target)
        if found == nil, requirements == nil, solver.hasGivenUp { unfinished.append(item) }
        return found
    }

    /// The variations asked for so far that the contract may well allow, and that were given up on.
    var unfinishedGap: CoverageGap? {
        unfinished.first.map { first in
            let others: String = unfinished.count > 1 ? ", or \((unfinished.count - 1).counted("other variation"))" : ""
            return CoverageGap(
                path: first.path,
                message: "no sample shows that \(first.path.subject) may \(first.variation.claim)\(others): "
                    + "there are more choices than can be tried",
                location: first.variation.source.keyLocation)
        }
    }

    /// The payload with no optional part. Throws what stands in the way if there is none.
    func smallest(by other: Solver? = nil) throws(Finding) -> SolvedValue {
        let solver: Solver = other ?? self.solver
        solver.obstacle = nil
        if let found = solver.find(root) { return found }
        let obstacle: Obstacle =
            solver.obstacle ?? Obstacle(reason: .noType, steps: [], merged: solver.mergedSchema(of: root))
        throw solver.keyFailure ?? obstacle.finding(for: subject, at: location, solver: solver)
    }

    /// The payload with every optional part, level by level while it stays of a comfortable size.
    func fullest(by other: Solver? = nil) throws(Finding) -> SolvedValue {
        let solver: Solver = other ?? self.solver
        var best: SolvedValue = try smallest(by: solver)
        var requirements: Requirements = root
        for detail in 1...12 {
            requirements.detail = detail
            guard let found = solver.find(requirements), detail == 1 || found.size <= Self.comfortableSize
            else { break }
            let isLast: Bool = found.size == best.size && (solver.isFrugal || !found.hasMoreToShow)
            best = found
            if isLast { break }
        }
        if let failure = solver.keyFailure { throw failure }
        return best
    }

    func onDeepStack<Output>(_ body: () throws(Finding) -> Output) throws(Finding) -> Output {
        try DeepStack.run { Result<Output, Finding>(catching: body) }.get()
    }

    func whole(_ solvedValue: SolvedValue, label: String) -> Sample {
        Sample(value: solvedValue.json, label: label, path: ValuePath([]), location: location)
    }

    private func omissions(in list: VariationList) -> [Finding] {
        var findings: [Finding] = []
        for item in list.items
        where item.variation.goal == .count(Solver.longestArray) && item.variation.source.int != Solver.longestArray {
            let message = "the longest sample of \(item.path.subject) stops at \(Solver.longestArray) items"
            findings.append(Finding(.samplesCapped, message, at: item.variation.source.keyLocation))
        }
        let missing: [CoverageGap] = gaps(in: list) + [unfinishedGap].compactMap { $0 }
        return findings + missing.map { Finding(.samplesCapped, $0.message, at: $0.location) }
    }
}

extension BodyPart {
    fileprivate var status: Int? { if case .response(.exact(let status)) = self { status } else { nil } }
}

extension SolvedValue {
    /// Whether some container in it was made as small as it can be.
    fileprivate var hasMoreToShow: Bool {
        (requirements.detail == 0 && (isObject || json.type == .array)) || children.contains { $0.value.hasMoreToShow }
    }
}
