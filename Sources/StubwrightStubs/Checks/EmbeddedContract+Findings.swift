import StubwrightContract
import StubwrightDocument

extension EmbeddedContract {
    /// A finding as a test shows it: the message and rule, then the value's place, then the contract's side.
    ///
    /// There is no excerpt, since a request has no file to open and its lines may hold credentials.
    package func text(of unmasked: Finding, repeats: Int = 0) -> String {
        let finding: Finding = FindingFinisher().masked([unmasked])[0]
        var lines: [String] = ["\(finding.message) (\(finding.rule.rawValue))"]
        if let place = finding.location.flatMap(origin(of:)) {
            lines.append("\(place): the fault is here")
        } else if let pointer = finding.pointer, !pointer.isEmpty {
            lines.append("at \(pointer)" + (repeats > 0 ? ", and in \(repeats.counted("more place"))" : ""))
        }
        for note in finding.notes {
            lines.append((note.location.flatMap(origin(of:)).map { "\($0): " } ?? "") + note.message)
        }
        return lines.map(\.printable).joined(separator: "\n  ")
    }

    /// One for each cause, so that a property missing from 500 items is reported once.
    package func texts(of findings: [Finding]) -> [(finding: Finding, text: String)] {
        findings.groupedByCause().map { ($0[0], text(of: $0[0], repeats: $0.count - 1)) }
    }
}
