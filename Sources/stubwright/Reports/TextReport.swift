import StubwrightContract
import StubwrightDocument
import StubwrightProject

struct TextStyle {
    var usesColor: Bool = false
    var showsRepeats: Bool = false
}

/// Findings in compiler form, which Xcode and editors link. Those with one cause stand together: the first in full,
/// a few more in a line each, and the rest as a count.
struct TextReport {
    /// Past this many causes of one kind in one file, the kind is all that a reader needs.
    private static let mostCausesOfAKind: Int = 50
    private static let leastShown: Int = 3
    private static let mostFilesShown: Int = 5
    private static let mostFilesNamed: Int = 12

    let style: TextStyle

    func render(_ report: Report) -> String { render(report.findings) + summary(of: report) + "\n" }

    func render(_ unmasked: [Finding]) -> String {
        let findings: [Finding] = FindingFinisher().masked(unmasked)
        guard !style.showsRepeats else { return findings.map { render(group: [$0]) }.joined() }
        return findings.groupedByCause(mostCausesOfAKind: Self.mostCausesOfAKind).map(render(group:)).joined()
    }

    private func render(group: [Finding]) -> String {
        let first: Finding = group[0]
        var text: String = headline(first) + excerpt(of: first)
        for note in first.notes { text += line(at: note.location ?? first.location, "note", "36", note.message) }
        // Another file tells the reader more than another place in the same one.
        var shown: [Int] = Array(
            group.indices.lazy.filter { $0 == 0 || group[$0].location?.path != group[$0 - 1].location?.path }.prefix(
                Self.mostFilesShown))
        shown += group.indices.lazy.filter { [shown] in !shown.contains($0) }.prefix(
            max(0, Self.leastShown - shown.count))
        if shown.count == group.count - 1 { shown = Array(group.indices) }
        for index in shown.sorted().dropFirst() { text += headline(group[index]) }
        let rest: [Finding] = group.indices.filter { !shown.contains($0) }.map { group[$0] }
        guard let next = rest.first else { return text + "\n" }
        return text + line(at: next.location, "note", "36", count(rest, of: group)) + "\n"
    }

    private func count(_ rest: [Finding], of group: [Finding]) -> String {
        var seen: Set<String> = []
        let files: [String] = rest.compactMap(\.location?.path).filter { seen.insert($0).inserted }
        let total =
            "\(rest.allSatisfy { $0.cause != nil && $0.cause == group[0].cause } ? "the same" : "this kind of") fault occurs \(rest.count.counted("more time")) (\(group.count) in all)"
        guard files.count > 1 else { return total + " in this file" }
        let sharesFolder: Bool = Set(files.map(Path.folder(of:))).count == 1
        return total + ", in "
            + (sharesFolder ? files.map(Path.name(of:)) : files).listed("and", most: Self.mostFilesNamed)
    }

    private func headline(_ finding: Finding) -> String {
        line(
            at: finding.location, finding.severity.rawValue, finding.severity == .error ? "31" : "33",
            "\(finding.message) (\(finding.rule.rawValue))")
    }

    func line(at location: Location?, _ label: String, _ color: String, _ message: String) -> String {
        let place: String = location.map { "\($0.path.printable):\($0.position.line):\($0.position.column): " } ?? ""
        return paint(place, "1") + paint("\(label):", "1;\(color)") + " \(message.printable)\n"
    }

    private func excerpt(of finding: Finding) -> String {
        guard let location = finding.location, let excerpt = finding.excerpt else { return "" }
        let number = String(location.position.line)
        let gutter = String(repeating: " ", count: number.count)
        return paint("  \(number) |", "2") + " \(excerpt.text)\n"
            + paint("  \(gutter) |", "2") + String(repeating: " ", count: excerpt.caret + 1) + paint("^", "1;32") + "\n"
    }

    func summary(of report: Report) -> String {
        let subjects: [String] =
            (report.contracts > 0 ? [report.contracts.counted("contract")] : []) + [
                report.files.counted(report.noun) + entryCounts(of: report)
            ]
        let counts: [String] = [(report.errors, "error"), (report.warnings, "warning")].filter { $0.0 > 0 }.map {
            $0.counted($1)
        }
        let caveat: String = report.findings.contains(where: \.isFatal) ? " Not everything could be checked." : ""
        return paint(
            "Checked \(subjects.listed("and")): \(counts.isEmpty ? "no problems" : counts.listed("and")).\(caveat)", "1"
        )
    }

    private func entryCounts(of report: Report) -> String {
        guard report.entries + report.skippedEntries > 0 else { return "" }
        let skipped: String =
            report.skippedEntries > 0 ? ", and \(report.skippedEntries) skipped as not for the contract" : ""
        return " (\(report.entries.counted("HAR entry", "HAR entries"))\(skipped))"
    }

    func paint(_ text: String, _ code: String) -> String {
        style.usesColor && !text.isEmpty ? "\u{1B}[\(code)m\(text)\u{1B}[0m" : text
    }
}
