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
    private let catalog: FixtureCatalog
    /// Those of the contract.
    let fixtures: [Fixture]
    /// For `--update`, the response fixtures as they were before the first request.
    private var originals: [String: Source] = [:]
    /// The fixtures that the command line names.
    private var chosen: Set<String> = []
    private var compared: Set<String> = []
    private var byOperation: [Node: [(fixture: Fixture, part: BodyPart)]] = [:]
    private var findings: [Finding] = []
    /// Redacted only at the end, since a later answer may show that a value of an earlier one is secret.
    private var updates: [Update] = []
    private var updatedPaths: Set<String> = []

    init(project: Project, entry: ContractEntry, checker: ContractChecker, options: VerifyOptions)
        throws(Finding)
    {
        self.project = project
        self.checker = checker
        self.options = options
        catalog = project.findFixtures()
        fixtures =
            project.entry(at: entry.path) == nil ? [] : catalog.fixtures.filter { $0.binding.contract == entry.name }
        findings = catalog.findings.filter { $0.rule == .configuration }
        var responses: Set<String> = []
        for fixture in fixtures where !fixture.isInvalid {
            guard case .body(let name, let part) = fixture.binding.subject else { continue }
            if let operation = checker.contract.operation(ifNamed: name) {
                byOperation[operation.node, default: []].append((fixture, part))
                if part != .request { responses.insert(fixture.path) }
            }
            if options.updates, part != .request {
                originals[fixture.path] = project.system.existingFile(at: fixture.path)
            }
        }
        for given in options.fixtures {
            let path: String = project.system.canonical(given)
            guard responses.contains(path) else {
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
        fixtures.filter { $0.name == nil || $0.hasStatusName || (fixtures.count == 1 && $0.binding.location != nil) }
    }

    /// Returns whether a fixture is stale. `isChecked` says whether the contract could vouch for the live body, and
    /// `isCut` whether that is only the start of a stream.
    mutating func compare(with live: Body, status: Int, of operation: APIOperation, isChecked: Bool, isCut: Bool)
        -> Bool
    {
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
                let source: Source =
                    if let original = originals[fixture.path] { original } else {
                        try project.system.read(fixture.path)
                    }
                let saved = Body(source: source, mediaType: fixture.binding.mediaType)
                let differences: [Finding] = differences(of: saved, from: live, isCut: isCut, as: part, of: operation)
                isStale = isStale || !differences.isEmpty
                findings += differences
                guard options.updates, !differences.isEmpty, !updatedPaths.contains(fixture.path)
                else { continue }
                guard !isCut else { throw .notSaved("--timeout cut the live stream short") }
                guard fixtures.count == 1 || !chosen.isEmpty else {
                    throw .notSaved("several fixtures stand for this response; give the path of the one to refresh")
                }
                guard isChecked else { throw .notSaved("the live answer could not be checked against the contract") }
                if let reason = reason(toKeep: saved, over: live, as: part, of: operation) { throw .notSaved(reason) }
                updatedPaths.insert(fixture.path)
                updates.append(Update(path: fixture.path, saved: saved, live: live, part: part, operation: operation))
            } catch {
                findings.append(Self.notRefreshed(fixture.path, because: error))
            }
        }
        return isStale
    }

    private func differences(
        of saved: Body, from live: Body, isCut: Bool, as part: BodyPart, of operation: APIOperation
    )
        -> [Finding]
    {
        let expectation: BodyExpectation = checker.expectation(for: saved.mediaType, as: part, of: operation)
        if let content = checker.expectation(for: live.mediaType, as: part, of: operation).content,
            let old = value(of: saved, as: part, of: operation), let new = value(of: live, as: part, of: operation)
        {
            let found: [Finding] = ShapeComparison.differences(
                of: old.root, from: new.root, isPartial: isCut, schema: content.schema, in: checker.contract)
            let text = Body(source: old.source, mediaType: saved.mediaType)
            if !found.isEmpty { return found.about(checker.evidence(of: text, against: expectation)) }
        }
        let faults: [Finding] = checker.findings(for: saved, against: expectation)
        guard var fault = faults.first(where: { checker.options.rules.refuses([$0]) }) else {
            guard saved.source.isBlank, !live.source.isBlank else { return [] }
            return [
                Finding(
                    .staleFixture, "this fixture is empty, but the live answer is not",
                    at: Location(path: saved.source.path))
            ]
        }
        fault.message = "the live answer fits the contract, but this fixture does not: \(fault.message)"
        fault.rule = .staleFixture
        fault.severity = .warning
        return [fault]
    }

    private func value(of body: Body, as part: BodyPart, of operation: APIOperation) -> Document? {
        (try? body.json())
            ?? checker.structure(of: body, against: checker.expectation(for: body.mediaType, as: part, of: operation))
    }

    /// Why a stale fixture would lose by being replaced with this answer.
    private func reason(toKeep saved: Body, over live: Body, as part: BodyPart, of operation: APIOperation) -> String? {
        guard !saved.source.isBlank else { return nil }
        switch (value(of: saved, as: part, of: operation), value(of: live, as: part, of: operation)) {
        case (let old?, let new?):
            let schema: Node? = checker.expectation(for: live.mediaType, as: part, of: operation).content?.schema
            return ShapeComparison.reason(toKeep: old.root, over: new.root, schema: schema, in: checker.contract)
        case (nil, let new?) where new.size > 1 || saved.mediaType?.isJSON == true:
            return "it cannot be parsed, so nothing tells what it would lose; mend it, or empty it"
        case (let old?, nil) where old.size > 1: return "the live answer shares no key with it"
        default: return live.source.isBlank ? "the live answer is empty" : nil
        }
    }

    private static func notRefreshed(_ path: String, because cause: Finding) -> Finding {
        let message = "this fixture was not refreshed: \(cause.message)"
        return cause.isFatal ? cause : Finding(.notSaved, message, at: Location(path: path), cause: message)
    }

    /// Nil where the fixture has the same value already. `bindings` are all that its file has, by any path.
    private func file(for update: Update, bindings: [Fixture.Binding], redactor: Redactor) throws(Finding) -> NewFile? {
        let secondLine: Slice<UnsafeBytes> = update.saved.source.bytes.drop { $0 != 0x0A }.dropFirst()
        let indent: Int = secondLine.prefix { $0 == " " }.count
        let content: Redactor.Outcome = try redactor.fixture(
            from: update.live, as: update.part, of: update.operation, checker: checker,
            indent: project.configuration.layout?.indent ?? ((1...8).contains(indent) ? indent : 2),
            replacing: update.saved)
        let fresh = Source(path: update.path, bytes: content.bytes)
        // A file can stand for several operations, and has to go on satisfying them all.
        for binding in bindings {
            guard !checker.options.rules.refuses(try project.check(for: binding).run(on: fresh).findings) else {
                throw .notSaved("the live answer does not satisfy all that this file is bound to")
            }
        }
        if let old = try? update.saved.json(), old.duplicateKeys.isEmpty,
            (try? Document.parse(json: fresh))?.root.isSameValue(as: old.root) == true
        {
            return nil
        }
        let remark: String = content.replacements == 0 ? "" : " (\(content.replacements.counted("secret")) redacted)"
        return NewFile(update.path, content.bytes, replacing: update.saved.source, remark: remark)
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
        let saving: Disk.Saving = writing ? save(redactor: redactor, progress: progress) : Disk.Saving()
        if saving.written.isEmpty { progress("No fixture was changed\(writing ? "" : ", since a request failed").\n") }
        return left.filter { $0.rule != .staleFixture || !saving.written.contains($0.location?.path ?? "") }
            + saving.failures
    }

    /// A fixture that must stay as it is does not hold back the others. One that cannot be written does.
    private func save(redactor: Redactor, progress: (String) -> Void) -> Disk.Saving {
        guard !updates.isEmpty else { return Disk.Saving() }
        let fixtures = FixtureGuard(project, catalog: catalog)
        guard fixtures.faults.isEmpty else { return Disk.Saving(failures: fixtures.faults) }
        var files: [NewFile] = []
        var refusals: [Finding] = []
        for update in updates {
            do throws(Finding) {
                if let reason = fixtures.reason(toKeep: update.path) { throw .notSaved(reason) }
                let bindings: [Fixture.Binding] = fixtures.fixtures(at: update.path).map(\.binding)
                if let file = try file(for: update, bindings: bindings, redactor: redactor) { files.append(file) }
            } catch {
                refusals.append(Self.notRefreshed(update.path, because: error))
            }
        }
        var saving: Disk.Saving = Disk().save(files)
        for file in files where saving.written.contains(file.path) {
            progress("updated \(file.path.printable)\(file.remark)\n")
        }
        saving.failures += refusals
        return saving
    }
}
