import StubwrightCodegen
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

/// The fixtures of some contracts, read and checked. One that fails keeps the bytes that last passed, while they still do.
struct ServedFixtures: Sendable {
    /// By contract, and then by their operations' identifiers.
    private(set) var byContract: [String: [String: OperationFixtures]] = [:]
    /// Why some files are not served as they are. Masked.
    private(set) var errors: [Finding] = []
    /// By path.
    private var passed: [String: Source] = [:]

    /// How many responses can be served.
    private(set) var count: Int = 0

    init() {}

    init(of entries: [ContractEntry], in project: Project, after previous: ServedFixtures) {
        let names: Set<String> = Set(entries.filter(project.owns).map(\.name))
        guard !names.isEmpty else { return }
        let catalog: FixtureCatalog = project.findFixtures()
        var known: [Fixture.Binding: PayloadCheck?] = [:]
        let jobs: [(fixture: Fixture, check: PayloadCheck?)] = catalog.fixtures.compactMap { fixture in
            guard names.contains(fixture.binding.contract) else { return nil }
            switch fixture.binding.subject {
            case .body, .headers: break
            case .schema, .exchanges: return nil
            }
            let check: PayloadCheck? = known[fixture.binding] ?? (try? project.check(for: fixture.binding))
            known.updateValue(check, forKey: fixture.binding)
            return (fixture, check)
        }
        let verdicts: [(source: Source, standing: OperationFixtures.Response.Standing)] = jobs.parallelMap {
            fixture, check in
            let versions: [(Source?, OperationFixtures.Response.Standing)] = [
                (try? project.system.read(fixture.path), .current), (previous.passed[fixture.path], .lastGood),
            ]
            for case (let source?, let standing) in versions {
                if let check, project.accepts(source, as: fixture, by: check) { return (source, standing) }
            }
            return (Source(path: fixture.path, text: ""), .withheld)
        }
        var failing: [Fixture] = []
        for ((fixture, _), (source, standing)) in zip(jobs, verdicts) {
            if standing != .current { failing.append(fixture) }
            if standing != .withheld { passed[fixture.path] = source }
        }
        for ((fixture, check), (source, standing)) in zip(jobs, verdicts) {
            if case .body(let part, let operation)? = check?.part {
                add(fixture, source, standing, as: part, of: operation)
            }
        }
        // All are checked again, since a finding may repeat the secret of a fixture that has no fault.
        let selection = Selection(
            fixtures: failing.isEmpty ? [] : jobs.map(\.fixture), findings: project.problems + catalog.findings)
        errors = project.check(selection).findings.filter { $0.severity == .error }
    }

    private mutating func add(
        _ fixture: Fixture, _ source: Source, _ standing: OperationFixtures.Response.Standing, as part: BodyPart,
        of operation: APIOperation
    ) {
        switch part {
        case .request:
            guard let name = fixture.ownName, standing != .withheld else { return }
            byContract[fixture.binding.contract, default: [:]][operation.identifier, default: OperationFixtures()]
                .requests.append(
                    (name, Body(source: source, mediaType: fixture.binding.mediaType)))
        case .response(let key):
            if standing != .withheld { count += 1 }
            var response = ResponseFixture(fixture, holding: source, operation: operation, key: key)
            response.headerFile = fixture.headerPath.flatMap { passed[$0] }.flatMap { try? HeaderFile($0) }
            byContract[fixture.binding.contract, default: [:]][operation.identifier, default: OperationFixtures()]
                .responses.append(
                    OperationFixtures.Response(
                        response, name: fixture.ownName, isPlain: response.isPlain, standing: standing))
        }
    }
}

extension Project {

    /// Whether `check` would pass the fixture with these bytes, under the project's severities and baseline.
    fileprivate func accepts(_ source: Source, as fixture: Fixture, by check: PayloadCheck) -> Bool {
        var report: Report = check.run(on: source)
        if fixture.isInvalid { report = expectFailure(report, of: fixture, source) }
        return report.findings.isEmpty || !finish(report).findings.hasErrors
    }
}
