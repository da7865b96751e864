import StubwrightDocument
import StubwrightProject

/// Workflow commands, which GitHub Actions shows as annotations on the changed lines.
enum GitHubReport {
    static func render(_ report: Report) -> String {
        let workspace = Workspace()
        return report.findings.map { finding in
            var properties: [String] = []
            if let location = finding.location {
                // Escapes cover line breaks, but no other control character.
                let path: String = workspace.path(of: location)
                let file: String = escaped(path, alsoEscaping: ":,").printable
                properties = ["file=\(file)", "line=\(location.position.line)", "col=\(location.position.column)"]
            }
            properties.append("title=stubwright (\(finding.rule.rawValue))")
            let message: String = ([finding.message.printable] + workspace.notes(of: finding)).joined(separator: "\n")
            return "::\(finding.severity.rawValue) \(properties.joined(separator: ","))::\(escaped(message))\n"
        }.joined()
    }

    private static func escaped(_ text: String, alsoEscaping others: String = "") -> String {
        var result = ""
        for scalar in text.unicodeScalars {
            let isSpecial: Bool = ("%\r\n" + others).unicodeScalars.contains(scalar)
            result += isSpecial ? "%" + BinaryEncoding.hex.encode(scalar.utf8).uppercased() : String(scalar)
        }
        return result
    }
}
