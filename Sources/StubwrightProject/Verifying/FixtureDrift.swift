import StubwrightAuthoring
import StubwrightContract
import StubwrightDocument

/// Compares fixtures with the live answers that passed, and gathers the files that `--update` is to write.
struct FixtureDrift {
    private let project: Project
    private let checker: ContractChecker
    private let redactor: Redactor
    private let options: VerifyOptions
    private let all: [Fixture]
    /// The fixtures that the command line names.
    private var chosen: Set<String> = []
    private var compared: Set<String> = []
    private var byOperation: [Node: [(fixture: Fixture, part: BodyPart)]] = [:]
    private var findings: [Finding] = []
    private var updates: [NewFile] = []

    init(project: Project, entry: ContractEntry, checker: ContractChecker, redactor: Redactor, options: VerifyOptions)
        throws(Finding)
    {
        self.project = project
        self.checker = checker
        self.redactor = redactor
        self.options = options
        let catalog: FixtureCatalog = project.findFixtures()
        all = project.contracts.contains { $0.path == entry.path } ? catalog.fixtures : []
        findings = catalog.findings.filter { $0.rule == .configuration }
        var operations: [String: APIOperation?] = [:]
        for fixture in all where fixture.binding.contract == entry.name && !fixture.isInvalid {
            guard case .body(let name, let part) = fixture.binding.subject else { continue }
            if operations[name] == nil { operations[name] = .some(try? checker.contract.operation(named: name)) }
            if case let operation?? = operations[name] {
                byOperation[operation.node, default: []].append((fixture, part))
            }
        }
        for given in options.fixtures {
            let path: String = project.system.canonical(given)
            guard byOperation.values.joined().contains(where: { $0.fixture.path == path && $0.part != .request }) else {
                throw Finding(.usage, "\(given) is not a valid response fixture of \(entry.name)", at: nil)
            }
            chosen.insert(path)
        }
    }

    func hasFixtures(for operation: APIOperation) -> Bool {
        byOperation[operation.node]?.contains { chosen.contains($0.fixture.path) } == true
    }

    func requestBody(of operation: APIOperation) -> Body? {
        let requests: [Fixture] = (byOperation[operation.node] ?? []).filter { $0.part == .request }.map(\.fixture)
        guard let fixture = Self.plain(among: requests).first else { return nil }
        return (try? project.system.read(fixture.path)).map { Body(source: $0, mediaType: fixture.binding.mediaType) }
    }

    /// A fixture with a name, such as `200.empty.json`, is a case that someone chose, and is not meant to be typical.
    private static func plain(among fixtures: [Fixture]) -> [Fixture] {
        fixtures.filter { $0.name == nil || (fixtures.count == 1 && $0.binding.location != nil) }
    }

    /// Returns whether a fixture is stale. `isChecked` says whether the contract could vouch for the live body.
    mutating func compare(with live: Body, status: Int, of operation: APIOperation, isChecked: Bool) -> Bool {
        let keys: [ResponseKey?] = [
            .exact(status), (try? checker.contract.response(of: operation, for: .exact(status)))?.key,
        ]
        let fitting: [Fixture] = (byOperation[operation.node] ?? []).filter { fixture, part in
            guard case .response(let key) = part, keys.contains(key) else { return false }
            return (live.mediaType ?? .json).distance(to: fixture.binding.mediaType ?? .any) != nil
        }.map(\.fixture)
        let fixtures: [Fixture] =
            chosen.isEmpty ? Self.plain(among: fitting) : fitting.filter { chosen.contains($0.path) }
        let part: BodyPart = .response(.exact(status))
        var isStale = false
        for fixture in fixtures {
            compared.insert(fixture.path)
            do throws(Finding) {
                let saved = Body(
                    source: try project.system.read(fixture.path), mediaType: fixture.binding.mediaType)
                let differences: [Finding] = differences(of: saved, from: live, as: part, of: operation)
                isStale = isStale || !differences.isEmpty
                findings += differences
                guard options.updates, !updates.contains(where: { $0.path == fixture.path }) else { continue }
                guard fixtures.count == 1 || !chosen.isEmpty else {
                    throw .notSaved("several fixtures stand for this response; give the path of the one to refresh")
                }
                guard isChecked else { throw .notSaved("the live answer could not be checked against the contract") }
                try planUpdate(of: saved, at: fixture.path, from: live, as: part, of: operation)
            } catch {
                let message = "this fixture was not refreshed: \(error.message)"
                findings.append(
                    error.isFatal
                        ? error : Finding(.notSaved, message, at: Location(path: fixture.path), cause: message))
            }
        }
        return isStale
    }

    private func differences(of saved: Body, from live: Body, as part: BodyPart, of operation: APIOperation)
        -> [Finding]
    {
        // This also hides the fixture's secrets where it cannot be parsed.
        let faults: [Finding] = checker.options.rules.apply(to: checker.findings(for: saved, as: part, of: operation))
        if case .content(let content, _) = checker.expectation(for: live.mediaType, as: part, of: operation),
            let old = try? Document.parse(json: saved.source),
            let new = try? Document.parse(json: live.source)
        {
            let found: [Finding] = ShapeComparison.differences(
                of: old.root, from: new.root, schema: content.schema, in: checker.contract)
            if !found.isEmpty {
                redactor.hideCredentials(in: old.source)
                return found
            }
        }
        guard var fault = faults.first(where: { $0.severity == .error }) else { return [] }
        fault.location?.source.map(redactor.hideCredentials)
        fault.message = "the live answer fits the contract, but this fixture does not: \(fault.message)"
        fault.rule = .staleFixture
        fault.severity = .warning
        return [fault]
    }

    private mutating func planUpdate(
        of saved: Body, at path: String, from live: Body, as part: BodyPart, of operation: APIOperation
    )
        throws(Finding)
    {
        let secondLine: Slice<UnsafeBytes> = saved.source.bytes.drop { $0 != 0x0A }.dropFirst()
        let indent: Int = secondLine.prefix { $0 == " " }.count
        let content: Redactor.Outcome = try redactor.fixture(
            from: live, as: part, of: operation, checker: checker,
            indent: project.configuration.layout?.indent ?? ((1...8).contains(indent) ? indent : 2))
        let fresh = Source(path: path, bytes: content.bytes)
        // A file can stand for several operations, and has to go on satisfying them all.
        for other in all where other.path == path && !other.isInvalid {
            let verdict: [Finding] = try project.check(for: other.binding).run(on: fresh).findings
            guard !checker.options.rules.apply(to: verdict).hasErrors else {
                throw .notSaved("the live answer does not satisfy all that this file is bound to")
            }
        }
        if let old = try? Document.parse(json: saved.source), old.duplicateKeys.isEmpty,
            (try? Document.parse(json: fresh))?.root.isSameValue(as: old.root) == true
        {
            return
        }
        let remark: String = content.replacements == 0 ? "" : " (\(content.replacements.counted("secret")) redacted)"
        updates.append(NewFile(path, content.bytes, remark: remark))
    }

    /// Writes the updates if that is allowed, and returns what is left to report.
    func conclude(writing: Bool, progress: (String) -> Void) -> [Finding] {
        var left: [Finding] = findings
        left += chosen.subtracting(compared).map {
            Finding(
                .skippedOperation, "no valid live answer had this fixture's status and type", at: Location(path: $0))
        }
        guard options.updates else {
            if left.contains(where: { $0.rule == .staleFixture }) { progress("--update refreshes stale fixtures.\n") }
            return left
        }
        var written: Set<String> = []
        for file in writing ? updates : [] {
            do {
                guard try Disk().save(file.bytes, to: file.path) else { continue }
                written.insert(file.path)
                progress("updated \(file.path.printable)\(file.remark)\n")
            } catch {
                left.append(error)
            }
        }
        if written.isEmpty { progress("No fixture was changed\(writing ? "" : ", since a request failed").\n") }
        return left.filter { $0.rule != .staleFixture || !written.contains($0.location?.path ?? "") }
    }
}
