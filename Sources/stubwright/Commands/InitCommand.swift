import StubwrightDocument
import StubwrightProject

extension Option {
    fileprivate static let description: Option = Option(
        name: "--contract", value: "FILE", isRepeatable: true, help: "use this contract, and look for no other")
    fileprivate static let force: Option = Option(name: "--force", help: "replace the configuration, if there is one")
    fileprivate static let addNew: Option = Option(
        name: "--update", help: "add new files to the configuration, and keep all that is there")
    fileprivate static let print: Option = Option(name: "--dry-run", help: "print stubwright.yaml, and write nothing")
}

extension Command {
    static let setUp: Command = Command(
        name: "init", summary: "set up a project from the contracts and fixtures that are here",
        usage: ["[FOLDER...] [--contract FILE] [--update | --force]"],
        details: """
            Finds OpenAPI descriptions and JSON files under the working directory, or only JSON under each FOLDER, and
            writes stubwright.yaml: the operations of each file, and a Swift file for `generate` to write. A doubtful
            file is left as a comment. No file is moved.
            """,
        options: [.description, .addNew, .force, .print], run: runInit)
}

private func runInit(_ arguments: Arguments) throws(Finding) -> ExitStatus {
    guard !arguments.has(.addNew) || !arguments.has(.force) else { throw .usage("give either --update or --force") }
    let contracts: [String] = arguments.all(.description)
    let plan: SetupPlan =
        arguments.has(.addNew)
        ? try .updating(in: Disk(), contracts: contracts, folders: arguments.operands)
        : try SetupPlan(in: Disk(), contracts: contracts, folders: arguments.operands, isForced: arguments.has(.force))
    arguments.warn(plan.findings)
    if arguments.has(.print) {
        Console.output.write(plan.files[0].bytes)
        return .success
    }
    guard arguments.write(plan.files) else { return .unchecked }
    Console.output.writeLine(plan.summary)
    return .success
}
