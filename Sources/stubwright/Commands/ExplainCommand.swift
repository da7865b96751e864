import StubwrightAuthoring
import StubwrightDocument

extension Option {
    fileprivate static let markdown: Option = Option(name: "--markdown", help: "print every rule, as a page")
}

extension Command {
    static let explain: Command = Command(
        name: "explain", summary: "say what a rule checks, why, and a fix", usage: ["[RULE...]", "--markdown"],
        details: "A rule's id ends the first line of each finding. Without one, this lists them all.",
        options: [.markdown], run: runExplain)
}

private func runExplain(_ arguments: Arguments) throws(Finding) -> ExitStatus {
    var rules: [Rule] = []
    for name in arguments.operands {
        guard let rule = Rule(rawValue: name) else {
            let near: String? = Spelling.suggestion(for: name, among: Rule.allCases.map(\.rawValue))
            throw .usage("there is no rule \(name.quoted)\(near.map { "; did you mean \($0.quoted)?" } ?? "")")
        }
        rules.append(rule)
    }
    let all: [Rule] = Rule.allCases.sorted { $0.rawValue < $1.rawValue }
    if arguments.has(.markdown) {
        Console.output.write(([pageHead] + (rules.isEmpty ? all : rules).map(\.section)).joined(separator: "\n"))
    } else if rules.isEmpty {
        Console.output.write(
            Table.render(all.map { [$0.rawValue, $0.defaultSeverity.rawValue, $0.explanation.checks] }))
    } else {
        Console.output.write(rules.map(\.paragraph).joined(separator: "\n"))
    }
    return .success
}

private let pageHead: String = """
    # Rules

    <!-- Made by `stubwright explain --markdown > docs/rules.md`. -->

    `stubwright explain RULE` prints the same text. [Linting](linting.md#severities) shows how to change a severity.

    """

extension Rule {
    private var standing: String {
        guard !preventsChecking else { return "Always an error, with exit status 2." }
        let severity: String = defaultSeverity == .off ? "Off" : defaultSeverity == .error ? "An error" : "A warning"
        return "\(severity) by default.\(isOnlyLinted ? " Only `lint` looks for it." : "")"
    }

    private var rows: [[String]] {
        [["Checks:", explanation.checks], ["Why:", explanation.why], ["Fix:", explanation.fix]]
    }

    fileprivate var paragraph: String { "\(rawValue)\n\(standing)\n\n\(Table.render(rows))" }

    fileprivate var section: String {
        "## \(rawValue)\n\n\(standing)\n\n" + rows.map { "- **\($0[0])** \($0[1])\n" }.joined()
    }
}
