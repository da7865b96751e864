import StubwrightDocument

extension Document {
    /// Reads one YAML document by the 1.2 core schema, with merge keys. Repeated keys are listed in `duplicateKeys`.
    package static func parse(yaml source: Source) throws(Finding) -> Document {
        let text: Source = try source.decoded()
        do {
            return try YAMLComposer.compose(text, masking: .characters)
        } catch {
            guard error.maskingMayHelp else { throw error.finding }
        }
        do {
            return try YAMLComposer.compose(text, masking: .everything)
        } catch {
            throw error.finding
        }
    }

    /// Picks the reader by content, because libyaml refuses some valid JSON and is ten times slower.
    /// A file named `.json` is held to JSON: as YAML, its comments and stray text would pass for strings.
    package static func parse(jsonOrYAML source: Source) throws(Finding) -> Document {
        let suffix: String? = source.path.split(atEach: ".").dropFirst().last?.lowercased()
        if suffix == "json" { return try parse(json: source) }
        let text: Source = try source.decoded()
        guard let first = text.bytes.first(where: { !$0.isJSONSpace }),
            first == "{" || first == "[" || first == "\""
        else { return try parse(yaml: text) }
        let jsonFault: Finding
        do {
            return try parse(json: text)
        } catch {
            if error.rule == .limit { throw error }
            jsonFault = error
        }
        do {
            return try parse(yaml: text)
        } catch {
            // The reader that got further is the one that the text was written for.
            let isYAML: Bool = error.location?.offset ?? 0 > jsonFault.location?.offset ?? 0
            throw isYAML || error.rule == .limit || suffix == "yaml" || suffix == "yml" ? error : jsonFault
        }
    }
}
