import StubwrightAuthoring
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// Compares fixtures with the live answers that passed, and gathers the files that `--update` is to write.
struct FixtureDrift {
    private struct Update {
        let path: String
        let saved: Body
        let live: Body
        let part: BodyPart
        let operation: APIOperation
    }

    private let project: Project
    private let checker: ContractChecker
    private let options: VerifyOptions
    private let all: [Fixture]
    /// The fixtures that the command line names.
    private var chosen: Set<String> = []
    private var compared: Set<String> = []
    private var byOperation: [Node: [(fixture: Fixture, part: BodyPart)]] = [:]
    private var findings: [Finding] = []
    /// Redacted only at the end, since a later answer may show that a value of an earlier one is secret.
    private var updates: [Update] = []

    init(project: Project, entry: ContractEntry, checker: ContractChecker, options: VerifyOptions)
        throws(Finding)
    {
        self.project = project
        self.checker = checker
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

    /// The operation's response fixtures that can be read.
    func savedAnswers(of operation: APIOperation) -> [Body] {
        (byOperation[operation.node] ?? []).filter { $0.part != .request }.compactMap { fixture, _ in
            (try? project.system.read(fixture.path)).map { Body(source: $0, mediaType: fixture.binding.mediaType) }
        }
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
                updates.append(Update(path: fixture.path, saved: saved, live: live, part: part, operation: operation))
            } catch {
                findings.append(Self.notRefreshed(fixture.path, because: error))
            }
        }
        return isStale
    }

    private func differences(of saved: Body, from live: Body, as part: BodyPart, of operation: APIOperation)
        -> [Finding]
    {
        let expectation: BodyExpectation = checker.expectation(for: saved.mediaType, as: part, of: operation)
        if let content = checker.expectation(for: live.mediaType, as: part, of: operation).content,
            let old = try? saved.json(), let new = try? live.json()
        {
            let found: [Finding] = ShapeComparison.differences(
                of: old.root, from: new.root, schema: content.schema, in: checker.contract)
            let text = Body(source: old.source, mediaType: saved.mediaType)
            if !found.isEmpty { return found.about(checker.evidence(of: text, against: expectation)) }
        }
        let faults: [Finding] = checker.findings(for: saved, against: expectation)
        guard var fault = faults.first(where: { checker.options.rules.refuses([$0]) }) else { return [] }
        fault.message = "the live answer fits the contract, but this fixture does not: \(fault.message)"
        fault.rule = .staleFixture
        fault.severity = .warning
        return [fault]
    }

    private static func notRefreshed(_ path: String, because cause: Finding) -> Finding {
        let message = "this fixture was not refreshed: \(cause.message)"
        return cause.isFatal ? cause : Finding(.notSaved, message, at: Location(path: path), cause: message)
    }

    /// Nil where the fixture has the same value already.
    private func file(for update: Update, redactor: Redactor) throws(Finding) -> NewFile? {
        let secondLine: Slice<UnsafeBytes> = update.saved.source.bytes.drop { $0 != 0x0A }.dropFirst()
        let indent: Int = secondLine.prefix { $0 == " " }.count
        let content: Redactor.Outcome = try redactor.fixture(
            from: update.live, as: update.part, of: update.operation, checker: checker,
            indent: project.configuration.layout?.indent ?? ((1...8).contains(indent) ? indent : 2),
            replacing: update.saved)
        let fresh = Source(path: update.path, bytes: content.bytes)
        // A file can stand for several operations, and has to go on satisfying them all.
        for other in all where other.path == update.path && !other.isInvalid {
            guard !checker.options.rules.refuses(try project.check(for: other.binding).run(on: fresh).findings) else {
                throw .notSaved("the live answer does not satisfy all that this file is bound to")
            }
        }
        if let old = try? update.saved.json(), old.duplicateKeys.isEmpty,
            (try? Document.parse(json: fresh))?.root.isSameValue(as: old.root) == true
        {
            return nil
        }
        let remark: String = content.replacements == 0 ? "" : " (\(content.replacements.counted("secret")) redacted)"
        return NewFile(update.path, content.bytes, remark: remark)
    }

    /// Writes the updates if that is allowed, and returns what is left to report.
    func conclude(redactor: Redactor, writing: Bool, progress: (String) -> Void) -> [Finding] {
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
        for update in writing ? updates : [] {
            do {
                guard let file = try file(for: update, redactor: redactor), try Disk().save(file.bytes, to: file.path)
                else { continue }
                written.insert(file.path)
                progress("updated \(file.path.printable)\(file.remark)\n")
            } catch {
                left.append(Self.notRefreshed(update.path, because: error))
            }
        }
        if written.isEmpty { progress("No fixture was changed\(writing ? "" : ", since a request failed").\n") }
        return left.filter { $0.rule != .staleFixture || !written.contains($0.location?.path ?? "") }
    }
}
