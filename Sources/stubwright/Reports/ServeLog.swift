import StubwrightDocument
import StubwrightProject

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

/// The log of `serve`, on standard error. Safe to use from any thread.
struct ServeLog: Sendable {
    private static let longestText: Int = 240

    private let report: TextReport = TextReport(style: TextStyle(usesColor: Console.errors.usesColor))
    /// The time of day, which is worked out once a second. Its lock keeps each entry in one piece too.
    private let clock: Locked<(second: time_t, text: String)> = Locked((0, ""))

    func write(_ entry: LogEntry) {
        var text: String = entry.text
        if text.utf8.count > Self.longestText { text = String(text.unicodeScalars.prefix(Self.longestText)) + "…" }
        text = text.printable
        if let status = entry.status {
            text =
                report.paint(String(status), status < 400 ? "32" : entry.findings.hasErrors ? "1;31" : "33") + " "
                + text
        }
        if let origin = entry.origin { text += report.paint(" <- " + origin.printable, "2") }
        text += "\n"
        for note in entry.notes { text += "         \(note.printable)\n" }
        if !entry.findings.isEmpty { text += report.render(entry.findings) }
        clock.withLock { clock in
            var now: time_t = time(nil)
            if now != clock.second {
                var parts = tm()
                localtime_r(&now, &parts)
                let digits: [String] = [parts.tm_hour, parts.tm_min, parts.tm_sec].map {
                    String(String(100 + $0).dropFirst())
                }
                clock = (now, report.paint(digits.joined(separator: ":"), "2") + " ")
            }
            Console.errors.write(clock.text + text)
        }
    }

    func write(_ tally: ServeTally) {
        let broken: String = tally.broken == 0 ? "none" : String(tally.broken)
        let failed: String = tally.failed == 0 ? "" : ", and \(tally.failed) could not be checked, answered or saved"
        Console.errors.writeLine(
            report.paint("Answered \(tally.requests.counted("request")): \(broken) broke the contract\(failed).", "1"))
    }
}
