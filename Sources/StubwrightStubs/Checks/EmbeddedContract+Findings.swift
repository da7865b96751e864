import StubwrightDocument

extension EmbeddedContract {
    /// A finding as a test shows it: the message and rule, then the value's place, then the contract's side.
    ///
    /// There is no excerpt, since a request has no file to open and its lines may hold credentials.
    package func text(of finding: Finding, repeats: Int = 0) -> String {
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
        var groups: [(first: Finding, repeats: Int)] = []
        var positions: [String: Int] = [:]
        for finding in findings {
            let cause: String? = finding.cause.map { "\(finding.rule.rawValue) \($0)" }
            if let position = cause.flatMap({ positions[$0] }) {
                groups[position].repeats += 1
            } else {
                if let cause { positions[cause] = groups.count }
                groups.append((finding, 0))
            }
        }
        return groups.map { ($0.first, text(of: $0.first, repeats: $0.repeats)) }
    }
}
