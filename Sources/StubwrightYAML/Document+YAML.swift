import StubwrightDocument

extension Document {
    /// Reads one YAML document by the 1.2 core schema, with merge keys. Repeated keys are listed in `duplicateKeys`.
    package static func parse(yaml text: Source) throws(Finding) -> Document {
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

    /// Reads a file that may be either. libyaml refuses some valid JSON and is ten times slower, so text that opens like
    /// JSON is read as that first. The name says whose error is reported: as YAML, the comments and stray text of a
    /// broken `.json` file would pass for strings.
    package static func parse(jsonOrYAML text: Source) throws(Finding) -> Document {
        let suffix: String? = text.path.split(atEach: ".").dropFirst().last?.lowercased()
        let opensLikeJSON: Bool = text.bytes.first { !$0.isJSONSpace }.map("{[\"".utf8.contains) ?? false
        guard opensLikeJSON || suffix == "json" else { return try parse(yaml: text) }
        do {
            return try parse(json: text)
        } catch {
            guard suffix != "json", error.rule != .limit else { throw error }
            return try parse(yaml: text)
        }
    }
}
