import StubwrightDocument
import StubwrightProject

extension Option {
    fileprivate static let description: Option = Option(
        name: "--contract", value: "FILE", isRepeatable: true, help: "use this contract, and look for no other")
    fileprivate static let print: Option = Option(name: "--dry-run", help: "print stubwright.yaml, and write nothing")
}

extension Command {
    static let setUp: Command = Command(
        name: "init", summary: "set up a project from the contracts and fixtures that are here",
        usage: ["[FOLDER...] [--contract FILE] [--force]"],
        details: """
            Finds OpenAPI descriptions and JSON files under the working directory, or only JSON under each FOLDER, and
            writes stubwright.yaml with an operation for each file. A doubtful one is left as a comment. No file is moved.
            """,
        options: [.description, .force, .print], run: runInit)
}

private func runInit(_ arguments: Arguments) throws(Finding) -> ExitStatus {
    let disk = Disk()
    let plan = try SetupPlan(in: disk, contracts: arguments.all(.description), folders: arguments.operands)
    arguments.warn(plan.findings)
    if arguments.has(.print) {
        Console.output.write(plan.files[0].bytes)
        return .success
    }
    if !arguments.has(.force) {
        var clashes: [Finding] = disk.clashes(
            with: Array(plan.files.dropFirst(plan.replacesOnlyAdvice ? 1 : 0)),
            hint: "--dry-run shows what would replace it, and --force replaces it")
        if disk.kind(of: "stubwright.yml") != nil {
            let message = "a new stubwright.yaml would hide this file; --force writes it all the same"
            clashes.append(Finding(.usage, message, at: Location(path: "stubwright.yml")))
        }
        arguments.warn(clashes)
        guard clashes.isEmpty else { return .unchecked }
    }
    try arguments.write(plan.files)
    Console.output.writeLine(plan.summary)
    return .success
}
