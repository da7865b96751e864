import StubwrightCodegen
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

/// One output, with the contract, operations and fixtures that it names.
struct StubJob {
    let project: Project
    let output: StubOutput
    let entry: ContractEntry
    /// The fixtures that become stubs, with their files of headers, and those that name no operation: a misspelled folder
    /// must not lose a stub quietly.
    private(set) var fixtures: [Fixture] = []
    /// The operations that have fixtures, and that the contract's `operations` leaves out.
    private(set) var leftOut: [APIOperation] = []
    private var identifiers: Set<String> = []
    private var isProjectContract: Bool { project.owns(entry) }

    /// `all` are the project's fixtures, by contract.
    init(_ output: StubOutput, in project: Project, fixtures all: [String: [Fixture]]) throws(Finding) {
        self.project = project
        self.output = output
        entry = try Self.contract(of: output, in: project)
        let contract: Contract = try project.checker(for: entry).contract
        identifiers = Set(try contract.operations(named: output.operations).map(\.identifier))
        let requestable: Set<String> = Set(contract.operations.map(\.identifier))
        if let webhook = identifiers.subtracting(requestable).min() {
            throw Finding(.usage, "\(webhook) is a webhook, which no app can request", at: nil).blaming(output.location)
        }
        if identifiers.isEmpty {
            identifiers = requestable.intersection(
                try project.calledOperations(of: entry, in: contract).map(\.identifier))
        }
        guard isProjectContract else { return }
        var others: Set<String> = []
        for fixture in all[entry.name] ?? [] {
            let name: String
            switch fixture.binding.subject {
            case .body(let operation, .response), .headers(let operation, _, _, _): name = operation
            default: continue
            }
            if let identifier = contract.operation(ifNamed: name)?.identifier, !identifiers.contains(identifier) {
                others.insert(identifier)
            } else {
                fixtures.append(fixture)
            }
        }
        if output.operations.isEmpty { leftOut = contract.operations.filter { others.contains($0.identifier) } }
    }

    /// Warnings for the slips in the operations that get a member.
    func slips() throws(Finding) -> [Finding] {
        let contract: Contract = try project.checker(for: entry).contract
        let operations: [APIOperation] = contract.operations.filter { identifiers.contains($0.identifier) }
        return contract.slips(bearingOn: operations.map(CheckedPart.exchange))
    }

    private static func contract(of output: StubOutput, in project: Project) throws(Finding) -> ContractEntry {
        guard let mention = output.contract else {
            guard output.location == nil || project.contracts.count == 1 else {
                throw Finding(.configuration, "this entry needs \"contract\"", at: output.location)
            }
            return try project.onlyContract()
        }
        // The configuration's paths start from its own folder.
        let path: String = mention.location == nil ? mention.name : project.path(mention.name)
        let isName: Bool = project.entry(named: mention.name) != nil
        if mention.location != nil, !isName { try project.system.requireNoWait(for: path) }
        let isFile: Bool = project.system.kind(of: path) == .file && !isName
        do {
            return try project.contract(named: isFile ? path : mention.name)
        } catch {
            throw error.blaming(mention.location)
        }
    }

    /// The file's text, unless a finding is an error. Its paths start from the project's folder, or from the contract's
    /// if that belongs to no project.
    func render(replacing previous: GeneratedFile?) -> (text: String?, findings: [Finding]) {
        let relocated = RelocatedFiles(
            of: project.system, from: isProjectContract ? project.configuration.root : Path.folder(of: entry.path))
        do {
            let before: GeneratedFile? = previous.flatMap { file in
                GeneratedFile(file.source.named(relocated.inward(file.source.path)))
            }
            let result: (text: String?, findings: [Finding]) = try generator(from: relocated).run(replacing: before)
            return (result.text, result.findings.map(relocated.outward))
        } catch {
            return (nil, [relocated.outward(error)])
        }
    }

    private func generator(from relocated: RelocatedFiles) throws(Finding) -> StubGenerator {
        var options = ProjectOptions()
        options.usesBaseline = false
        options.configurationPath = project.configuration.path.map(relocated.inward)
        options.referenceFolders = project.loader.folders.dropLast(project.configuration.referenceFolders.count)
            .map { ($0.prefix, relocated.inward($0.path)) }
        let isPortable: Bool = !relocated.isMoved && options.referenceFolders.isEmpty
        let portable: Project = isPortable ? project : try Project(system: relocated, options: options)
        let local: ContractEntry =
            isProjectContract
            ? try portable.contract(named: entry.name)
            : ContractEntry(name: entry.name, path: Path.name(of: entry.path))
        let contract: Contract = try portable.checker(for: local).contract
        var generator = StubGenerator(contract: contract)
        generator.backend = output.backend
        generator.typeName = output.typeName ?? generator.typeName
        generator.access = output.access
        generator.checksRequests = output.checksRequests || output.backend == .urlProtocol
        generator.operations = contract.operations.filter { identifiers.contains($0.identifier) }
        generator.rules = project.configuration.rules
        generator.dates = entry.dates
        generator.referenceFolders = portable.loader.folders
        generator.keyNames = Set(project.configuration.keys.keys)
        for fixture in fixtures {
            guard case .body(let name, .response(let key)) = fixture.binding.subject,
                let operation = contract.operation(ifNamed: name)
            else { continue }
            let source: Source = try relocated.read(relocated.inward(fixture.path))
            var response = ResponseFixture(fixture, holding: source, operation: operation, key: key)
            if let path = fixture.headerPath {
                response.headerFile = try HeaderFile(try relocated.read(relocated.inward(path)))
            }
            response.entry = fixture.binding.location.map {
                Location(path: relocated.inward($0.path), source: $0.source, offset: $0.offset)
            }
            generator.fixtures.append(response)
        }
        return generator
    }
}
