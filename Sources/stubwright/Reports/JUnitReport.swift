import StubwrightDocument
import StubwrightProject

/// A test case for each finding. A report with no case looks like a broken job, so a clean run has one that passes.
struct JUnitReport {
    /// Whether a warning is a failure.
    let isStrict: Bool
    private let workspace: Workspace = Workspace()

    func render(_ report: Report) -> String {
        let errors: Int = report.findings.filter(\.isFatal).count
        let failures: Int = (isStrict ? report.findings.count : report.errors) - errors
        let totals =
            #"name="stubwright" tests="\#(max(1, report.findings.count))" failures="\#(failures)" errors="\#(errors)""#
        var uses: [String: Int] = [:]
        let cases: [String] = report.findings.map { testCase(for: $0, uses: &uses) }
        return """
            <?xml version="1.0" encoding="UTF-8"?>
            <testsuites \(totals)>
              <testsuite \(totals)>
            \(cases.isEmpty ? #"    <testcase classname="stubwright" name="no findings"/>"# : cases.joined(separator: "\n"))
              </testsuite>
            </testsuites>

            """
    }

    /// GitLab keeps only one of the cases that share a class and a name, so repeats are numbered.
    private func testCase(for finding: Finding, uses: inout [String: Int]) -> String {
        let file: String? = finding.location.map(workspace.path)
        var name: String = finding.rule.rawValue + (finding.pointer.map { $0.isEmpty ? "" : " at \($0)" } ?? "")
        let key = "\(file ?? "")\0\(name)"
        uses[key, default: 0] += 1
        if let use = uses[key], use > 1 { name += " (\(use))" }
        var attributes = #"classname="\#(escaped(file ?? "stubwright"))" name="\#(escaped(name))""#
        if let file, let line = finding.location?.position.line {
            attributes += #" file="\#(escaped(file))" line="\#(line)""#
        }
        let headline: String =
            (finding.location.map { workspace.place(of: $0) + ": " } ?? "")
            + "\(finding.severity.rawValue): \(finding.message)"
        let details: String = ([headline] + workspace.notes(of: finding)).map(escaped).joined(separator: "\n")
        let tag: String = finding.isFatal ? "error" : "failure"
        let outcome: String =
            finding.severity == .error || isStrict
            ? #"<\#(tag) type="\#(finding.rule.rawValue)" message="\#(escaped(finding.message))">\#(details)</\#(tag)>"#
            : "<system-out>\(details)</system-out>"
        return "    <testcase \(attributes)>\n      \(outcome)\n    </testcase>"
    }

    /// XML 1.0 cannot hold most control characters, or U+FFFE and U+FFFF, even as references.
    private func escaped(_ text: String) -> String {
        var result = ""
        for scalar in text.printable.unicodeScalars {
            switch scalar {
            case "&": result += "&amp;"
            case "<": result += "&lt;"
            case ">": result += "&gt;"
            case "\"": result += "&quot;"
            case "\u{FFFE}", "\u{FFFF}": result += scalar.escaped(asASCII: true)
            default: result.unicodeScalars.append(scalar)
            }
        }
        return result
    }
}
