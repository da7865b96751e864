import StubwrightDocument
import StubwrightProject

extension Option {
    fileprivate static let baseURL: Option = Option(
        name: "--base-url", value: "URL", help: "stands in for the contract's server, base path included")
    fileprivate static let called: Option = Option(
        name: "--operation", value: "OP", isRepeatable: true, help: "call only this operation, whatever its method")
    fileprivate static let update: Option = Option(
        name: "--update", help: "refresh fixtures from the answers that pass")
    fileprivate static let credential: Option = Option(
        name: "--credential", value: "SCHEME=VARIABLE", isRepeatable: true,
        help: "the environment variable that holds a security scheme's secret")
    fileprivate static let header: Option = Option(
        name: "--header", value: "NAME=VARIABLE", isRepeatable: true,
        help: "send a header, from an environment variable")
    fileprivate static let timeout: Option = Option(
        name: "--timeout", value: "SECONDS", help: "the longest wait for one answer, by default 30")
    fileprivate static let maxSize: Option = Option(
        name: "--max-size", value: "MB", help: "the largest answer, by default 64")
}

extension Command {
    static let verify: Command = Command(
        name: "verify", summary: "call the live API, and compare its answers with the contract and the fixtures",
        usage: ["--base-url URL [--contract C] [--operation OP]... [--update] [FIXTURE...]"],
        details: """
            Calls each GET and HEAD operation through curl, with parameters from the contract's examples or stubwright.yaml.
            A fixture with a name, such as 200.empty.json, is compared and refreshed only if it is given as FIXTURE.
            $STUBWRIGHT_TOKEN is sent wherever the contract asks for a credential.
            """,
        options: [.baseURL, .contract, .called, .update, .credential, .header, .timeout, .maxSize] + Option.forReports,
        run: runVerify)
}

private func runVerify(_ arguments: Arguments) throws(Finding) -> ExitStatus {
    var options = VerifyOptions(baseURL: try arguments.require(.baseURL))
    options.operations = arguments.all(.called)
    options.fixtures = arguments.operands
    options.updates = arguments.has(.update)
    options.credentials = try variables(arguments, .credential)
    options.headers = try variables(arguments, .header)
    if let text = arguments[.timeout] {
        guard let seconds = Double(text), (0.01...86400).contains(seconds) else {
            throw .usage("--timeout takes from 0.01 to 86400 seconds, not \(text.quoted)")
        }
        options.seconds = seconds
    }
    if let text = arguments[.maxSize] {
        guard let megabytes = Int(text), (1...1000).contains(megabytes) else {
            throw .usage("--max-size takes from 1 to 1000 megabytes, not \(text.quoted)")
        }
        options.megabytes = megabytes
    }
    let project: Project = try arguments.project()
    // A call is progress while it lasts, and a line of the log once it has an outcome.
    var line = ""
    let report: Report = try project.verify(try arguments.contract(in: project), options: options) { text in
        line += text
        guard line.hasSuffix("\n") else { return ProgressLine.show(line) }
        ProgressLine.show(nil)
        Console.errors.write(line)
        line = ""
    }
    return arguments.deliver(report)
}

/// What was given is never repeated in an error, since a slip here is likely to be the secret itself.
private func variables(_ arguments: Arguments, _ option: Option) throws(Finding) -> [(String, VerifySettings.Variable)]
{
    try arguments.all(option).map { (text: String) throws(Finding) in
        guard case (let name, let variable?) = text.split(atFirst: "="), !name.isEmpty, !variable.isEmpty,
            !name.contains(substring: ":")
        else {
            throw .usage("\(option.name) takes \(option.value ?? ""), where the secret is in that environment variable")
        }
        return (name, VerifySettings.Variable(variable))
    }
}
