import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

extension Miss<StubEntry> {
    /// Lines that help to find out why no stub answered.
    func advice(for request: ReceivedRequest<RecordedRequest>, among apis: [RoutedContract]) -> [String] {
        let reading: RequestReading? = request.reading
        let distant: [(isAtURL: Bool, text: String)] = others.map { $0.difference(from: request.message, among: apis) }
        let described: [String] =
            declined.map { "\($0.entry.stub), but \($0.reason)" }
            + (distant.filter(\.isAtURL) + distant.filter { !$0.isAtURL }).map(\.text)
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

extension StubEntry {
    /// What this stub is for, where a request went elsewhere, and whether only the method differs.
    fileprivate func difference(from request: HTTPRequest, among apis: [RoutedContract]) -> (
        isAtURL: Bool, text: String
    ) {
        let text = "\(stub), which answers \(target)"
        guard host == nil, let operation = stub.operation,
            let router = apis.first(where: { $0.embedded === operation.embedded })?.router
        else { return (false, text) }
        switch router.route(method: operation.id.method, url: request.url) {
        case .found(let routes) where routes.contains(where: { operation.id.names($0.operation) }):
            return (true, "\(text), not \(request.method)")
        case .otherHost: return (false, "\(text) on another host")
        default: return (false, text)
        }
    }
}
