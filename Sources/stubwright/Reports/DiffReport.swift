import StubwrightDiff
import StubwrightDocument
import StubwrightProject

/// The findings of `diff`, with the harmless changes counted or listed.
struct DiffReport {
    let comparison: Comparison
    let listsHarmless: Bool

    private var listed: [ContractDiff.HarmlessChange] { listsHarmless ? comparison.harmless : [] }

    private var summary: String {
        let outcome: String = comparison.report.outcome(
            ifNone: "no change", verb: "compared", adding: [(comparison.harmless.count, "harmless change")])
        return "Compared \(comparison.operations.counted("operation")): \(outcome)"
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
