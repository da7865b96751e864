import StubwrightContract
import StubwrightCrypto
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

/// A project as it was at one moment, ready to answer. It reads no file afterwards, whatever a request asks for.
final class ServedProject: Sendable {
    let project: Project
    let mock: Mock
    let fixtures: ServedFixtures
    /// Knows the names of the contracts' API keys.
    let policy: SecretPolicy
    /// The files that were changed, added or removed since the previous load.
    let changes: [String]
    /// The files that the configuration and the contracts are made of, and then those with the fixtures.
    private let definition: [String: WatchedFiles.Stamp]
    private let stamps: [String: WatchedFiles.Stamp]
    /// The identifiers of the operations that have been called, by contract.
    private let called: Locked<[ObjectIdentifier: Set<String?>]> = Locked([:])

    /// Throws if there is nothing to serve, or if a contract has lost a part that it had in `previous`.
    init(_ options: ServeOptions, upstream: Upstream?, from files: WatchedFiles, after previous: ServedProject?)
        throws(Finding)
    {
        let project = try Project(system: files, options: options.project)
        files.ignoreFolders(above: project.configuration.root)
        if let fault = project.keyring.faults.first { throw fault }
        if let previous, previous.project.configuration.path == project.configuration.path,
            previous.project.contracts.map(\.path) == project.contracts.map(\.path),
            !WatchedFiles.differ(previous.definition)
        {
            project.adoptContracts(of: previous.project)
            files.watch(previous.definition)
        }
        let contracts: [(entry: ContractEntry, checker: ContractChecker)] = try Self.contracts(of: project, options)
        let former: [String: [Contract]] = Dictionary(grouping: previous?.contracts ?? [], by: \.name)
        for (entry, checker) in contracts {
            try Self.requireNoLoss(in: checker.contract, since: former[entry.name]?.first)
        }
        definition = files.stamps

        let fixtures = ServedFixtures(
            of: upstream == nil ? contracts.map(\.entry) : [], in: project,
            after: previous?.fixtures ?? ServedFixtures())
        let stamps: [String: WatchedFiles.Stamp] = files.stamps
        let before: [String: WatchedFiles.Stamp] = previous?.stamps ?? [:]
        changes = Set(stamps.keys).union(before.keys).filter { stamps[$0] != before[$0] }.sorted()
        if let previous, changes.isEmpty {
            mock = previous.mock
        } else {
            let apis: [MockAPI] = contracts.map { entry, checker in
                // Two contracts may have the same path, and then only their names tell them apart.
                let paths: [String] = upstream.map { [$0.basePath] } ?? (contracts.count > 1 ? ["/" + entry.name] : [])
                return MockAPI(
                    checker: ExchangeChecker(checker, router: Router(serving: checker.contract, alsoUnder: paths)),
                    fixtures: fixtures.byContract[entry.name] ?? [:], cipher: project.keyring, dates: entry.dates)
            }
            mock = Mock(apis: apis, rules: project.configuration.rules)
        }
        self.project = project
        self.fixtures = fixtures
        self.stamps = stamps
        policy = SecretPolicy(contracts: contracts.map(\.checker.contract))
    }

    var contracts: [Contract] { mock.apis.map(\.checker.bodies.contract) }

    /// Findings about the project's own files, with its severities and without what its baseline accepts.
    func finished(_ findings: [Finding]) -> [Finding] {
        findings.isEmpty ? [] : project.finish(Report(findings: findings)).findings
    }

    /// The slips in the contract that a call's verdict rests on, at the first call of its operation.
    func untoldSlips(of call: MockCall) -> [Finding] {
        let name: String? = call.verdict.operation?.identifier
        guard called.withLock({ $0[ObjectIdentifier(call.api), default: []].insert(name).inserted }) else { return [] }
        return finished(call.api.checker.bodies.contract.slips(bearingOn: [.exchange(call.verdict.operation)]))
    }

    private static func contracts(of project: Project, _ options: ServeOptions) throws(Finding)
        -> [(entry: ContractEntry, checker: ContractChecker)]
    {
        var contracts: [(entry: ContractEntry, checker: ContractChecker)] = []
        for entry in try options.contract.map(project.contract(named:)).map({ [$0] }) ?? project.contracts {
            guard !options.records || project.owns(entry) else { throw .foreignContract(entry) }
            do {
                contracts.append((entry, try project.checker(for: entry)))
            } catch {
                guard options.contract == nil, project.isAboutFragment(error) else { throw error }
            }
        }
        guard contracts.contains(where: { !$0.checker.contract.operations.isEmpty }) else {
            if let cause = project.problems.first(where: \.isFatal)
                ?? contracts.first?.checker.contract.unreadablePaths.first
            {
                throw cause
            }
            guard let first = contracts.first else {
                throw Finding(.usage, "name a contract with --contract; the project has none", at: nil)
            }
            throw Finding(.nothingChecked, "there is no operation to serve", at: Location(path: first.entry.path))
        }
        // So that every part of a contract is watched, and none is read later.
        for (_, checker) in contracts { _ = checker.contract.allDocuments() }
        return contracts.filter { !$0.checker.contract.operations.isEmpty }
    }

    /// A contract can be read with a reference that leads nowhere, but an edit that brings one in is a broken edit.
    private static func requireNoLoss(in contract: Contract, since old: Contract?) throws(Finding) {
        guard let old, old !== contract else { return }
        let known: Set<String> = Set(old.unreadableParts.map(\.message))
        if let loss = contract.unreadableParts.first(where: { !known.contains($0.message) }) { throw loss }
    }
}
