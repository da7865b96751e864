import StubwrightContract
import StubwrightDocument
import StubwrightResponder

extension Miss<StubEntry> {
    /// Lines that help to find out why no stub answered. `reading` is nil for a request outside all of `apis`.
    func advice(for reading: RequestReading?, among apis: [RoutedContract]) -> [String] {
        let described: [String] =
            declined.map { "\($0.entry.stub), but \($0.reason)" }
            + others.map { "\($0.stub), which answers \($0.target)" }
        var seen: Set<String> = []
        let nearest: [String] = described.filter { seen.insert($0).inserted }
        var lines: [String] = nearest.prefix(3).map { "nearest stub: \($0.printable)" }
        if nearest.isEmpty { lines.append("the test has added no stubs") }
        if let operation = reading?.verdict.operation {
            return lines + (declined.isEmpty ? ["it needs a stub from \(operation.identifier)"] : [])
        }
        guard reading == nil else { return lines }
        let bases: [String] = apis.flatMap(\.router.baseURLs)
        if !bases.isEmpty { lines.append("it is outside \(bases.listed("and", most: 4).printable)") }
        return lines + [
            "for another base URL use contract.at(_:); for another service, answer(host:) or passThrough(host:)"
        ]
    }
}
