import StubwrightContract
import StubwrightDocument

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
}
