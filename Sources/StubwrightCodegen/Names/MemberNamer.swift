import StubwrightContract
import StubwrightDocument
import StubwrightResponder

/// Gives each operation and each response of its catalogue a member, and reports names that clash or have no stub.
struct MemberNamer {
    private let generator: StubGenerator
    private var maker: ResponseMaker
    private(set) var findings: [Finding] = []
    private var contract: Contract { generator.contract }

    init(_ generator: StubGenerator) {
        self.generator = generator
        maker = ResponseMaker(
            contract: generator.contract, rules: generator.rules, keyNames: generator.keyNames, dates: generator.dates)
    }

    mutating func members() -> [OperationMember] {
        for path in contract.unreadablePaths { warn("this path's operations have no stubs", because: path, at: nil) }
        let fixtures: [String: [ResponseFixture]] = Dictionary(grouping: generator.fixtures, by: \.operation.identifier)
        return generator.operations.map { member(for: $0, with: fixtures[$0.identifier] ?? []) }
    }

    private mutating func member(for operation: APIOperation, with fixtures: [ResponseFixture]) -> OperationMember {
        let name: String = MemberName.of(operation)
        let owners: [String: ResponseFixture] = fixturesByName(fixtures, under: name)
        // Only a fixture with a response's own name replaces it, or adding a named one would take a member away.
        let catalog = ResponseCatalog(of: operation, fixtures: Array(owners.values), using: &maker) {
            owners[MemberName.of($0)] != nil
        }
        if let defect = catalog.defect { warn("\(name) has no stubs", because: defect, at: operation.location) }
        for response in catalog.declared {
            let stubName: String = MemberName.of(response.key)
            guard let owner = owners[stubName],
                owner.isInvalid || (try? contract.response(of: operation, for: owner.key))?.key != response.key
            else { continue }
            clash(
                owner, "this fixture would be \(name).\(stubName), which is the \(response.key.text) response",
                Note("that response is declared here", at: response.node.keyLocation))
        }
        for gap in catalog.gaps where !fixtures.contains(where: { !$0.isInvalid && $0.key == gap.declared.key }) {
            warn(
                "\(name).\(MemberName.of(gap.declared.key)) is left out", because: gap.cause,
                at: gap.declared.node.keyLocation)
        }
        return OperationMember(
            operation: operation, name: name,
            stubs: catalog.entries.map(StubMember.init).sorted { $0.sortKey < $1.sortKey },
            errorStatuses: catalog.declared.errorStatuses)
    }

    /// The fixtures that can have the name that they ask for. Each other one is reported.
    private mutating func fixturesByName(_ fixtures: [ResponseFixture], under operationName: String)
        -> [String: ResponseFixture]
    {
        var owners: [String: ResponseFixture] = [:]
        for fixture in fixtures {
            let name: String = MemberName.of(fixture)
            if name.isEmpty {
                clash(fixture, "this fixture's name has no letter or digit")
            } else if MemberName.reserved.contains(name) {
                clash(fixture, "this fixture would be \(operationName).\(name), which every operation has already")
            } else if let owner = owners[name] {
                guard !fixture.repeats(owner) else { continue }
                clash(
                    fixture, "two fixtures would both be \(operationName).\(name)",
                    Note("the other is \(owner.source.path)", at: owner.place))
            } else {
                owners[name] = fixture
            }
        }
        return owners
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
                notes: site + (location == nil ? [] : [Note("a fixture can take its place")])
            ).retelling([cause]))
    }
}

extension ResponseFixture {
    fileprivate var place: Location { entry ?? Location(path: source.path) }

    /// Whether both are one fixture, as when two patterns of the configuration match one file.
    fileprivate func repeats(_ other: ResponseFixture) -> Bool {
        source.path == other.source.path && key == other.key && mediaType == other.mediaType
            && isInvalid == other.isInvalid && headers == other.headers
    }
}
