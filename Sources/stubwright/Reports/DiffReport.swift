import StubwrightDiff
import StubwrightDocument
import StubwrightProject

/// The findings of `diff`, with the harmless changes counted or listed.
struct DiffReport {
    let comparison: Comparison
    let listsHarmless: Bool

    private var listed: [ContractDiff.HarmlessChange] { listsHarmless ? comparison.harmless : [] }

    private var summary: String {
        let report: Report = comparison.report
        let counts: [String] = [
            (report.errors, "error"), (report.warnings, "warning"), (comparison.harmless.count, "harmless change"),
        ]
        .filter { $0.0 > 0 }.map { $0.counted($1) }
        let caveat: String = report.findings.contains(where: \.isFatal) ? " Not everything could be compared." : ""
        return
            "Compared \(comparison.operations.counted("operation")): \(counts.isEmpty ? "no change" : counts.listed("and")).\(caveat)"
    }

    func text(usesColor: Bool) -> String {
        let text = TextReport(style: TextStyle(usesColor: usesColor, showsRepeats: true))
        let changes: [String] = listed.map { text.line(at: $0.location, "note", "36", "harmless: " + $0.message) }
        let hint: String = listsHarmless || comparison.harmless.isEmpty ? "" : " --verbose lists the harmless ones."
        return text.render(comparison.report.findings) + changes.joined() + text.paint(summary, "1") + hint + "\n"
    }

    var json: [UInt8] {
        let changes: [JSON] = listed.map { change in
            [
                "message": .string(change.message), "file": .string(change.location.path),
                "line": JSON(change.location.position.line), "column": JSON(change.location.position.column),
                "operations": .array(change.operations.map(JSON.string)),
            ]
        }
        return JSONReport.render(
            comparison.report,
            counts: [
                JSON.Member("operations", JSON(comparison.operations)),
                JSON.Member("harmless", JSON(comparison.harmless.count)),
            ],
            extra: listsHarmless ? [JSON.Member("harmless", .array(changes))] : [])
    }

    var markdown: String {
        MarkdownReport.render(
            comparison.report.findings, summary: summary, harmless: listed.map { Note($0.message, at: $0.location) })
    }
}
