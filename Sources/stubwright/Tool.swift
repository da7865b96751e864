import StubwrightContract
import StubwrightDocument
import StubwrightProject

/// In the order that `--help` lists them.
let commands: [Command] = [
    .check,
    .lint,
    .validate,
    .list,
    .generate,
    .serve,
    .sample,
    .setUp,
    .infer,
    .import,
    .verify,
    .diff,
    .usage,
    .baseline,
    .explain,
    .hook,
    .completions,
]

func run(_ words: [String]) -> ExitStatus {
    let asksForHelp: Bool = words.first == "help"
    let name: String? = words.dropFirst(asksForHelp ? 1 : 0).first
    if name == "--version" {
        Console.output.writeLine("stubwright \(toolVersion)")
        return .success
    }
    guard let name, name != "--help", name != "-h" else {
        (words.isEmpty ? Console.errors : Console.output).write(Help.overview)
        return words.isEmpty ? .unchecked : .success
    }
    let command: Command? = commands.first { $0.name == name }
    do {
        guard let command else {
            let near: String? = Spelling.suggestion(for: name, among: commands.map(\.name) + ["--help", "--version"])
            let noun: String = name.hasPrefix("-") ? "option before the command:" : "command"
            throw Finding.usage("unknown \(noun) \(name.quoted)\(near.map { "; did you mean \($0.quoted)?" } ?? "")")
        }
        if asksForHelp || words.prefix(while: { $0 != "--" }).contains(where: { $0 == "--help" || $0 == "-h" }) {
            Console.output.write(Help.text(for: command))
            return .success
        }
        return try command.run(try Arguments(Array(words.dropFirst()), for: command))
    } catch {
        return fail(
            error as? Finding ?? Finding(.unreadable, "\(error)", at: nil), in: command,
            format: ReportFormat(scanning: words))
    }
}

/// A program that asked for a report gets one, whatever went wrong.
private func fail(_ finding: Finding, in command: Command?, format: ReportFormat) -> ExitStatus {
    if format != .text {
        format.write(Report(findings: [finding]), style: TextStyle())
    } else if finding.rule == .usage, finding.location == nil {
        Console.errors.write(Help.usageError(SecretPolicy().masking(finding.message), for: command))
    } else {
        Console.errors.write(TextReport(style: TextStyle(usesColor: Console.errors.usesColor)).render([finding]))
    }
    return .unchecked
}

extension Finding {
    static func usage(_ message: String) -> Finding { Finding(.usage, message, at: nil) }
}
