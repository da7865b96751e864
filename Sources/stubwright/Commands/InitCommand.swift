import StubwrightDocument
import StubwrightProject

extension Option {
    fileprivate static let description: Option = Option(
        name: "--contract", value: "FILE", isRepeatable: true, help: "use this contract, and look for no other")
    fileprivate static let force: Option = Option(name: "--force", help: "replace the configuration, if there is one")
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
    let plan = try SetupPlan(
        in: Disk(), contracts: arguments.all(.description), folders: arguments.operands, isForced: arguments.has(.force)
    )
    arguments.warn(plan.findings)
    if arguments.has(.print) {
        Console.output.write(plan.files[0].bytes)
        return .success
    }
    guard arguments.write(plan.files) else { return .unchecked }
    Console.output.writeLine(plan.summary)
    return .success
}
