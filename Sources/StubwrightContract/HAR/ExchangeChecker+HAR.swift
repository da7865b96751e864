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
        let routed: [ExchangeVerdict] = file.entries.map { route($0.exchangeAsReceived) }
        let routings: [Routing] = routed.map(\.routing)
        let hosts: [String?] = file.entries.map { URLParts($0.exchange.request.url).authority }
        // Where the contract leaves its host open, a host is taken for the API's once a request to it finds an operation.
        var apiHosts: Set<String?> = []
        for case (.found, let host) in zip(routings, hosts) { apiHosts.insert(host) }
        var result = HARVerdict(findings: file.faults)
        var locators: [Node: HARLocator] = [:]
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
            result.findings += findings(
                for: entry, routed[index], locator: &locators[entry.node, default: HARLocator()])
        }
        if result.checked == 0, file.faults.isEmpty { result.findings = [nothingChecked(in: file, hosts: hosts)] }
        result.findings = result.findings.about(evidence(of: file, routed, locators: locators))
        return result
    }

    /// The secrets of a HAR file, whether or not anything is wrong with it.
    package func evidence(ofHAR source: Source) -> Evidence {
        guard let file = try? HARFile(source) else { return .withheld }
        return evidence(of: file, file.entries.map { route($0.exchangeAsReceived) }, locators: [:])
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

    private func findings(for entry: HAREntry, _ routed: ExchangeVerdict, locator: inout HARLocator) -> [Finding] {
        var verdict: ExchangeVerdict = check(routed)
        // The headers are still those of the 304, which need not repeat the ones that came with the body.
        if entry.isCached { verdict.responseFindings.removeAll { $0.rule == .missingHeader } }

        locator.add(verdict.request, from: entry.request)
        if let text = verdict.response, let message = entry.response {
            locator.add(text, from: message)
        }
        return verdict.findings.map { original in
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
