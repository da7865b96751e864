import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// Decides which members there are, and what each answers.
struct Planner {
    private let generator: StubGenerator
    private var bodies: BodyMaker
    private(set) var findings: [Finding] = []
    private var contract: Contract { generator.contract }

    init(_ generator: StubGenerator) {
        self.generator = generator
        bodies = BodyMaker(generator)
    }

    mutating func plan() -> [OperationPlan] {
        for path in contract.unreadablePaths { warn("this path's operations have no stubs", because: path, at: nil) }
        let fixtures: [String: [ResponseFixture]] = Dictionary(grouping: generator.fixtures, by: \.operation.identifier)
        return generator.operations.map { plan($0, with: fixtures[$0.identifier] ?? []) }
    }

    private mutating func plan(_ operation: APIOperation, with fixtures: [ResponseFixture]) -> OperationPlan {
        var plan = OperationPlan(operation: operation, name: MemberName.of(operation))
        var responses: [DeclaredResponse] = []
        do {
            responses = try contract.responses(of: operation)
        } catch {
            warn("\(plan.name) has no stubs", because: error, at: operation.location)
        }
        plan.errorStatuses = responses.map(\.key).filter(\.isFailure).compactMap(\.status)
        var owners: [String: ResponseFixture] = [:]
        for fixture in fixtures {
            let stub: StubPlan = stub(from: fixture, among: responses)
            if stub.name.isEmpty {
                clash(fixture, "this fixture's name has no letter or digit")
            } else if MemberName.reserved.contains(stub.name) {
                clash(fixture, "this fixture would be \(plan.name).\(stub.name), which every operation has already")
            } else if let owner = owners[stub.name] {
                guard !fixture.repeats(owner) else { continue }
                clash(
                    fixture, "two fixtures would both be \(plan.name).\(stub.name)",
                    Note("the other is \(owner.source.path)", at: owner.place))
            } else {
                owners[stub.name] = fixture
                plan.stubs.append(stub)
            }
        }
        // Beside named fixtures too, or adding one would take a member away.
        for response in responses {
            let name: String = MemberName.of(response.key)
            if let owner = owners[name] {
                guard owner.isInvalid || declaredKey(for: owner.key, of: operation) != response.key else { continue }
                clash(
                    owner, "this fixture would be \(plan.name).\(name), which is the \(response.key.text) response",
                    Note("that response is declared here", at: response.node.keyLocation))
                continue
            }
            do {
                plan.stubs.append(try stub(for: response, of: operation, among: responses))
            } catch {
                guard !fixtures.contains(where: { !$0.isInvalid && $0.key == response.key }) else { continue }
                warn("\(plan.name).\(name) is left out", because: error, at: response.node.keyLocation)
            }
        }
        plan.stubs.sort { ($0.status, $0.precedence, $0.name) < ($1.status, $1.precedence, $1.name) }
        return plan
    }

    private func stub(from fixture: ResponseFixture, among responses: [DeclaredResponse]) -> StubPlan {
        let declaration: BodyDeclaration? = try? contract.body(.response(fixture.key), of: fixture.operation)
        var type: MediaType? = fixture.mediaType
        if !fixture.isMediaTypeExact {
            if let declared = declaration?.content(for: type)?.mediaType {
                type = declared.isWildcard ? type : declared
            } else if fixture.source.bytes.isEmpty {
                type = nil
            }
        }
        return StubPlan(
            name: MemberName.of(fixture), key: fixture.key, status: Self.status(for: fixture.key, among: responses),
            origin: .fixture(path: fixture.source.path), mediaType: type?.text,
            headers: bodies.headers(of: declaration, beside: fixture.headers), body: Array(fixture.source.bytes),
            isBrokenOnPurpose: fixture.isInvalid, summary: declaration?.node["description"]?.string)
    }

    private mutating func stub(
        for response: DeclaredResponse, of operation: APIOperation, among responses: [DeclaredResponse]
    ) throws(Finding) -> StubPlan {
        let name: String = MemberName.of(response.key)
        guard responses.first(where: { $0.key == response.key })?.node == response.node else {
            throw Finding(.invalidContract, "the response is declared twice", at: nil)
        }
        let status: Int = Self.status(for: response.key, among: responses)
        let declaration: BodyDeclaration = try contract.body(of: response, in: operation)
        let isEmpty: Bool =
            declaration.contents.isEmpty || operation.method == "HEAD" || status < 200
            || [204, 205, 304].contains(status)
        let made: BodyMaker.Made? =
            isEmpty ? nil : try bodies.body(for: declaration, of: BodyPart.response(response.key).phrase(of: operation))
        return StubPlan(
            name: name, key: response.key, status: status, origin: made?.origin ?? .noBody,
            mediaType: made?.mediaType.text, headers: bodies.headers(of: declaration, beside: []),
            body: made?.bytes ?? [], summary: declaration.node["description"]?.string)
    }

    /// For a range or `default`, a status that no narrower response claims. `default` is an error beside a success.
    private static func status(for key: ResponseKey, among responses: [DeclaredResponse]) -> Int {
        let declared: Set<ResponseKey> = Set(responses.map(\.key))
        switch key {
        case .exact(let status): return status
        case .family(let hundreds):
            return (hundreds * 100..<hundreds * 100 + 100).first { !declared.contains(.exact($0)) } ?? hundreds * 100
        case .fallback:
            let hasSuccess: Bool = declared.contains { ($0.status ?? 400) < 400 }
            let usual: [Int] = (hasSuccess ? [] : [200]) + [500, 503, 502, 400]
            return (usual + (401..<600) + (200..<400)).first {
                !declared.contains(.exact($0)) && !declared.contains(.family(hundreds: $0 / 100))
            } ?? 500
        }
    }

    private func declaredKey(for key: ResponseKey, of operation: APIOperation) -> ResponseKey? {
        (try? contract.response(of: operation, for: key))?.key
    }

    private mutating func clash(_ fixture: ResponseFixture, _ message: String, _ other: Note? = nil) {
        let advice: String =
            fixture.entry == nil
            ? "give it another name, as in \(fixture.key.text).NAME.json"
            : "give \(fixture.source.path) a `name` of its own"
        findings.append(
            Finding(.nameClash, "\(message); \(advice)", at: fixture.place, notes: other.map { [$0] } ?? []))
    }

    private mutating func warn(_ effect: String, because cause: Finding, at location: Location?) {
        let site: [Note] = cause.location.flatMap { location == nil ? nil : [Note("the cause is here", at: $0)] } ?? []
        findings.append(
            Finding(
                .missingStub, "\(effect): \(cause.message)", at: location ?? cause.location,
                notes: site + (location == nil ? [] : [Note("a fixture can take its place")])))
    }
}

extension ResponseFixture {
    fileprivate var place: Location { entry ?? Location(path: source.path) }

    /// As when two patterns of the configuration match one file.
    fileprivate func repeats(_ other: ResponseFixture) -> Bool {
        source.path == other.source.path && key == other.key && mediaType == other.mediaType
            && isInvalid == other.isInvalid && headers.elementsEqual(other.headers, by: ==)
    }
}
