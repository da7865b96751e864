import StubwrightDocument
import StubwrightProject
import StubwrightUsage
import StubwrightYAML

extension Option {
    fileprivate static let api: Option = Option(
        name: "--contract", value: "NAME", help: "which API, where the tests use several")
    fileprivate static let file: Option = Option(
        name: "--output", value: "FILE", help: "save it, as JSON if FILE ends in .json")
}

extension Command {
    static let usage: Command = Command(
        name: "usage", summary: "write a contract of what the app's tests rely on",
        usage: ["DIR... [--contract NAME] [--output FILE]"],
        details: """
            Reads what test runs recorded under STUBWRIGHT_USAGE=DIR, and prints an OpenAPI contract of what the app sends
            and what its models need. `stubwright diff FILE NEW` then fails only where NEW would break this app.
            """,
        options: [.api, .file], run: runUsage)
}

private func runUsage(_ arguments: Arguments) throws(Finding) -> ExitStatus {
    guard !arguments.operands.isEmpty else { throw .usage("name the folder that STUBWRIGHT_USAGE named") }
    let output: String? = try arguments.outputPath(.file)
    let old: Source? = output.flatMap(Disk().existingFile(at:))
    var records: [UsageRecord] = []
    for folder in arguments.operands { records += try recordsIn(folder) }
    let name: String = try api(named: arguments[.api], among: Set(records.map(\.contract)).sorted())
    let contract: JSON = try UsageContract.json(named: name, from: records)
    guard let output else {
        Console.output.write(contract.yaml())
        return .success
    }
    var file = NewFile(output, contract: contract)
    if let old {
        let owner: String? = (try? Document.parse(jsonOrYAML: try old.decoded()))?.root[UsageContract.marker]?.string
        file.replaced = old.isBlank || owner == name ? old : nil
        file.refusal =
            owner.map { "this file holds the usage of \($0.quoted), not of \(name.quoted), so it was not replaced" }
            ?? "this file was not written by `stubwright usage`, so it was not replaced"
    }
    return arguments.write([file]) ? .success : .unchecked
}

/// Those in subfolders too, as CI leaves them when it gathers the results of several machines.
private func recordsIn(_ folder: String) throws(Finding) -> [UsageRecord] {
    var records: [UsageRecord] = []
    for (path, kind) in try Disk().files(under: folder) where path.hasSuffix(UsageRecord.suffix) {
        guard kind == .file else { throw Finding(.unreadable, "this is not a plain file", at: Location(path: path)) }
        records.append(try UsageRecord(try Disk().read(path)))
    }
    guard records.isEmpty else { return records }
    throw Finding(
        .nothingChecked, "this folder holds no usage; run the tests with STUBWRIGHT_USAGE set to its absolute path",
        at: Location(path: folder))
}

private func api(named given: String?, among names: [String]) throws(Finding) -> String {
    let known: String = names.map(\.quoted).listed("and", most: .max)
    guard let name = given ?? (names.count == 1 ? names[0] : nil) else {
        throw .usage("the tests used \(known); choose one with --contract NAME")
    }
    guard names.contains(name) else { throw .usage("no usage of \(name.quoted) was recorded, only of \(known)") }
    return name
}
