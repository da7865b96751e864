import StubwrightDocument
import StubwrightProject

extension Command {
    static let completions: Command = Command(
        name: "completions", summary: "print a completion script for a shell", usage: ["bash|zsh|fish"],
        details: "The script completes commands, options, their values and rule ids.", options: [],
        run: runCompletions)

    /// The operands that it takes, where they are not files.
    fileprivate var words: [String] {
        switch name {
        case "completions": Shell.allCases.map(\.rawValue)
        case "hook": ["install", "uninstall"]
        case "explain": Rule.allCases.map(\.rawValue)
        default: []
        }
    }

    fileprivate var allOptions: [Option] { options + [Option(name: "--help", help: "describe this command")] }
}

private func runCompletions(_ arguments: Arguments) throws(Finding) -> ExitStatus {
    guard arguments.operands.count == 1, let shell = Shell(rawValue: arguments.operands[0]) else {
        throw .usage("name a shell: \(Shell.allCases.map(\.rawValue).listed("or"))")
    }
    Console.output.write(shell.script.map { $0 + "\n" }.joined())
    return .success
}

private enum Shell: String, CaseIterable {
    case bash, zsh, fish

    var script: [String] {
        switch self {
        case .bash: Self.bashScript
        case .zsh: Self.zshScript
        case .fish: Self.fishScript
        }
    }

    /// With no words to offer, `-o default` offers files.
    private static var bashScript: [String] {
        let cases: [String] = commands.flatMap { command in
            command.options.filter { $0.value != nil }.map {
                "    \(command.name),\($0.name),*) words=\($0.choices.quoted) ;;"
            }
                + [
                    "    \(command.name),*,-*) words=\(command.allOptions.map(\.name).quoted) ;;",
                    "    \(command.name),*) words=\(command.words.quoted) ;;",
                ]
        }
        return [
            "_stubwright() {", #"    local current="${COMP_WORDS[COMP_CWORD]}" words="""#,
            #"    case "${COMP_WORDS[1]},${COMP_WORDS[COMP_CWORD - 1]},$current" in"#,
        ] + cases + [
            "    esac",
            #"    if [ "$COMP_CWORD" = 1 ]; then words=\#((commands.map(\.name) + ["--help", "--version"]).quoted); fi"#,
            #"    COMPREPLY=($(compgen -W "$words" -- "$current"))"#, "}",
            "complete -o default -F _stubwright stubwright",
        ]
    }

    private static var zshScript: [String] {
        let cases: [String] = commands.map { command in
            var specifications: [String] = command.allOptions.map { option in
                let help = String(option.help.flatMap { "[]".contains($0) ? ["\\", $0] : [$0] })
                let value: String = option.value.map { ":\($0):\(zshAction(option.choices))" } ?? ""
                return "\(option.isRepeatable ? "*" : "")\(option.name)[\(help)]\(value)"
            }
            if command.takesOperands { specifications.append("*:operand:\(zshAction(command.words))") }
            return "\(command.name)) _arguments \(specifications.map(\.shellQuoted).joined(separator: " ")) ;;"
        }
        return ["#compdef stubwright", "if (( CURRENT == 2 )); then", "    local -a names=("]
            + commands.map { "        " + "\($0.name):\($0.summary)".shellQuoted }
            + [
                "    )", "    _describe command names", "    return", "fi", "shift words", "(( CURRENT-- ))",
                "case $words[1] in",
            ]
            + cases + ["esac"]
    }

    private static func zshAction(_ choices: [String]) -> String {
        choices.isEmpty ? "_files" : "(\(choices.joined(separator: " ")))"
    }

    private static var fishScript: [String] {
        commands.flatMap { command -> [String] in
            let start = "complete -c stubwright -n '__fish_seen_subcommand_from \(command.name)'"
            let options: [String] = command.allOptions.map { option in
                let value: String =
                    option.value == nil ? "" : option.choices.isEmpty ? " -r" : " -x -a \(option.choices.quoted)"
                return "\(start) -l \(option.name.dropFirst(2))\(value) -d \(option.help.shellQuoted)"
            }
            return [
                "complete -c stubwright -n __fish_use_subcommand -f -a \(command.name) -d \(command.summary.shellQuoted)"
            ]
                + options + (command.words.isEmpty ? [] : ["\(start) -f -a \(command.words.quoted)"])
        }
    }
}

extension [String] {
    fileprivate var quoted: String { joined(separator: " ").shellQuoted }
}
