import StubwrightAuthoring
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

/// Saves the bodies that pass through a proxy, as `import` would. It replaces no file but those that it has itself written.
struct Recorder {
    /// What recording one exchange did.
    struct Outcome {
        var notes: [String] = []
        var findings: [Finding] = []
    }

    private struct Saved {
        let path: String
        let file: FixturePlan.File
        let checker: ContractChecker
        var bytes: [UInt8]
    }

    private let disk: Disk = Disk()
    private let secrets: RecentSecrets = RecentSecrets(capacity: 100_000, largestBody: .max)
    private var saved: [Saved] = []
    /// The fixtures of the configuration, which are looked for once in each state of the project.
    private var configured: (served: ServedProject, fixtures: [Fixture])?

    mutating func record(_ call: MockCall, response: HTTPResponse?, in served: ServedProject) -> Outcome {
        var outcome = Outcome()
        let fresh: SecretPolicy? = secrets.learn(from: call.verdict, readBy: call.api.checker)
        let redactor = Redactor(secrets.informing(served.policy))
        let indent: Int = served.project.configuration.layout?.indent ?? 2
        // A value may turn out to be secret only after it was saved, as when a later request signs in with it.
        for index in saved.indices where fresh?.findsRepeat(in: saved[index].bytes) == true {
            redactAgain(at: index, by: redactor, indent: indent, &outcome)
        }
        guard let operation = call.verdict.operation else { return outcome }

        let checker: ContractChecker = call.api.checker.bodies
        let folders = FixtureFolders(of: checker.contract, in: served.project, on: disk)
        let folder: String = folders.path(of: "", for: operation)
        // The answer may repeat a secret that nothing could find in the request.
        guard call.request.body != .notCaptured else {
            let message = "nothing was saved, since the request is compressed and cannot be searched for secrets"
            outcome.findings.append(Finding(.notSaved, message, at: Location(path: folder)))
            return outcome
        }
        guard let captured = Capture.Call(call.request, response, at: Location(path: folder)) else { return outcome }
        if configured?.served !== served { configured = (served, served.project.configuredFixtures(in: disk)) }
        var plan = FixturePlan(
            checker: checker, redactor: redactor, name: nil, indent: indent,
            isTaken: folders.clashes(with: configured?.fixtures ?? [], of: checker.contract))
        for entry in (try? disk.entries(in: folder)) ?? [] {
            guard let name = FixtureName(entry.name) else { continue }
            let bytes: [UInt8] = disk.existingFile(at: Path.join(folder, entry.name))?.copiedBytes ?? []
            plan.keep(bytes, named: name.name ?? (name.isInvalid ? "invalid" : nil), as: name.part, of: operation)
        }
        plan.add(captured, to: operation)
        outcome.findings += plan.findings
        for file in plan.files {
            let path: String = Path.join(folder, file.name)
            do {
                try disk.save(NewFile(path, file.content.bytes))
                saved.append(Saved(path: path, file: file, checker: checker, bytes: file.content.bytes))
                let count: Int = file.content.replacements
                outcome.notes.append("wrote \(path)" + (count == 0 ? "" : " (\(count.counted("secret")) redacted)"))
            } catch {
                outcome.findings.append(error)
            }
        }
        return outcome
    }

    private mutating func redactAgain(at index: Int, by redactor: Redactor, indent: Int, _ outcome: inout Outcome) {
        let old: Saved = saved[index]
        let source = Source(path: old.path, bytes: old.bytes)
        do throws(Finding) {
            let content: Redactor.Outcome = try redactor.fixture(
                from: Body(source: source, mediaType: old.file.mediaType), as: old.file.part, of: old.file.operation,
                checker: old.checker, indent: indent)
            guard content.bytes != old.bytes, disk.kind(of: old.path) != nil else { return }
            try disk.save(NewFile(old.path, content.bytes, replacing: source))
            saved[index].bytes = content.bytes
            outcome.notes.append("redacted a value in \(old.path) that has turned out to be secret")
        } catch {
            outcome.findings.append(
                Finding(
                    .unwritable, "this file holds a value that has turned out to be secret; take it out by hand",
                    at: Location(path: old.path), notes: [Note(error.message)]))
        }
    }
}
