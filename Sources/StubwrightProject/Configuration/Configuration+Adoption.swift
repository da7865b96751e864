import StubwrightAuthoring
import StubwrightDocument

extension ConfigurationReader {
    /// `overrides`, `baseline` and `layout`.
    mutating func readAdoption(from root: Node) throws(Finding) {
        for entry in root["overrides"]?.oneOrMany ?? [] {
            let patterns: [Node] = try entry.fields(["files", "rules"]).field("files").oneOrMany
            configuration.overrides.append((try patterns.map(glob), try Self.settings(try entry.field("rules"))))
        }
        configuration.baseline = try root["baseline"].map(path)
        guard let indent = try root["layout"]?.fields(["indent"]).field("indent") else { return }
        guard let width = indent.int, (1...8).contains(width) else {
            throw indent.configurationError("\"indent\" must be a number of spaces from 1 to 8, not \(indent.brief)")
        }
        configuration.layout = Layout(indent: width)
    }
}

extension Configuration {
    /// The project's rules, with every one switched on that some path needs.
    var rulesInAnyPath: RuleSettings {
        var settings: RuleSettings = rules
        for (rule, severity) in overrides.flatMap(\.rules.severities) where severity != .off && !settings.isOn(rule) {
            settings.severities[rule] = .warning
        }
        return settings
    }

    /// A project need not have one, unless its configuration names it.
    func loadBaseline(in system: any FileSystem) throws(Finding) -> Baseline {
        let path: String = baseline ?? system.canonical(Baseline.fileName, in: root)
        let kind: FileKind? = system.kind(of: path)
        guard kind != .other else { throw .notAFile(path) }
        return baseline == nil && kind == nil ? Baseline() : try Baseline(try system.read(path))
    }
}
