import StubwrightAuthoring
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightProject
import StubwrightYAML

extension Option {
    fileprivate static let endpoint: Option = Option(
        name: "--operation", value: "\"METHOD /path\"",
        help: "what the samples belong to; a whole URL sets the server too")
    fileprivate static let sampleStatus: Option = Option(
        name: "--status", value: "N", help: "the status that the samples came with, by default 200")
    fileprivate static let sampleRequest: Option = Option(name: "--request", help: "the samples are request bodies")
    fileprivate static let title: Option = Option(name: "--title", value: "TEXT", help: "the contract's title")
    fileprivate static let file: Option = Option(
        name: "--output", value: "FILE",
        help: "save it, as JSON if FILE ends in .json; or add to a FILE that infer made")
    fileprivate static let force: Option = Option(
        name: "--force", help: "replace FILE, edits and all, if it is a contract")
}

extension Command {
    static let infer: Command = Command(
        name: "infer", summary: "write a contract that describes some JSON samples",
        usage: ["FILE.json... --operation \"GET /path\" [--status N | --request] [--output FILE]"],
        details: """
            Prints an OpenAPI 3.1 contract that accepts every FILE and copies none of their values; `-` is standard input.
            Comments and trailing commas are allowed. Files named as in 200.json, 404.json and request.json are taken so.
            """,
        options: [.endpoint, .sampleStatus, .sampleRequest, .title, .file, .force], run: runInfer)
}

private func runInfer(_ arguments: Arguments) throws(Finding) -> ExitStatus {
    let paths: [String] = arguments.operands
    guard !paths.isEmpty else { throw .usage("name a JSON file, or - for standard input") }
    let output: String? = try arguments.outputPath(.file)
    let target: InferenceOutput? = output.map { InferenceOutput(path: $0, isForced: arguments.has(.force)) }
    let endpoint: String = try arguments.require(.endpoint)
    let given: BodyPart? = arguments.has(.status) || arguments.has(.request) ? try arguments.bodyPart() : nil
    // `101.json` and `102.json` are as likely to be two users, so names count only beside one that leaves no doubt.
    let names: [FixtureName] = paths.compactMap { FixtureName(Path.name(of: $0)) }
    let goesByName: Bool =
        given == nil && names.count == paths.count
        && names.contains { [.request, .response(.exact(200)), .response(.exact(201))].contains($0.part) }
    guard !goesByName || names.contains(where: { !$0.isInvalid }) else {
        throw .usage("every file's name marks it as invalid, so there is no sample to infer from")
    }
    var faults: [Finding] = []
    var samples: [(part: BodyPart, payload: Payload)] = []
    for (index, path) in paths.enumerated() {
        if goesByName, names[index].isInvalid {
            Console.errors.writeLine("note: \(path.printable) is left out, since its name marks it as invalid")
            continue
        }
        do {
            let source: Source = path == "-" ? try Disk.read(descriptor: 0, as: path) : try Disk().read(path)
            let part: BodyPart = goesByName ? names[index].part : given ?? .response(.exact(200))
            let named = MediaType(fileExtension: Path.fileExtension(of: path))
            let type: MediaType = (goesByName || named?.format == .eventStream ? named : nil) ?? .json
            let body = Body(source: source, mediaType: type)
            samples.append((part, type.isJSON ? Payload(body, parse: Document.parse(commentedJSON:)) : Payload(body)))
        } catch {
            faults.append(error)
        }
    }
    let evidence: [Evidence] = samples.map { SecretPolicy().evidence(of: $0.payload) }
    var policy = SecretPolicy()
    policy.learn(from: evidence)
    let draft = ContractDraft(title: arguments[.title] ?? output.map(Path.stem) ?? "API", policy: policy)
    let operation: OperationDraft = try draft.operation(named: endpoint, in: target?.base)
    for ((part, payload), evidence) in zip(samples, evidence) {
        faults += (payload.faults + (payload.document?.duplicateKeyFindings ?? [])).about(evidence)
        if payload.format == .eventStream {
            faults += payload.faultsOfUndescribedEvents.about(evidence)
            operation.add(part, mediaType: payload.mediaType, events: Body(source: payload.source))
        } else {
            operation.add(part, mediaType: payload.mediaType, sample: payload.document?.root)
        }
    }
    arguments.warn(FindingFinisher(policy: policy).masked(faults))
    guard !faults.hasErrors else { return .unchecked }
    let contract: JSON = draft.finish()
    guard let target else {
        Console.output.write(contract.yaml())
        return .success
    }
    return arguments.write([try target.file(for: contract, of: operation, samples: samples)]) ? .success : .unchecked
}
