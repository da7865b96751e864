import StubwrightAuthoring
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightYAML

package struct ImportOptions: Sendable {
    /// An existing contract, or the name for a new one.
    package var contract: String?
    /// Hosts, with or without a port, or `*.` and the end of one. Empty for all.
    package var hosts: [String] = []
    package var fixtureName: String?
    /// Whether a fixture may be replaced. No other file ever is.
    package var isForced: Bool = false

    package init() {}

    fileprivate func admits(_ url: URLParts) -> Bool {
        hosts.isEmpty
            || hosts.map { $0.lowercased() }.contains {
                $0 == url.host || $0 == url.authority
                    || ($0.hasPrefix("*.") && url.host?.hasSuffix($0.dropFirst()) == true)
            }
    }
}

/// What importing some captures would write.
package struct ImportPlan: Sendable {
    package var files: [NewFile] = []
    package var findings: [Finding] = []
    package var imported: Int = 0
    /// How many entries were left out, by reason.
    package var skipped: [String: Int] = [:]
}

extension Project {
    /// Reads the captures, and writes nothing.
    package func planImport(of paths: [String], options: ImportOptions) throws(Finding) -> ImportPlan {
        var importer = Importer(project: self, options: options)
        var named: ContractEntry?
        if let name = options.contract {
            let isNew: Bool = entry(named: name) == nil && NewFile.isPlainName(name)
            named = isNew ? nil : try contract(named: name)
            if let named, entry(at: named.path) == nil {
                throw Finding(
                    .usage, "\(name) is not one of the project's contracts; name it in \(Configuration.fileName)",
                    at: nil)
            }
        }
        for entry in options.contract == nil ? contracts : [named].compactMap({ $0 }) {
            do {
                importer.targets.append(Importer.Target(try checker(for: entry)))
            } catch {
                guard isAboutFragment(error) else { throw error }
            }
        }
        importer.capture.policy = SecretPolicy(contracts: importer.targets.map(\.checker.contract))
        for path in paths { try importer.capture.add(try system.read(path)) }
        let catalog: FixtureCatalog = findFixtures()
        importer.existing = catalog.byContract
        if options.isForced {
            importer.fixtures = FixtureGuard(self, catalog: catalog)
            importer.fixtures?.reserve(paths, "a capture")
        }
        return try importer.plan(isContractNamed: named != nil, fallbackName: Path.stem(of: paths[0]))
    }
}

private struct Importer {
    struct Target {
        let checker: ContractChecker
        let router: Router
        var calls: [(Capture.Call, APIOperation)] = []
        /// Those of its calls.
        private var hosts: Set<String?> = []
        /// What the contract marks as secret in its calls, and in those that only come near an operation.
        var evidence: [Evidence] = []

        init(_ checker: ContractChecker) {
            self.checker = checker
            router = Router(checker.contract)
        }

        /// With `anyHost`, the call's host stands in for each of the contract's.
        mutating func take(_ call: Capture.Call, anyHost: Bool = false) -> Bool {
            let query: String = call.request.url.split(atFirst: "?").after.map { "?" + $0 } ?? ""
            let others: [String] = anyHost ? router.baseURLs.compactMap { URLParts($0).origin } : []
            for url in [call.request.url] + others.map({ $0 + call.url.path + query }) {
                var exchange = Exchange(request: call.request, response: call.response)
                exchange.request.url = url
                let reader = ExchangeChecker(checker, router: router)
                let verdict: ExchangeVerdict = reader.route(exchange)
                if case .otherHost = verdict.routing { continue }
                evidence.append(reader.evidence(of: verdict))
                guard case .found(let routes) = verdict.routing else { continue }
                calls.append((call, routes[0].operation))
                hosts.insert(call.url.authority)
                return true
            }
            return false
        }

        func miss(of call: Capture.Call) -> Finding? {
            guard case .unknown(let miss) = router.route(method: call.request.method, url: call.request.url),
                miss.isHostCertain || hosts.contains(call.url.authority)
            else { return nil }
            let finding: Finding = miss.finding
            return call.finding(.unknownOperation, finding.message).retelling([finding])
        }
    }

    let project: Project
    let options: ImportOptions
    var targets: [Target] = []
    /// By contract.
    var existing: [String: [Fixture]] = [:]
    /// Nil unless fixtures may be replaced.
    var fixtures: FixtureGuard?
    var capture: Capture = Capture()
    var result: ImportPlan = ImportPlan()

    mutating func plan(isContractNamed: Bool, fallbackName: String) throws(Finding) -> ImportPlan {
        result.findings = capture.findings
        if capture.passedOver > 0 { result.skipped["unanswered, cached or preflight"] = capture.passedOver }
        var strays: [Capture.Call] = []
        for call in capture.calls {
            guard options.admits(call.url) else {
                skipHost(of: call)
                continue
            }
            let anyHost: Bool = isContractNamed && !options.hosts.isEmpty
            if !targets.indices.contains(where: { targets[$0].take(call, anyHost: anyHost) }) { strays.append(call) }
        }
        capture.policy.learn(from: targets.flatMap(\.evidence))
        strays = strays.filter { call in
            guard let miss = targets.lazy.compactMap({ $0.miss(of: call) }).first else { return true }
            result.skipped[
                call.isAsset ? "for pages, scripts or images" : "for operations not in the contract", default: 0] += 1
            if !call.isAsset { result.findings.append(miss) }
            return false
        }
        // Beside a known API, other hosts are mostly analytics, so they get a contract only if they are asked for.
        if !isContractNamed, !options.hosts.isEmpty || targets.allSatisfy(\.calls.isEmpty) {
            try draftContracts(for: strays, fallbackName: fallbackName)
        } else {
            for call in strays { skipHost(of: call) }
        }
        let redactor = Redactor(capture.policy)
        for target in targets { addFixtures(of: target, redactor: redactor) }
        if result.imported == 0 { result.findings.append(nothingImported) }
        result.findings = FindingFinisher(policy: capture.policy).masked(result.findings)
        return result
    }

    private mutating func skipHost(of call: Capture.Call) {
        result.skipped["for \(call.url.authority ?? "")", default: 0] += 1
    }

    private mutating func draftContracts(for calls: [Capture.Call], fallbackName: String) throws(Finding) {
        let speakJSON: Set<String?> = Set(calls.filter(\.carriesJSON).map(\.url.authority))
        let fallback: String = NewFile.isPlainName(fallbackName) ? fallbackName : "api"
        var groups: [String: [Capture.Call]] = [:]
        for call in calls {
            guard speakJSON.isEmpty || speakJSON.contains(call.url.authority) || !options.hosts.isEmpty else {
                skipHost(of: call)
                continue
            }
            groups[options.contract ?? call.url.contractName ?? fallback, default: []].append(call)
        }
        for (wanted, group) in groups.sorted(by: { $0.key < $1.key }) {
            guard project.entry(named: wanted) == nil else {
                let host: String = group[0].url.authority ?? ""
                throw Finding(
                    .usage,
                    "\(host) is not a server of the contract \(wanted.quoted); pass --contract \(wanted) --host \(host)"
                        + " if it stands in for one, or --contract with a new name", at: nil)
            }
            let path: String = project.path("contracts/\(wanted).yaml")
            let draft = ContractDraft(title: wanted, calls: group, policy: capture.policy)
            let text: String = InferredContract.marking(draft.finish()).yaml()
            let contract = try Contract(
                name: wanted, document: try Document.parse(yaml: Source(path: path, text: text)))
            var target = Target(ContractChecker(contract: contract, options: project.validation))
            for call in group where !target.take(call) {
                result.skipped[call.isAsset ? "for pages, scripts or images" : "with an unusual method", default: 0] +=
                    1
            }
            guard !target.calls.isEmpty else { continue }
            var file = NewFile(path, Array(text.utf8), remark: contract.operations.count.counted("operation"))
            file.refusal =
                "this file exists, and --force replaces only fixtures; --contract NAME gives the new contract another name"
            result.files.append(file)
            targets.append(target)
        }
    }

    private mutating func addFixtures(of target: Target, redactor: Redactor) {
        let folders = FixtureFolders(of: target.checker.contract, in: project)
        var plan = FixturePlan(
            checker: target.checker, redactor: redactor, name: options.fixtureName,
            indent: project.configuration.layout?.indent ?? 2,
            isTaken: folders.clashes(with: existing[target.checker.contract.name] ?? [], of: target.checker.contract))
        WorkMeter.measure("redacting entries", steps: target.calls.count) {
            for (call, operation) in target.calls {
                plan.add(call, to: operation)
                WorkMeter.advance()
            }
        }
        result.imported += target.calls.count
        result.findings += plan.findings
        for file in plan.files {
            let count: Int = file.content.replacements
            result.files.append(
                fixture(
                    file.content.bytes, at: folders.path(of: file.name, for: file.operation),
                    remark: count == 0 ? "" : "\(count.counted("secret")) redacted"))
        }
        removeStaleHeaders(after: plan, in: folders)
    }

    /// Headers that were saved with another response would be sent with the new one. Without `--force`, those beside a
    /// body that is there already stay with it.
    private mutating func removeStaleHeaders(after plan: FixturePlan, in folders: FixtureFolders) {
        var seen: Set<String> = Set(plan.files.map { folders.path(of: $0.name, for: $0.operation) })
        for (operation, name, body) in plan.absentHeaders {
            let path: String = folders.path(of: name, for: operation)
            guard project.system.kind(of: path) == .file, !project.isIgnored(path),
                options.isForced
                    || body.map({ project.system.kind(of: folders.path(of: $0, for: operation)) == nil }) == true,
                seen.insert(path).inserted
            else { continue }
            var file: NewFile = fixture([], at: path, remark: "the new response has none of these headers")
            file.isRemoval = true
            result.files.append(file)
        }
    }

    private func fixture(_ bytes: [UInt8], at path: String, remark: String) -> NewFile {
        var file = NewFile(path, bytes, remark: remark)
        guard let fixtures else {
            file.refusal =
                "this file exists, so nothing was written; --force replaces it, and --name NAME saves beside it"
            return file
        }
        let fault: String? = fixtures.faults.first.map { "the configuration is faulty: \($0.message)" }
        let twin: String? = fixtures.fixtures(at: path).first { $0.path != path }.map { "it is also \($0.path)" }
        if let reason = fixtures.reason(toKeep: path) ?? fault ?? twin {
            file.refusal = "--force does not replace this file, since \(reason)"
        } else {
            file.replaced = project.system.existingFile(at: path)
        }
        return file
    }

    private var nothingImported: Finding {
        let hosts: [String] = Set(capture.calls.compactMap(\.url.authority)).sorted()
        let reason: String =
            hosts.isEmpty
            ? "there is no answered request" : "the requests go to \(hosts.listed("and")), and none matches"
        let hint = "with --contract and --host together, that host stands in for the contract's server"
        return Finding(
            .nothingChecked, "nothing was imported: \(reason)", at: nil,
            notes: targets.isEmpty || hosts.isEmpty ? [] : [Note(hint)])
    }
}
