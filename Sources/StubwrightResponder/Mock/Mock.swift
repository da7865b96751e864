import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// A request, as the contract that it fits best reads it.
package struct MockCall: Sendable {
    /// As it was checked: without its preferences, and as a GET if it is a HEAD that only a GET answers.
    package let request: HTTPRequest
    package let api: MockAPI
    package let verdict: ExchangeVerdict
    /// With the project's severities, and not yet masked.
    package var findings: [Finding]
    var preferences: Preferences = Preferences()
}

/// Answers requests from contracts and their fixtures alone. Unlike `Responder`, it has no table and keeps no journal.
package struct Mock: Sendable {
    /// Never empty.
    package let apis: [MockAPI]
    private let rules: RuleSettings

    package init(apis: [MockAPI], rules: RuleSettings) {
        self.apis = apis
        self.rules = rules
    }

    /// Checks a request, and chooses its answer.
    package func answer(_ original: HTTPRequest) -> (call: MockCall, answer: MockAnswer) {
        var request: HTTPRequest = original
        let preferences = Preferences(takenFrom: &request.headers)
        var call: MockCall = check(request)
        call.preferences = preferences
        let api: MockAPI = call.api
        if let answer = api.answer(&call, rules: rules) { return (call, answer) }
        guard case .unknown(let miss) = call.verdict.routing, case let allowed = miss.allowedMethods, !allowed.isEmpty
        else { return (call, MockAnswer(problem: 404, "no operation has this path")) }
        let headers: HTTPHeaders = ["Allow": allowed.joined(separator: ", ")]
        return (call, MockAnswer(problem: 405, "the path has no such method", headers: headers))
    }

    /// Checks a request, and its response if it has one.
    package func check(_ original: HTTPRequest, response: HTTPResponse? = nil) -> MockCall {
        var exchange = Exchange(request: original, response: response)
        if original.body != .absent, original.headers["Content-Encoding"].map({ $0.lowercased() != "identity" }) == true
        {
            exchange.request.body = .notCaptured
        }
        var routed: [(api: MockAPI, verdict: ExchangeVerdict)] = route(exchange)
        if original.method == "HEAD", routed[0].verdict.route == nil {
            var get = Exchange(request: exchange.request)
            get.request.method = "GET"
            if case let found = route(get), found[0].verdict.route != nil { (exchange, routed) = (get, found) }
        }
        let calls: [MockCall] = routed.map { api, unjudged in
            let verdict: ExchangeVerdict = api.checker.check(unjudged)
            let findings: [Finding] = verdict.findings
            return MockCall(
                request: exchange.request, api: api, verdict: verdict,
                findings: findings.isEmpty ? [] : FindingFinisher.graded(findings) { _ in rules })
        }
        return calls.first { !$0.findings.hasErrors } ?? calls[0]
    }

    /// The contracts whose paths fit best, or else the one that comes nearest. Never empty.
    private func route(_ exchange: Exchange) -> [(api: MockAPI, verdict: ExchangeVerdict)] {
        let all: [(api: MockAPI, verdict: ExchangeVerdict)] = apis.map { ($0, $0.checker.route(exchange)) }
        guard all.count > 1 else { return all }
        if let best = all.compactMap({ $0.verdict.route?.rank }).max(by: { $0.lexicographicallyPrecedes($1) }) {
            return all.filter { $0.verdict.route?.rank == best }
        }
        let distances: [Int] = all.map {
            if case .unknown(let miss) = $0.verdict.routing { miss.distance } else { .max }
        }
        return [all[distances.indices.min { distances[$0] < distances[$1] } ?? 0]]
    }
}
