import StubwrightCodegen
import StubwrightContract
import StubwrightDocument
import StubwrightProject

extension Option {
    fileprivate static let onlyCheck: Option = Option(
        name: "--check", help: "write nothing, and fail if a file is stale")
    fileprivate static let stubFile: Option = Option(name: "--output", value: "FILE", help: "the Swift file to write")
    fileprivate static let stubFolder: Option = Option(
        name: "--output-dir", value: "DIR", help: "put each configured file in DIR, under its own name")
    fileprivate static let backend: Option = Option(
        name: "--backend", value: "B", choices: Backend.allCases.map(\.rawValue), help: "what serves the stubs")
    fileprivate static let typeName: Option = Option(
        name: "--type-name", value: "NAME", help: "the generated type's name")
    fileprivate static let access: Option = Option(
        name: "--access", value: "LEVEL", choices: AccessLevel.allCases.map(\.rawValue), help: "the type's access level"
    )
    fileprivate static let noRequestChecks: Option = Option(
        name: "--no-check-requests", help: "for ohhttpstubs: do without the StubwrightStubs library")
    fileprivate static let onlyOperation: Option = Option(
        name: "--operation", value: "OP", isRepeatable: true, help: "generate only the operations named")
    /// What describes one file, and so needs `--output`.
    fileprivate static let forOneFile: [Option] = [.backend, .typeName, .access, .noRequestChecks, .onlyOperation]
}

extension Command {
    static let generate: Command = Command(
        name: "generate", summary: "write Swift stubs from contracts and fixtures",
        usage: ["[--check] [--output-dir DIR]", "--contract C --output FILE [--backend B]"],
        details: """
            Writes the files listed under `generate` in stubwright.yaml, or the one given with --output. It refuses a
            fixture that fails its check, leaves an unchanged file alone, and replaces only files that it wrote.
            """,
        options: [.onlyCheck, .stubFolder, .contract, .stubFile] + Option.forOneFile + Option.forReports,
        takesOperands: false, run: runGenerate)
}

private func runGenerate(_ arguments: Arguments) throws(Finding) -> ExitStatus {
    let project: Project = try Project(options: arguments.reportingOptions())
    let outputs: [StubOutput] = try arguments.outputs(in: project)
    var report = Report()
    var files: [NewFile] = []
    let plans: [(generation: Generation, file: NewFile?)] = project.planStubs(outputs)
    for (output, (generation, file)) in zip(outputs, plans) {
        report.merge(generation.report)
        guard let text = generation.text, let file, arguments.exitStatus(for: generation.report) == .success else {
            continue
        }
        if arguments.has(.onlyCheck), let stale = project.staleness(of: output, expecting: text) {
            report.findings.append(stale)
        } else {
            files.append(file)
        }
    }
    let saving: Disk.Saving = Disk().save(arguments.has(.onlyCheck) ? [] : files)
    report.findings += saving.failures
    let outcomes: [String] = outputs.compactMap { output in
        let path: String = output.path.printable
        guard saving.failures.isEmpty, files.contains(where: { $0.path == output.path }) else {
            return arguments.has(.onlyCheck) ? nil : "Did not write \(path)."
        }
        return saving.written.contains(output.path) ? "Wrote \(path)." : "\(path) is up to date."
    }
    let isQuiet: Bool = arguments.reportFormat == .text && report.findings.isEmpty
    let status: ExitStatus = isQuiet ? .success : arguments.deliver(report.tidied())
    if arguments.reportFormat == .text {
        (outcomes + advice(after: plans.map(\.generation), arguments)).forEach(Console.output.writeLine)
    }
    return status
}

private func advice(after generations: [Generation], _ arguments: Arguments) -> [String] {
    var lines: [String] = []
    let leftOut: [String] = Set(generations.flatMap(\.leftOut).map(\.title.printable)).sorted()
    if !leftOut.isEmpty {
        lines.append(
            "The fixtures of \(leftOut.listed("and", most: 3)) have no stubs, since `operations` leaves them out.")
    }
    if generations.contains(where: \.needsBaseline), !arguments.has(.noBaseline) {
        let config: String = arguments[.config].map { " --config " + $0.shellWord } ?? ""
        let references: String = arguments.all(.mapRef).map { " --map-ref " + $0.shellQuoted }.joined()
        let command: String = ("stubwright baseline" + config + references).printable
        lines.append("To accept these fixtures for now, run `\(command)`, and then generate again.")
    }
    return lines
}

extension Arguments {
    fileprivate func outputs(in project: Project) throws(Finding) -> [StubOutput] {
        if let path = self[.stubFile] { return [try output(at: path, in: project)] }
        if let stray = Option.forOneFile.first(where: has) { throw .usage("\(stray.name) needs --output FILE") }
        var outputs: [StubOutput] = project.configuration.outputs
        if has(.contract) {
            let entry: ContractEntry = try contract(in: project)
            outputs.removeAll {
                $0.contract.map { $0.name != entry.name && project.path($0.name) != entry.path } ?? false
            }
        }
        guard !outputs.isEmpty else {
            throw .usage("give --output FILE, or list the files under `generate` in \(Configuration.fileName)")
        }
        guard let folder = self[.stubFolder] else {
            let committed: [StubOutput] = outputs.filter(\.isCommitted)
            guard !committed.isEmpty else { throw .usage("no output is committed, so give --output-dir DIR") }
            return committed
        }
        guard !folder.isEmpty else { throw .usage("--output-dir needs a folder") }
        for index in outputs.indices {
            let name: String = Path.name(of: outputs[index].path)
            outputs[index].path = Path.join(folder, name)
            guard outputs[..<index].contains(where: { $0.path == outputs[index].path }) else { continue }
            throw Finding(
                .configuration, "two outputs are named \(name.quoted), so they cannot share a folder",
                at: outputs[index].location)
        }
        return outputs
    }

    /// A file that the configuration lists keeps the settings that no option changes.
    private func output(at path: String, in project: Project) throws(Finding) -> StubOutput {
        guard !has(.stubFolder) else { throw .usage("give either --output or --output-dir") }
        guard !path.isEmpty, path != "-" else { throw .usage("--output needs a file") }
        var output: StubOutput =
            project.configuration.outputs.first { $0.path == project.system.canonical(path) } ?? StubOutput(path: path)
        output.contract = self[.contract].map { StubOutput.Mention($0) } ?? output.contract
        output.backend = self[.backend].flatMap(Backend.init) ?? output.backend
        output.access = self[.access].flatMap(AccessLevel.init) ?? output.access
        if has(.noRequestChecks) {
            guard output.backend == .ohhttpStubs else {
                throw .usage("--no-check-requests needs --backend ohhttpstubs")
            }
            output.checksRequests = false
        }
        output.typeName = self[.typeName] ?? output.typeName
        if let objection = output.typeName.flatMap(MemberName.objection) { throw .usage(objection) }
        if has(.onlyOperation) { output.operations = all(.onlyOperation).map { StubOutput.Mention($0) } }
        return output
    }
}
