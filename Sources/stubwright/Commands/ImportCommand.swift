import StubwrightDocument
import StubwrightProject

extension Option {
    fileprivate static let force: Option = Option(name: "--force", help: "replace fixtures that exist")
    static let dryRun: Option = Option(name: "--dry-run", help: "show what would be written, and write nothing")
    fileprivate static let host: Option = Option(
        name: "--host", value: "HOST", isRepeatable: true, help: "take only requests to this host, or to *.DOMAIN")
    fileprivate static let target: Option = Option(
        name: "--contract", value: "C", help: "the contract that the fixtures are for, or the name of a new one")
    fileprivate static let name: Option = Option(
        name: "--name", value: "NAME", help: "name the fixtures STATUS.NAME.json, to keep those already there")
}

extension Command {
    static let `import`: Command = Command(
        name: "import", summary: "turn HAR captures into fixtures, and into a contract where there is none",
        usage: ["FILE.har... [--host HOST] [--contract C] [--name NAME] [--force]"],
        details: """
            Saves each body as fixtures/CONTRACT/OPERATION/STATUS.json, and the response headers that the contract
            declares as STATUS.headers, with their secrets redacted.
            A host that no contract serves gets contracts/NAME.yaml, inferred from the capture.
            """,
        options: [.host, .target, .name, .force, .dryRun, .verbose] + Option.forProject, run: runImport)
}

private func runImport(_ arguments: Arguments) throws(Finding) -> ExitStatus {
    guard !arguments.operands.isEmpty else { throw .usage("name a HAR file to import") }
    var options = ImportOptions()
    options.contract = arguments[.target]
    options.hosts = arguments.all(.host)
    options.fixtureName = arguments[.name]
    options.isForced = arguments.has(.force)
    if let name = options.fixtureName, !NewFile.isPlainName(name) || name.lowercased() == "invalid" {
        throw .usage("--name takes a letter, then letters, digits, - and _; \"invalid\" is reserved")
    }
    let plan: ImportPlan = try arguments.project().planImport(of: arguments.operands, options: options)
    arguments.warn(plan.findings)
    guard plan.imported > 0, arguments.write(plan.files) else { return .unchecked }
    let skipped: [String] = plan.skipped.sorted { ($1.value, $0.key) < ($0.value, $1.key) }.map {
        "\($1) \($0.printable)"
    }
    let verb: String = arguments.has(.dryRun) ? "Would import" : "Imported"
    Console.output.writeLine(
        "\(verb) \(plan.imported.counted("entry", "entries"))"
            + (skipped.isEmpty ? "." : "; left out \(skipped.listed("and"))."))
    if !arguments.has(.dryRun) {
        Console.output.writeLine("Read the files for personal data before you commit them, and run `stubwright check`.")
    }
    return plan.findings.hasErrors ? .unchecked : .success
}

extension Arguments {
    /// Saves all of the files or none, unless this is a dry run. Lists them, or else says what is in the way.
    func write(_ files: [NewFile]) -> Bool {
        let saving: Disk.Saving? = has(.dryRun) ? nil : Disk().save(files)
        let failures: [Finding] = saving?.failures ?? WriteSet(files).obstacles
        warn(failures)
        for file in files where failures.isEmpty {
            let (done, planned): (String, String) = file.isRemoval ? ("removed", "remove") : ("wrote", "write")
            let verb: String = saving.map { $0.written.contains(file.path) ? done : "unchanged:" } ?? "would \(planned)"
            Console.output.writeLine(
                "\(verb) \(file.path.printable)" + (file.remark.isEmpty ? "" : " (\(file.remark))"))
        }
        return failures.isEmpty
    }
}
