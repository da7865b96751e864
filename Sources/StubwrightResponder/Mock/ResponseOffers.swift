import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// All that one operation can answer, in the order in which `generate` lists it. Each answer is made when first wanted.
struct ResponseOffers {
    struct Offer {
        fileprivate enum Supply {
            case fixture(OperationFixtures.Response, CannedResponse)
            /// An example or a sample, or with no content an empty response.
            case contract(BodyDeclaration, MediaContent?)
            case example(Example, BodyDeclaration, MediaContent)
            case defect(Finding)
        }

        let key: ResponseKey
        let status: Int
        /// Nil where there is no body.
        let mediaType: MediaType?
        fileprivate let supply: Supply
        fileprivate var made: Result<MockAnswer, Finding>?
    }

    private let operation: APIOperation
    private let checker: ExchangeChecker
    private var maker: ResponseMaker
    private(set) var all: [Offer] = []
    let declared: Set<ResponseKey>
    /// Positions in `all`. These answer without being named.
    private var usual: [ResponseKey: [Int]] = [:]
    /// Those that are broken on purpose come last.
    private(set) var fixturesByName: [String: [Int]] = [:]
    /// These answer only to `Prefer`, as does `200.invalid.json`, by the name `invalid`.
    private(set) var examplesByName: [String: [Int]] = [:]
    /// The statuses to try for a valid request, each with its offers: the successes, or else the errors.
    private(set) var defaults: [(status: Int, offers: [Int])] = []
    /// What was passed over since these were last taken.
    var findings: [Finding] = []
    var notes: [String] = []

    init(
        of operation: APIOperation, fixtures: [OperationFixtures.Response], checker: ExchangeChecker,
        maker: ResponseMaker
    ) {
        self.operation = operation
        self.checker = checker
        self.maker = maker
        let ordered: [OperationFixtures.Response] = fixtures.sorted { $0.precedence < $1.precedence }
        let catalog = ResponseCatalog(of: operation, fixtures: ordered.map(\.fixture), using: &self.maker) { _ in true }
        declared = Set(catalog.declared.map(\.key))

        if let defect = catalog.defect {
            addUsual(Offer(key: .exact(200), status: 200, mediaType: nil, supply: .defect(defect)))
        }
        for (fixture, entry) in zip(ordered, catalog.entries) where entry.status >= 200 { add(fixture, as: entry) }
        for response in catalog.declared { add(response, status: catalog.status(for: response.key)) }
        let statuses: [Int] = Set(usual.values.joined().map { all[$0].status }).sorted()
        let successes: [Int] = statuses.filter { $0 < 400 }
        defaults = (successes.isEmpty ? statuses : successes).map { ($0, offers(for: $0)) }
    }

    private mutating func add(_ served: OperationFixtures.Response, as entry: ResponseCatalog.Entry) {
        let offer = Offer(
            key: entry.key, status: entry.status, mediaType: entry.response.mediaType.map(MediaType.init),
            supply: .fixture(served, entry.response))
        if let name = served.name { fixturesByName[name, default: []].append(all.count) }
        guard !served.fixture.isInvalid else {
            if served.name == nil { examplesByName["invalid", default: []].append(all.count) }
            return all.append(offer)
        }
        // An operation may have thousands of fixtures, and only the first of each type can answer unnamed.
        let isShadowed: Bool = usual[entry.key, default: []].contains { index in
            guard case .fixture(let earlier, _) = all[index].supply else { return false }
            return earlier.standing != .withheld && all[index].mediaType == offer.mediaType
        }
        if isShadowed { all.append(offer) } else { addUsual(offer) }
    }

    private mutating func add(_ response: DeclaredResponse, status: Int) {
        guard status >= 200 else { return }
        func offer(_ supply: Offer.Supply, _ type: MediaType? = nil) -> Offer {
            Offer(key: response.key, status: status, mediaType: type, supply: supply)
        }
        let declaration: BodyDeclaration
        do {
            declaration = try maker.contract.body(of: response, in: operation)
        } catch {
            return addUsual(offer(.defect(error)))
        }
        let contents: [MediaContent] =
            HTTPResponse.hasNoBody(status: status, method: "") ? [] : declaration.preferredContents
        if contents.isEmpty { addUsual(offer(.contract(declaration, nil))) }
        for content in contents {
            addUsual(offer(.contract(declaration, content), content.mediaType))
            for example in (try? maker.contract.examples(of: content)) ?? [] {
                guard let name = example.name else { continue }
                examplesByName[name, default: []].append(all.count)
                all.append(offer(.example(example, declaration, content), content.mediaType))
            }
        }
    }

    private mutating func addUsual(_ offer: Offer) {
        usual[offer.key, default: []].append(all.count)
        all.append(offer)
    }

    /// The keys that a status falls under, from the narrowest to the one that the contract declares.
    func keys(for status: Int) -> ArraySlice<ResponseKey> {
        let keys: [ResponseKey] = ResponseKey.exact(status).candidates
        return keys[...(keys.firstIndex(where: declared.contains) ?? 2)]
    }

    func offers(for status: Int) -> [Int] { keys(for: status).flatMap { usual[$0] ?? [] } }

    /// The first of these that can be made, among those that the request wants most. Unless it `insists` on its types,
    /// the others follow.
    mutating func answer(among offers: [Int], status: Int? = nil, accepted: AcceptedTypes, insists: Bool) -> MockAnswer?
    {
        var rated: [(index: Int, rating: Int)] = offers.map { ($0, accepted.rating(of: all[$0].mediaType) ?? 0) }
        if rated.count > 1 { rated.sort { $0.rating > $1.rating } }
        for (index, rating) in rated where rating > 0 || !insists {
            guard var answer = answer(at: index) else { continue }
            answer.response.status = status ?? answer.response.status
            return answer
        }
        return nil
    }

    /// Whether the request takes any of these.
    func suit(_ offers: [Int], _ accepted: AcceptedTypes) -> Bool {
        offers.contains { accepted.rating(of: all[$0].mediaType) != nil }
    }

    private mutating func answer(at index: Int) -> MockAnswer? {
        if case .fixture(let served, _) = all[index].supply, served.standing != .current {
            let fate: String = served.standing == .withheld ? "it is not served" : "its last good version is served"
            notes.append("\(served.fixture.source.path) fails its check, so \(fate)")
            if served.standing == .withheld { return nil }
        }
        let isNew: Bool = all[index].made == nil
        if isNew {
            let offer: Offer = all[index]
            do { all[index].made = .success(try make(offer)) } catch { all[index].made = .failure(error) }
        }
        switch all[index].made {
        case .success(var answer)?:
            answer.isNew = isNew
            return answer
        case .failure(let cause)?: findings.append(cause)
        case nil: break
        }
        return nil
    }

    private mutating func make(_ offer: Offer) throws(Finding) -> MockAnswer {
        let canned: CannedResponse
        var origin: String
        switch offer.supply {
        case .defect(let finding): throw finding
        case .fixture(let served, let response):
            canned = response
            origin = served.fixture.source.path + (response.isBrokenOnPurpose ? " (broken on purpose)" : "")
        case .example(let example, let declaration, let content):
            canned = try maker.response(from: example, status: offer.status, declaration: declaration, as: content)
            origin = "the example \((example.name ?? "").quoted)"
        case .contract(let declaration, let content):
            canned = try maker.response(
                to: operation.method, status: offer.status, declaration: declaration, as: content,
                subject: BodyPart.response(offer.key).phrase(of: operation))
            origin = canned.origin == .example ? "an example" : canned.origin == .sample ? "a sample" : "no body"
        }
        if canned.origin != .fixture(path: origin), !canned.isBrokenOnPurpose { origin += " (\(operation.identifier))" }
        var response = HTTPResponse(status: offer.status, headers: canned.headers, body: HTTPBody(canned.body))
        if operation.method == "HEAD", let type = offer.mediaType, !type.isWildcard, canned.mediaType == nil {
            response.headers.merge(["Content-Type": type.text])
        }
        if !canned.isBrokenOnPurpose { findings += faults(inHeadOf: response) }
        return MockAnswer(response, origin: SecretPolicy().masking(origin))
    }

    /// Bodies have been checked, but a header may come from the configuration, or be one that has no sample.
    private func faults(inHeadOf response: HTTPResponse) -> [Finding] {
        var head = HTTPResponse(status: response.status, headers: response.headers, body: .notCaptured)
        head.headers.merge(["Content-Length": String(response.body.bytes?.count ?? 0)])
        return checker.findings(for: head, of: operation).filter {
            ![.uncheckedBody, .undeclaredStatus, .undeclaredMediaType, .unexpectedBody].contains($0.rule)
        }
    }
}

extension OperationFixtures.Response {
    fileprivate var precedence: (Int, Int, String, Int) {
        (
            fixture.isInvalid ? 2 : isPlain ? 0 : 1, fixture.key.status ?? 600, name ?? "",
            fixture.mediaType?.isJSON == true ? 0 : 1
        )
    }
}
