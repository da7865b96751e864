import StubwrightDocument
import StubwrightProject

/// Lists every finding, repeats too. Programs read this, so a key may be added but never changed.
enum JSONReport {
    /// `counts` go into the summary, and `extra` holds what else a command has to say.
    static func render(_ report: Report, counts: [JSON.Member] = [], extra: [JSON.Member] = []) -> [UInt8] {
        var writer = JSONWriter(indent: 2)
        writer.begin(.object)
        writer.member("version", 1)
        writer.key("findings")
        writer.begin(.array)
        for finding in report.findings { write(finding, to: &writer) }
        writer.end()
        var summary: JSON = [
            "files": JSON(report.files), "errors": JSON(report.errors), "warnings": JSON(report.warnings),
        ]
        if report.entries + report.skippedEntries > 0 {
            summary["entries"] = JSON(report.entries)
            summary["skippedEntries"] = JSON(report.skippedEntries)
        }
        if report.accepted > 0 { summary["accepted"] = JSON(report.accepted) }
        for count in counts { summary[count.key] = count.value }
        writer.member("summary", summary)
        for member in extra { writer.member(member.key, member.value) }
        writer.end()
        return writer.bytes + [0x0A]
    }

    private static func write(_ finding: Finding, to writer: inout JSONWriter) {
        writer.begin(.object)
        writer.member("rule", .string(finding.rule.rawValue))
        writer.member("severity", .string(finding.severity.rawValue))
        write(finding.message, at: finding.location, to: &writer)
        writer.member("pointer", finding.pointer.map(JSON.string) ?? .null)
        writer.key("notes")
        writer.begin(.array)
        for note in finding.notes {
            writer.begin(.object)
            write(note.message, at: note.location ?? finding.location, to: &writer)
            writer.end()
        }
        writer.end()
        if let impact = finding.impact {
            writer.member("operations", .array(impact.operations.map(JSON.string)))
            if let witness = impact.witness { writer.member("witness", witness) }
        }
        writer.end()
    }

    private static func write(_ message: String, at location: Location?, to writer: inout JSONWriter) {
        let position: Position? = location?.position
        writer.member("message", .string(message))
        writer.member("file", location.map { .string($0.path) } ?? .null)
        writer.member("line", position.map { JSON($0.line) } ?? .null)
        writer.member("column", position.map { JSON($0.column) } ?? .null)
    }
}

extension JSONWriter {
    fileprivate mutating func member(_ name: String, _ value: JSON) {
        key(name)
        write(value)
    }
}
