import StubwrightDocument
import StubwrightHTTP

/// What became of the entries of one HAR file.
package struct HARVerdict: Sendable {
    /// Located in the HAR file.
    package internal(set) var findings: [Finding] = []
    /// How many entries were held to the contract.
    package internal(set) var checked: Int = 0
    /// How many were for other hosts, or were a browser's or a proxy's own business, such as preflights and tunnels.
    package internal(set) var skipped: Int = 0
    /// The parts of the contract that the entries were held to.
    package internal(set) var parts: Set<CheckedPart> = []
}

extension ExchangeChecker {
    package func check(har source: Source) -> HARVerdict {
        let file: HARFile
        do {
            file = try HARFile(source)
        } catch {
            return HARVerdict(findings: [error])
        }
        let routed: [ExchangeVerdict] = route(file.entries)
        let routings: [Routing] = routed.map(\.routing)
        let hosts: [String?] = file.entries.map { URLParts($0.exchange.request.url).authority }
        // Where the contract leaves its host open, a host is taken for the API's once a request to it finds an operation.
        var apiHosts: Set<String?> = []
        for case (.found, let host) in zip(routings, hosts) { apiHosts.insert(host) }
        var result = HARVerdict(findings: file.faults)
        var locators: [Node: HARLocator] = [:]
        var sanitized = 0
        // A slip among the servers may be why an entry is skipped.
        if routings.contains(where: { if case .found = $0 { false } else { true } }) { result.parts = [.exchange(nil)] }
        for (index, entry) in file.entries.enumerated() {
            guard isCall(entry, routings[index], isOnAPIHost: apiHosts.contains(hosts[index])) else {
                result.skipped += 1
                continue
            }
            result.checked += 1
            let verdict: ExchangeVerdict = check(routed[index])
            result.parts.insert(.exchange(verdict.operation))
            if verdict.lacksRemovedCredentials { sanitized += 1 }
            result.findings += findings(for: entry, verdict, locator: &locators[entry.node, default: HARLocator()])
        }
        if sanitized > 0 { result.findings.append(uncheckedCredentials(in: file, count: sanitized)) }
        if result.checked == 0, file.faults.isEmpty { result.findings = [nothingChecked(in: file, hosts: hosts)] }
        result.findings = result.findings.about(evidence(of: file, routed, locators: locators))
        return result
    }

    /// Where the contract leaves its base path open, a host has only one. Otherwise `/v1/user/7/posts`, which is misspelled,
    /// would pass for `/posts` under a longer one.
    private func route(_ entries: [HAREntry]) -> [ExchangeVerdict] {
        let routed: [ExchangeVerdict] = entries.map(route(entry:))
        let bases: [String?] = zip(entries, routed).map { entry, verdict in
            guard case .found(let routes) = verdict.routing, routes[0].server.hasOpenBase else { return nil }
            let url = URLParts(entry.exchange.request.url)
            let segments: [String] = url.segments.prefix(routes[0].baseLength).map(\.text)
            return ([url.origin ?? ""] + segments).joined(separator: "/")
        }
        let known: Set<String> = Set(bases.compactMap { $0 })
        var checkers: [String: ExchangeChecker] = [:]
        return entries.indices.map { index in
            let steps: [String] = bases[index]?.split(atEach: "/") ?? []
            let shorter: [String] = steps.indices.map { steps[..<$0].joined(separator: "/") }
            guard let base = shorter.first(where: known.contains) else { return routed[index] }
            let checker: ExchangeChecker = checkers[base] ?? ExchangeChecker(bodies, baseURL: base)
            checkers[base] = checker
            return checker.route(entry: entries[index])
        }
    }

    private func route(entry: HAREntry) -> ExchangeVerdict {
        var verdict: ExchangeVerdict = route(entry.checkableExchange)
        verdict.request.recording = entry.request.recording
        verdict.response?.recording = entry.response?.recording ?? Recording()
        return verdict
    }

    /// Whether the contract has, or should have, something to say about an entry.
    private func isCall(_ entry: HAREntry, _ routing: Routing, isOnAPIHost: Bool) -> Bool {
        guard !entry.isInternalRedirect else { return false }
        switch routing {
        case .otherHost: return false
        case .found(let routes):
            // A socket often shares its path with an ordinary operation.
            return !entry.isHandshake
                || routes.flatMap { (try? router.contract.responses(of: $0.operation)) ?? [] }
                    .contains { $0.key == .exact(101) || $0.key == .family(hundreds: 1) }
        case .unknown(let miss):
            return !entry.isHandshake && !entry.exchange.request.isPreflight
                && entry.exchange.request.method != "CONNECT" && (miss.isHostCertain || isOnAPIHost)
        }
    }

    /// The secrets of a HAR file, whether or not anything is wrong with it.
    package func evidence(ofHAR source: Source) -> Evidence {
        guard let file = try? HARFile(source) else { return .withheld }
        return evidence(of: file, route(file.entries), locators: [:])
    }

    /// The secrets of every entry, since one may repeat another's, and what they hide in the file.
    private func evidence(of file: HARFile, _ routed: [ExchangeVerdict], locators: [Node: HARLocator]) -> Evidence {
        Evidence {
            var whole = HiddenParts(of: file.document.source)
            var messages: [HiddenParts] = []
            let read: [Node: ExchangeVerdict] = Dictionary(uniqueKeysWithValues: zip(file.entries.map(\.node), routed))
            for node in file.document.root["log"]?["entries"]?.items ?? [] {
                guard let verdict = read[node] else {
                    whole.ranges += node.scalars.map(\.written.whole)
                    continue
                }
                let parts: [HiddenParts] = evidence(of: verdict).parts
                whole.ranges += (locators[node] ?? HARLocator()).hiddenRanges(in: node, given: parts)
                messages += parts
            }
            whole.values = router.security.policy.evidence(ofListsIn: file).parts.flatMap(\.values)
            return [whole] + messages
        }
    }

    private func findings(for entry: HAREntry, _ verdict: ExchangeVerdict, locator: inout HARLocator) -> [Finding] {
        locator.add(verdict.request, from: entry.request)
        if let text = verdict.response, let message = entry.response {
            locator.add(text, from: message)
        }
        // The pointer leads into a body or a parameter, so the subject says whose. An entry's number would not survive
        // a new recording.
        let call: String = verdict.operation.map { $0.title + " " } ?? ""
        let findings: [Finding] =
            verdict.requestFindings.map { $0.within("\(call)request") }
            + verdict.responseFindings.map { $0.within("\(call)\(verdict.status ?? 0)") }
        return findings.map { original in
            var finding: Finding = locator.moved(original)
            if finding.location?.source === entry.node.document.source {
                finding.cause = finding.cause ?? finding.message
                finding.message = "entry \(entry.number): \(finding.message)"
            }
            guard let operation = verdict.operation else { return finding }
            return finding.noting(
                Note("entry \(entry.number) calls \(operation.title)", at: entry.request.subject.location))
        }
    }

    private func uncheckedCredentials(in file: HARFile, count: Int) -> Finding {
        Finding(
            .uncheckedBody,
            "credentials and cookies were not checked in \(count.counted("entry", "entries")), "
                + "since the browser's sanitized export removes them",
            at: Location(path: file.document.source.path),
            notes: [Note("an export with sensitive data keeps them; write REDACTED in the place of each value")])
    }

    private func nothingChecked(in file: HARFile, hosts: [String?]) -> Finding {
        let place = Location(path: file.document.source.path)
        guard !file.entries.isEmpty else { return Finding(.nothingChecked, "the HAR file has no entries", at: place) }
        let names: [String] = Set(hosts.compactMap { $0 }).sorted()
        return Finding(
            .nothingChecked,
            "no entry calls \(router.contract.name), which is served at \(router.baseURLs.listed("and", most: 4))",
            at: place,
            notes: [
                Note(
                    "the file has \(file.entries.count.counted("entry", "entries")), for \(names.isEmpty ? "no host" : names.listed("and", most: 4))"
                ),
                Note("to check a staging host, add its base URL to the contract's \"servers\" in stubwright.yaml"),
            ])
    }
}
