import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

extension Miss<StubEntry> {
    /// Lines that help to find out why no stub answered.
    func advice(for request: ReceivedRequest<RecordedRequest>, among apis: [RoutedContract]) -> [String] {
        let reading: RequestReading? = request.reading
        var routings: [StubEntry.Way: Routing] = [:]
        let distant: [(isAtURL: Bool, text: String)] = others.map {
            $0.difference(from: request.message, among: apis, routings: &routings)
        }
        let described: [String] =
            declined.map { "\($0.entry.stub), but \($0.reason)" }
            + (distant.filter(\.isAtURL) + distant.filter { !$0.isAtURL }).map(\.text)
        var lines: [String] = described.uniqued.prefix(3).map { "nearest stub: \($0.printable)" }
        if described.isEmpty { lines.append("the test has added no stubs") }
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
    /// A contract, by its place among a scope's, and a method. Stubs that share one share the routing of a URL.
    fileprivate struct Way: Hashable {
        let api: Int
        let method: String
    }

    /// What this stub is for, where a request went elsewhere, and whether only the method differs.
    fileprivate func difference(from request: HTTPRequest, among apis: [RoutedContract], routings: inout [Way: Routing])
        -> (
            isAtURL: Bool, text: String
        )
    {
        let text = "\(stub), which answers \(target)"
        guard host == nil, let operation = stub.operation,
            let api = apis.firstIndex(where: { $0.embedded === operation.embedded })
        else { return (false, text) }
        let way = Way(api: api, method: operation.id.method)
        let routing: Routing = routings[way] ?? apis[api].router.route(method: way.method, url: request.url)
        routings[way] = routing
        switch routing {
        case .found(let routes) where routes.contains(where: { operation.id.names($0.operation) }):
            return (true, "\(text), not \(request.method)")
        case .otherHost: return (false, "\(text) on another host")
        default: return (false, text)
        }
    }
}
