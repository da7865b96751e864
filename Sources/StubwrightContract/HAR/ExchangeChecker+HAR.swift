import StubwrightDocument
import StubwrightHTTP

/// What became of the entries of one HAR file.
package struct HARVerdict: Sendable {
    /// Located in the HAR file.
    package internal(set) var findings: [Finding] = []
    /// How many entries were held to the contract.
    package internal(set) var checked: Int = 0
    /// How many were for other hosts, or were a browser's preflight requests or a proxy's tunnels.
    package internal(set) var skipped: Int = 0
}

extension ExchangeChecker {
    package func check(har source: Source) -> HARVerdict {
        let file: HARFile
        do {
            file = try HARFile(source)
        } catch {
            return HARVerdict(findings: [error])
        }
        let routings: [Routing] = file.entries.map {
            router.route(method: $0.exchange.request.method, url: $0.exchange.request.url)
        }
        let hosts: [String?] = file.entries.map { URLParts($0.exchange.request.url).authority }
        // Where the contract leaves its host open, a host is taken for the API's once a request to it finds an operation.
        var apiHosts: Set<String?> = []
        for case (.found, let host) in zip(routings, hosts) { apiHosts.insert(host) }
        var result = HARVerdict(findings: file.faults)
        var shown: Set<Node> = []
        for (index, entry) in file.entries.enumerated() {
            switch routings[index] {
            case .found: break
            case .unknown(let miss)
            where !entry.exchange.request.isPreflight && entry.exchange.request.method != "CONNECT"
                && (miss.isHostCertain || apiHosts.contains(hosts[index])):
                break
            case .unknown, .otherHost:
                result.skipped += 1
                continue
            }
            result.checked += 1
            result.findings += findings(for: entry, shown: &shown)
        }
        if result.checked == 0, file.faults.isEmpty { result.findings = [nothingChecked(in: file, hosts: hosts)] }
        if !result.findings.isEmpty {
            for entry in file.entries { entry.hideValues(except: shown) }
        }
        return result
    }

    private func findings(for entry: HAREntry, shown: inout Set<Node>) -> [Finding] {
        var exchange: Exchange = entry.exchange
        // Browsers record the cached body with a 304, and that body is what the client got.
        let isCached: Bool = exchange.response?.status == 304 && exchange.response?.body.bytes != nil
        if isCached { exchange.response?.status = 200 }
        var verdict: ExchangeVerdict = check(exchange)
        // The headers are still those of the 304, which need not repeat the ones that came with the body.
        if isCached { verdict.responseFindings.removeAll { $0.rule == .missingHeader } }
        var locator = HARLocator()
        locator.add(verdict.request, from: entry.request)
        if let text = verdict.response, let message = entry.response {
            locator.add(text, from: message)
        }
        let findings: [Finding] = verdict.findings.map { original in
            var finding: Finding = locator.moved(original)
            if finding.location?.source === entry.node.document.source {
                finding.cause = finding.cause ?? finding.message
                finding.message = "entry \(entry.number): \(finding.message)"
            }
            guard let operation = verdict.operation else { return finding }
            return finding.noting(
                Note("entry \(entry.number) calls \(operation.title)", at: entry.request.subject.location))
        }
        shown.formUnion(locator.shown)
        return findings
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
