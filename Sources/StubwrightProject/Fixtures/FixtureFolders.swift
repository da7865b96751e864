import StubwrightCodegen
import StubwrightContract
import StubwrightDocument
import StubwrightResponder

/// Where new fixtures of one contract go.
struct FixtureFolders {
    private let root: String
    private let existing: Set<String>

    init(of contract: Contract, in project: Project, on system: (any FileSystem)? = nil) {
        root = project.path("fixtures/\(contract.name)")
        existing = Set(((try? (system ?? project.system).entries(in: root)) ?? []).map(\.name))
    }

    /// An operation keeps the folder that it has. A new one is named so that a Mac can tell it from the others.
    func path(of fileName: String, for operation: APIOperation) -> String {
        let hasOwn: Bool = existing.contains(operation.identifier) && !existing.contains(operation.folderName)
        return Path.join(root, "\(hasOwn ? operation.identifier : operation.folderName)/\(fileName)")
    }

    /// A test of whether a new file of some name would have the member, in generated code, of one of these fixtures.
    func clashes(with fixtures: [Fixture], of contract: Contract) -> (_ fileName: String, APIOperation) -> Bool {
        let responses: [ResponseFixture] = fixtures.compactMap { fixture in
            guard fixture.binding.contract == contract.name,
                case .body(let name, .response(let key)) = fixture.binding.subject,
                let operation = contract.operation(ifNamed: name)
            else { return nil }
            return ResponseFixture(
                fixture, holding: Source(path: fixture.path, text: ""), operation: operation, key: key)
        }
        let taken: [APIOperation: TakenNames] = Dictionary(grouping: responses, by: \.operation).mapValues(
            TakenNames.init)
        return { fileName, operation in
            guard let name = FixtureName(fileName), case .response(let key) = name.part else { return false }
            let unwritten = Source(path: path(of: fileName, for: operation), text: "")
            var fixture = ResponseFixture(source: unwritten, operation: operation, key: key)
            fixture.name = name.name.map(ResponseFixture.Name.file) ?? .status
            return (taken[operation] ?? TakenNames(by: [])).includes(fixture)
        }
    }
}
