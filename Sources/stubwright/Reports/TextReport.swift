import StubwrightContract
import StubwrightDocument
import StubwrightProject

struct TextStyle {
    var usesColor: Bool = false
    /// Every finding in full, and so no limit to the length.
    var showsRepeats: Bool = false
    /// Whether warnings about a contract's own examples are listed, and not counted in one line.
    var showsExamples: Bool = false
}

/// Findings in compiler form, which Xcode and editors link. Those with one cause stand together: the first in full,
/// a few more in a line each, and the rest as a count.
struct TextReport {
    /// With the few lines that close a report, this is under 60.
    private static let mostLines: Int = 50
    /// How many faults a report names that is too long to show them all in full.
    private static let mostBlocks: Int = 20
    private static let mostKeys: Int = 8
    private static let mostNotes: Int = 3
    private static let leastShown: Int = 3
    private static let mostFilesShown: Int = 5
    private static let mostFilesNamed: Int = 12

    let style: TextStyle

    /// Fits a screen, with the gravest findings first, unless the style asks for all.
    func render(_ report: Report) -> String {
        let findings: [Finding] = FindingFinisher().masked(report.findings)
        return (style.showsRepeats ? render(findings) : screen(of: findings)) + summary(of: report) + "\n"
    }

    /// Every fault, in the order given.
    func render(_ unmasked: [Finding]) -> String {
        let findings: [Finding] = FindingFinisher().masked(unmasked)
        guard !style.showsRepeats else { return findings.map { render(group: [$0]) }.joined() }
        return FindingBlock.all(of: findings, mostKeys: .max).map { render(group: $0.occurrences) }.joined()
    }

    private func screen(of findings: [Finding]) -> String {
        func isCounted(_ finding: Finding) -> Bool {
            finding.rule == .invalidExample && finding.severity == .warning && !style.showsExamples
        }
        let blocks: [FindingBlock] = FindingBlock.all(of: findings.filter { !isCounted($0) }, mostKeys: Self.mostKeys)
            .gravestFirst
        let examples: String = line(forExamples: findings.filter(isCounted))
        // Each block takes two lines or more, so the rest need not be written to learn that they do not fit.
        let whole: String = blocks.prefix(Self.mostLines).map { render(group: $0.occurrences) }.joined()
        guard whole.lineCount > Self.mostLines else { return whole + (examples.isEmpty ? "" : examples + "\n") }
        let chosen: [Int] = blocks.foremost(Self.mostBlocks)
        let hidden: [FindingBlock] = Set(blocks.indices).subtracting(chosen).sorted().map { blocks[$0] }
        return abridged(chosen.map { blocks[$0] }) + examples + line(forHidden: hidden) + "\n"
    }

    /// As many as there is room for with their excerpts and notes, and the rest in a line each. Repeats are counted.
    private func abridged(_ blocks: [FindingBlock]) -> String {
        var text = ""
        var room: Int = Self.mostLines - blocks.count
        for block in blocks {
            var finding: Finding = block.first
            let times: Int = block.occurrences.total
            let files: Int = Set(block.occurrences.map(\.location?.path)).count
            if times > 1 { finding.message += " [\(times) times\(files > 1 ? " in \(files) files" : "")]" }
            finding.repeats = 0
            finding.notes = Array(finding.notes.prefix(Self.mostNotes))
            let full: String = render(group: [finding])
            room -= full.lineCount - 1
            text += room >= 0 ? full : headline(finding)
        }
        return text
    }

    private func line(forExamples findings: [Finding]) -> String {
        guard var first = findings.first else { return "" }
        if findings.count > 1 {
            first.message = "\(findings.count) of the contract's own examples break it; --verbose shows them"
        }
        return headline(first)
    }

    private func line(forHidden blocks: [FindingBlock]) -> String {
        let counts: [String] = [Severity.error, .warning].compactMap { severity in
            let own: [FindingBlock] = blocks.filter { $0.first.severity == severity }
            let rules: [String] = own.map(\.first.rule).uniqued.map(\.rawValue)
            let count: String = own.reduce(0) { $0 + $1.weight }.counted("more \(severity.rawValue)")
            return own.isEmpty ? nil : "\(count) (\(rules.listed("and", most: 3)))"
        }
        let lead: String = counts.isEmpty ? "This report is cut short." : "Not shown: \(counts.listed("and"))."
        return lead + " --verbose shows every finding in full.\n"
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
        let more: Int = group.total - shown.count
        guard more > 0 else { return text + "\n" }
        return text + line(at: (rest.first ?? first).location, "note", "36", count(more, in: rest, of: group)) + "\n"
    }

    /// - Parameter more: how many of the group are not shown, which are `rest` and those that were only counted.
    private func count(_ more: Int, in rest: [Finding], of group: [Finding]) -> String {
        let files: [String] = rest.compactMap(\.location?.path).uniqued
        let isSame: Bool = rest.allSatisfy { $0.cause != nil && $0.cause == group[0].cause }
        let total =
            "\(isSame ? "the same" : "this kind of") fault occurs \(more.counted("more time")) (\(group.total) in all)"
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
        return paint(
            "Checked \(subjects.listed("and")): \(report.outcome(ifNone: "no problems", verb: "checked"))", "1")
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

extension Report {
    /// The end of a summary, as in "1 error and 2 warnings. Not everything could be checked."
    func outcome(ifNone none: String, verb: String, adding others: [(count: Int, noun: String)] = []) -> String {
        let all: [(count: Int, noun: String)] = [(errors, "error"), (warnings, "warning")] + others
        let counts: [String] = all.filter { $0.count > 0 }.map { $0.count.counted($0.noun) }
        let caveat: String = findings.contains(where: \.isFatal) ? " Not everything could be \(verb)." : ""
        return "\(counts.isEmpty ? none : counts.listed("and")).\(caveat)"
    }
}

extension String {
    fileprivate var lineCount: Int { utf8.count { $0 == UInt8(ascii: "\n") } }
}
