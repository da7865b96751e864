import StubwrightDocument

/// A command line, checked against its command's table of options.
struct Arguments: Sendable {
    private(set) var operands: [String] = []
    private var values: [String: [String]] = [:]

    init(_ words: [String], for command: Command) throws(Finding) {
        var rest: ArraySlice<String> = words[...]
        while let word = rest.popFirst() {
            if word == "--" {
                operands += rest
                break
            }
            guard word.hasPrefix("-"), word != "-" else {
                operands.append(word)
                continue
            }
            let (name, attached): (String, String?) = word.split(atFirst: "=")
            guard let option = command.options.first(where: { $0.name == name }) else {
                let names: [String] = command.options.map(\.name)
                let near: String? =
                    Spelling.suggestion(for: name, among: names) ?? names.first { name.count > 3 && $0.hasPrefix(name) }
                throw .usage("unknown option \(name.quoted)\(near.map { "; did you mean \($0.quoted)?" } ?? "")")
            }
            let takesNext: Bool = option.value != nil && attached == nil && rest.first?.hasPrefix("--") == false
            try add(takesNext ? rest.popFirst() : attached, to: option)
        }
        if !command.takesOperands, let stray = operands.first {
            throw .usage("\(command.name) takes no \(stray.quoted)")
        }
    }

    private mutating func add(_ value: String?, to option: Option) throws(Finding) {
        guard (value == nil) == (option.value == nil) else {
            throw .usage(
                option.value.map { "\(option.name) needs a value: \(option.name) \($0)" }
                    ?? "\(option.name) takes no value")
        }
        guard option.isRepeatable || values[option.name] == nil || values[option.name] == [value ?? ""] else {
            throw .usage("\(option.name) is given twice")
        }
        if let value, !option.choices.isEmpty, !option.choices.contains(value) {
            throw .usage("\(option.name) takes \(option.choices.listed("or")), not \(value.quoted)")
        }
        values[option.name, default: []].append(value ?? "")
    }

    func has(_ option: Option) -> Bool { values[option.name] != nil }

    subscript(option: Option) -> String? { values[option.name]?.first }

    func all(_ option: Option) -> [String] { values[option.name] ?? [] }

    func require(_ option: Option) throws(Finding) -> String {
        guard let value = self[option] else { throw .usage("\(option.name) \(option.value ?? "") is missing") }
        return value
    }
}
