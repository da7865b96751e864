import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightProject

/// SARIF 2.1.0, for code scanning.
struct SARIFReport {
    private let workspace: Workspace = Workspace()

    func render(_ report: Report) -> String {
        let rules: [Rule] = Set(report.findings.map(\.rule)).sorted { $0.rawValue < $1.rawValue }
        let driver: JSON = [
            "name": "stubwright", "version": .string(toolVersion), "rules": .array(rules.map(descriptor)),
        ]
        let invocation: JSON = ["executionSuccessful": .boolean(!report.findings.contains(where: \.isFatal))]
        let run: JSON = [
            "tool": ["driver": driver], "invocations": .array([invocation]), "columnKind": "unicodeCodePoints",
            "results": .array(report.findings.map { result(for: $0, ruleIndex: rules.firstIndex(of: $0.rule) ?? 0) }),
        ]
        let log: JSON = [
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": .array([run]),
        ]
        return log.text(indent: 2) + "\n"
    }

    private func descriptor(of rule: Rule) -> JSON {
        [
            "id": .string(rule.rawValue), "shortDescription": ["text": .string(rule.explanation.checks)],
            "fullDescription": ["text": .string("\(rule.explanation.checks) \(rule.explanation.why)")],
            "help": ["text": .string(rule.explanation.fix)],
        ]
    }

    private func result(for finding: Finding, ruleIndex: Int) -> JSON {
        var result: JSON = [
            "ruleId": .string(finding.rule.rawValue), "ruleIndex": JSON(ruleIndex),
            "level": .string(finding.severity.rawValue), "message": message(finding.message),
        ]
        // GitHub refuses a whole log if one result has no place, so a finding about the project stands at its
        // configuration, whether or not there is one.
        let place: Location = finding.location ?? Location(path: Configuration.fileName)
        result["locations"] = .array([["physicalLocation": physical(place)]])
        let related: [JSON] = finding.notes.enumerated().map { number, note in
            [
                "id": JSON(number), "message": message(note.message),
                "physicalLocation": physical(note.location ?? place),
            ]
        }
        result["relatedLocations"] = related.isEmpty ? nil : .array(related)
        result["properties"] = finding.pointer.map { ["pointer": .string($0)] }
        return result
    }

    private func physical(_ location: Location) -> JSON {
        let path: String = workspace.path(of: location)
        let steps: [String] = path.split(atEach: "/").map { $0.percentEncoded() }
        return [
            "artifactLocation": [
                "uri": .string((Path.isAbsolute(path) ? "file://" : "") + steps.joined(separator: "/"))
            ],
            "region": ["startLine": JSON(location.position.line), "startColumn": JSON(location.position.column)],
        ]
    }

    /// Even in plain text, SARIF takes `{0}` for a placeholder and `[a](b)` for a link.
    private func message(_ text: String) -> JSON {
        let hasLink: Bool = text.contains(substring: "](")
        var result = ""
        for scalar in text.printable.unicodeScalars {
            if scalar == "{" || scalar == "}" { result.unicodeScalars.append(scalar) }
            if hasLink, "[]\\".unicodeScalars.contains(scalar) { result += "\\" }
            result.unicodeScalars.append(scalar)
        }
        return ["text": .string(result)]
    }
}
