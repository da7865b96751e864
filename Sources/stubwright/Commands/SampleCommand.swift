import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightProject
import StubwrightSampling

extension Option {
    fileprivate static let seed: Option = Option(
        name: "--seed", value: "N", help: "vary the values that the contract gives no example of")
    fileprivate static let all: Option = Option(name: "--all", help: "print the covering set, one payload a line")
    fileprivate static let labels: Option = Option(
        name: "--labels", help: "with --all, wrap each in JSON that says what it varies")
    fileprivate static let limit: Option = Option(
        name: "--limit", value: "N", help: "with --all, the most samples; by default \(Sampler.defaultLimit)")
    fileprivate static let write: Option = Option(
        name: "--write", help: "save a fixture for each body that has none; no file is replaced")
}

extension Command {
    static let sample: Command = Command(
        name: "sample", summary: "make valid payloads, or fill in missing fixtures",
        usage: [
            "--contract C --operation OP (--request | --status N) [--media-type T] [--seed N] [--all]",
            "--write [--contract C] [--operation OP] [--request | --status N]",
        ],
        details: "Prints a payload that the contract allows. The same seed always gives the same one.",
        options: Option.forBody + [.seed, .all, .labels, .limit, .write, .config, .mapRef], takesOperands: false,
        run: runSample)
}

private func runSample(_ arguments: Arguments) throws(Finding) -> ExitStatus {
    if !arguments.has(.all), let stray = [Option.labels, .limit].first(where: arguments.has) {
        throw .usage("\(stray.name) goes only with --all")
    }
    guard !arguments.has(.all) || !arguments.has(.write) else { throw .usage("--all does not go with --write") }
    let seed: UInt64 = try arguments.number(.seed, least: 0) ?? 0
    let limit: Int = try arguments.number(.limit, least: 2).map { Int(clamping: $0) } ?? Sampler.defaultLimit
    let mediaType: MediaType? = arguments[.mediaType].map(MediaType.init)
    guard !arguments.has(.write) else { return try writeFixtures(arguments, mediaType: mediaType, seed: seed) }

    let name: String = try arguments.require(.operation)
    let part: BodyPart = try arguments.bodyPart()
    let project: Project = try arguments.project()
    let entry: ContractEntry = try arguments.contract(in: project)
    let contract: Contract = try project.checker(for: entry).contract
    let sampler: Sampler = try project.sampler(
        for: part, of: try contract.operation(namedByUser: name), in: contract, mediaType: mediaType, seed: seed)
    guard arguments.has(.all) else {
        Console.output.write(try sampler.body(as: mediaType, indent: 2, dates: entry.dates).fileBytes)
        return .success
    }
    let set: CoveringBodies = try sampler.coveringBodies(as: mediaType, limit: limit, dates: entry.dates)
    Console.output.write(lines(of: set.samples, labelled: arguments.has(.labels)).map { $0 + "\n" }.joined())
    return report(set.findings, arguments)
}

private func writeFixtures(_ arguments: Arguments, mediaType: MediaType?, seed: UInt64) throws(Finding) -> ExitStatus {
    let part: BodyPart? = arguments.has(.request) || arguments.has(.status) ? try arguments.bodyPart() : nil
    let project: Project = try arguments.project()
    let isNarrowed: Bool = arguments.has(.contract) || arguments.has(.operation) || project.contracts.isEmpty
    var findings: [Finding] = isNarrowed ? [] : project.problems
    var files: [NewFile] = []
    let fixtures: [String: [Fixture]] = project.findFixtures().byContract
    for entry in isNarrowed ? [try arguments.contract(in: project)] : project.contracts {
        do {
            let plan: SamplePlan = try project.planMissingFixtures(
                of: entry, among: fixtures[entry.name] ?? [], operation: arguments[.operation], part: part,
                mediaType: mediaType, seed: seed)
            files += plan.files
            findings += plan.findings
        } catch {
            guard !isNarrowed else { throw error }
            if !project.isAboutFragment(error) { findings.append(error) }
        }
    }
    if files.isEmpty, findings.isEmpty { Console.output.writeLine("no fixture is missing") }
    let isWritten: Bool = arguments.write(files)
    let status: ExitStatus = report(findings, arguments)
    return isWritten ? status : .unchecked
}

/// Standard output is for payloads alone.
private func report(_ findings: [Finding], _ arguments: Arguments) -> ExitStatus {
    arguments.warn(findings)
    return findings.hasErrors ? .unchecked : .success
}

/// A body that has line breaks of its own is printed as a JSON string.
private func lines(of bodies: [(sample: Sample, body: Body)], labelled: Bool) -> [String] {
    var seen: Set<[UInt8]> = []
    return bodies.compactMap { sample, body in
        let text = String(decoding: body.bytes, as: UTF8.self)
        guard labelled else {
            guard seen.insert(body.bytes).inserted else { return nil }
            return body.bytes.contains(0x0A) ? JSON.string(text).text() : text
        }
        let entry: JSON = [
            "label": .string(sample.label), "path": .string(sample.path.text), "file": .string(sample.location.path),
            "line": JSON(sample.location.position.line),
            "body": body.mediaType?.format == .json ? sample.value : .string(text),
        ]
        return entry.text()
    }
}

extension Arguments {
    fileprivate func number(_ option: Option, least: UInt64) throws(Finding) -> UInt64? {
        guard let text = self[option] else { return nil }
        guard let number = UInt64(text), number >= least else {
            throw .usage("\(option.name) takes a whole number, \(least) or more, not \(text.quoted)")
        }
        return number
    }
}
