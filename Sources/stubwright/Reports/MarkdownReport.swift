import StubwrightDocument
import StubwrightProject

/// For a pull request. What comes from a contract or a payload is escaped, so it cannot make a link, a mention or HTML.
enum MarkdownReport {
    /// GitHub refuses a comment of more than 65,536 characters.
    private static let mostBytes: Int = 60_000
    private static let longestWitness: Int = 4000

    static func render(_ report: Report) -> String {
        render(report.findings, summary: TextReport(style: TextStyle()).summary(of: report))
    }

    static func render(_ findings: [Finding], summary: String, harmless: [Note] = []) -> String {
        let sections: [(title: String, items: [String])] = [
            ("Errors", findings.filter { $0.severity == .error }.map(item)),
            ("Warnings", findings.filter { $0.severity != .error }.map(item)),
            ("Harmless changes", harmless.map { "- \(text(of: $0))\n" }),
        ]
        var page = "**\(summary)**\n"
        for (title, items) in sections where !items.isEmpty {
            page += "\n### \(title)\n\n"
            var left: ArraySlice<String> = items[...]
            while let item = left.first, page.utf8.count + item.utf8.count < mostBytes { page += left.removeFirst() }
            if !left.isEmpty { page += "- \(left.count) more, which `--format json` lists\n" }
        }
        return page
    }

    private static func item(_ finding: Finding) -> String {
        let suffix: String = finding.location.map { " at \(place($0))" } ?? ""
        var lines: [String] = ["- **\(escaped(finding.message))** (`\(finding.rule.rawValue)`)\(suffix)"]
        lines += finding.notes.map { "  - \(text(of: $0))" }
        let witness: String? = finding.impact?.witness?["body"]?.text(indent: 2)
        if let witness, witness.utf8.count <= longestWitness, witness.split(atEach: "\n").count > 3 {
            // No line of JSON starts with a backtick, so none can end the block.
            let block: [String] = ["```json"] + witness.split(atEach: "\n").map(\.printable) + ["```"]
            lines += (["<details><summary>The witness</summary>", ""] + block + ["", "</details>", ""]).map {
                $0.isEmpty ? "" : "  " + $0
            }
        }
        return lines.joined(separator: "\n") + "\n"
    }

    private static func text(of note: Note) -> String {
        escaped(note.message) + (note.location.map { ": \(place($0))" } ?? "")
    }

    private static func place(_ location: Location) -> String { code("\(location.path):\(location.position.line)") }

    private static func code(_ text: String) -> String { "`\(text.printable.replacing(each: "`", with: "'"))`" }

    private static func escaped(_ text: String) -> String {
        var result = ""
        for scalar in text.printable.unicodeScalars {
            if "\\`*_[]<>&|~$!".unicodeScalars.contains(scalar) { result += "\\" }
            result.unicodeScalars.append(scalar)
            // An escape does not keep GitHub from linking `@name`, `#12` or a URL. A character of no width does.
            if "@#".unicodeScalars.contains(scalar) || result.hasSuffix(":/") || result.hasSuffix("www") {
                result += "&#8203;"
            }
        }
        return result
    }
}
