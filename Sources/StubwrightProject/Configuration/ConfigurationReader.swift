import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSampling
import StubwrightYAML

extension Configuration {
    init(reading path: String, in system: any FileSystem) throws(Finding) {
        let file: Source = try system.read(path)
        var reader = ConfigurationReader(
            system: system, configuration: Configuration(path: path, root: system.canonical(Path.folder(of: path))))
        do {
            let source: Source = try file.decoded()
            let isEmpty: Bool = Self.holdsNothing(source.text)
            self = isEmpty ? reader.configuration : try reader.read(try Document.parse(jsonOrYAML: source))
            var setAside: Set<String> = []
            for line in Self.lines(of: source.text) {
                guard
                    let path = ConfigurationText.file(inComment: line).map({ [root] in system.canonical($0, in: root) })
                else { continue }
                filesInComments.insert(path)
                if !ConfigurationText.saysNotJSON(line) { setAside.insert(path) }
            }
            unparsedFiles = filesInComments.subtracting(setAside)
        } catch {
            var finding: Finding = error
            finding.rule = .configuration
            throw finding
        }
    }

    /// Whether it is only comments, which YAML takes for no document at all.
    static func holdsNothing(_ text: String) -> Bool {
        lines(of: text).allSatisfy { $0.isEmpty || $0.hasPrefix("#") }
    }

    private static func lines(of text: String) -> [String] {
        text.split(atEach: "\n").flatMap { $0.split(atEach: "\r") }.map(\.trimmed)
    }
}

struct ConfigurationReader {
    static let keys: [String] = [
        "contracts", "fixtures", "ignore", "keys", "generate", "verify", "rules", "overrides", "baseline", "layout",
        "refs",
    ]

    let system: any FileSystem
    var configuration: Configuration
    var outputPaths: Set<String> = []

    mutating func read(_ document: Document) throws(Finding) -> Configuration {
        if let repeated = document.duplicateKeyFindings.first { throw repeated }
        let root: Node = try document.root.fields(Self.keys)
        for member in try root["contracts"]?.mapping() ?? [] { try readContract(member) }
        for entry in root["fixtures"]?.oneOrMany ?? [] { configuration.fixtures.append(try fixture(entry)) }
        configuration.ignored = GlobSet(try (root["ignore"]?.oneOrMany ?? []).map(glob).applyingNegations())
        for member in try root["keys"]?.mapping() ?? [] { configuration.keys[member.name] = try key(member.value) }
        for entry in root["generate"]?.oneOrMany ?? [] { try readOutput(entry) }
        for member in try root["verify"]?.mapping() ?? [] { configuration.verify.append(try VerifySettings(member)) }
        if let rules = root["rules"] { configuration.rules = try Self.settings(rules) }
        try readAdoption(from: root)
        for (index, override) in configuration.overrides.enumerated() {
            configuration.overrides[index].files = try override.files.applyingNegations()
        }
        for member in try root["refs"]?.mapping() ?? [] {
            configuration.referenceFolders.append((member.name, try path(member.value)))
        }
        return configuration
    }

    func path(_ node: Node) throws(Finding) -> String { system.canonical(try node.text(), in: configuration.root) }

    func glob(_ node: Node) throws(Finding) -> Glob {
        let written: Slice<UnsafeBytes> = node.document.source.bytes[node.location.offset...]
        guard !written.starts(with: "!".utf8) || written.starts(with: "!!".utf8) else {
            throw node.configurationError("a pattern that starts with ! must be in quotes")
        }
        let text: String = try node.text()
        let isNegated: Bool = text.hasPrefix("!")
        let pattern: String = isNegated || text.hasPrefix("\\!") ? String(text.dropFirst()) : text
        guard !pattern.isEmpty else { throw node.configurationError("a pattern must follow the !") }
        var glob = Glob(pattern, in: system.absolute(configuration.root))
        glob.isNegated = isNegated
        glob.location = node.location
        return glob
    }

    static func settings(_ node: Node) throws(Finding) -> RuleSettings {
        var settings = RuleSettings()
        for member in try node.mapping() {
            guard let rule = Rule(rawValue: member.name) else {
                throw member.key.unknown("rule", among: Rule.allCases.map(\.rawValue))
            }
            guard
                let severity = member.value.bool == false ? .off : Severity(rawValue: try member.value.text())
            else {
                throw member.value.unknown("severity", among: ["error", "warning", "off"])
            }
            guard severity == .error || !rule.preventsChecking else {
                throw member.key.configurationError(
                    "\(member.key.brief) means that something was not checked, so it stays an error")
            }
            guard severity != .off || ![.syntax, .comment, .trailingComma].contains(rule) else {
                throw member.key.configurationError(
                    "\(member.key.brief) means that a file could not be read, so it cannot be off; use `ignore` for such files"
                )
            }
            settings.severities[rule] = severity
        }
        return settings
    }

    private mutating func readContract(_ member: Node.Member) throws(Finding) {
        let node: Node = member.value
        let file: Node? =
            node.kind == .object
            ? try node.fields(["file", "operations", "servers", "overlays", "dates"])["file"] : node
        var entry = ContractEntry(name: member.name, path: try file.map(path) ?? "")
        entry.location = file?.location
        entry.operations = try node["operations"]?.operationNames() ?? []
        for server in node["servers"]?.oneOrMany ?? [] { entry.servers.append(try server.text()) }
        for overlay in node["overlays"]?.oneOrMany ?? [] {
            entry.overlays.append((try path(overlay), overlay.location))
        }
        for habit in try node["dates"]?.fields(["fractions", "offsets"]).members ?? [] {
            guard let frequency = habit.value.string.flatMap(DateHabits.Frequency.init) else {
                throw habit.value.unknown("value", among: DateHabits.Frequency.allCases.map(\.rawValue))
            }
            if habit.name == "fractions" { entry.dates.fractions = frequency } else { entry.dates.offsets = frequency }
        }
        if file == nil {
            configuration.contractSettings.append((member.key, entry))
        } else {
            configuration.contracts.append(entry)
        }
    }

    private func key(_ node: Node) throws(Finding) -> Configuration.KeyEntry {
        // Whatever is wrong here may be a key that was pasted in.
        guard node.kind == .object, node.count == 1, node["file"] != nil || node["env"] != nil else {
            throw node.configurationError("a key is given as {file: PATH} or as {env: NAME}").withoutExcerpt
        }
        if let file = node["file"] {
            return Configuration.KeyEntry(origin: .file(try path(file)), location: file.location)
        }
        return Configuration.KeyEntry(origin: .environment(try node.field("env").text()), location: node.location)
    }

    private func fixture(_ node: Node) throws(Finding) -> Configuration.FixtureEntry {
        try node.fields([
            "files", "contract", "operation", "status", "request", "schema", "name", "invalid", "mediaType", "headers",
        ])
        let patterns: [Node] = try node.field("files").oneOrMany
        let globs: [Glob] = try patterns.map(glob)
        let files: [(pattern: Node, glob: Glob)] = zip(
            zip(patterns, globs).filter { !$1.isNegated }.map(\.0), try globs.applyingNegations()
        ).map { ($0, $1) }
        guard !files.isEmpty else { throw node.configurationError("\"files\" names no file") }
        var headers = HTTPHeaders()
        for header in try node["headers"]?.mapping() ?? [] {
            headers.fields.append(
                HTTPHeaders.Field(header.name, header.value.string == "" ? "" : try header.value.text()))
        }
        let mediaType: String? = try node["mediaType"]?.text() ?? headers["Content-Type"]
        return Configuration.FixtureEntry(
            node: node, files: files, exclusions: globs.filter(\.isNegated), contract: node["contract"],
            subject: try subject(of: node),
            name: try node["name"]?.text(),
            isInvalid: try node["invalid"]?.flag() ?? false, mediaType: mediaType.map(MediaType.init), headers: headers)
    }

    private func subject(of node: Node) throws(Finding) -> Configuration.FixtureEntry.Subject {
        let isRequest: Bool = try node["request"]?.flag() ?? false
        let operations: [Node] = node["operation"]?.oneOrMany ?? []
        for operation in operations { _ = try operation.text() }
        switch (node["schema"], operations.isEmpty, node["status"], isRequest) {
        case (let reference?, true, nil, false):
            _ = try reference.text()
            return .schema(reference: reference)
        case (nil, true, nil, false): return .exchanges
        case (nil, false, nil, true): return .bodies(operations: operations, .request)
        case (nil, false, let status?, false):
            guard let key = ResponseKey(try status.text()) else {
                throw status.configurationError("\(status.brief) is not a status, a range such as 4XX, or default")
            }
            return .bodies(operations: operations, .response(key))
        default:
            throw node.configurationError(
                "an entry takes \"operation\" with either \"status\" or \"request: true\", or else \"schema\"")
        }
    }
}
