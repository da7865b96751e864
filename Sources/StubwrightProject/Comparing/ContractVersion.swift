import StubwrightContract
import StubwrightDocument

/// A contract as it is on disk, or as it was at a revision.
struct ContractVersion: Sendable {
    let contract: Contract
    let revision: String?

    init(_ entry: ContractEntry, of project: Project, revision: String? = nil) throws(Finding) {
        self.revision = revision
        contract = try Self.labelling(revision) { () throws(Finding) -> Contract in
            try project.checker(for: entry).contract
        }
    }

    /// From a contract's name, a path, or `REVISION:` and either. As in git, such a path starts from the top of the
    /// repository; one that is not found there starts from the working directory.
    init(named name: String, in project: Project, options: ProjectOptions) throws(Finding) {
        guard project.system.kind(of: name) == nil, case (let revision, let path?) = name.split(atFirst: ":"),
            !revision.isEmpty
        else {
            try self.init(try project.contract(named: name), of: project)
            return
        }
        guard !path.hasPrefix("//") else {
            throw Finding(.usage, "diff reads no URL: download the description, and give the file's path", at: nil)
        }
        let files = try GitFiles(revision: revision)
        let fromTop: String = files.canonical(path, in: files.top)
        let isFromTop: Bool = !path.hasPrefix("./") && !path.hasPrefix("../") && files.kind(of: fromTop) == .file
        let wanted: String = isFromTop ? fromTop : path
        let past: Project
        do {
            past = try Self.project(in: files, revision: revision, options: options)
        } catch {
            // Without that revision's overlays, the comparison could pass a break. So the choice is the user's.
            throw error.noting(
                Note(
                    "to compare the file with no overlay, save it with `git show \(name.printable)`, and name the copy")
            )
        }
        let entry: ContractEntry
        do { entry = try past.contract(named: wanted) } catch {
            throw Finding(.usage, "at \(revision.printable), \(error.message)", at: nil)
        }
        try self.init(entry, of: past, revision: revision)
    }

    static func project(in files: GitFiles, revision: String, options: ProjectOptions) throws(Finding) -> Project {
        try labelling(revision) { () throws(Finding) -> Project in try Project(system: files, options: options) }
    }

    /// Names the revision in each location that lies in this version's files, since the same path is on disk too.
    var labeller: (Location) -> Location {
        guard let revision else { return { $0 } }
        let sources: Set<ObjectIdentifier> = Set(contract.allDocuments().map { ObjectIdentifier($0.source) })
        return { location in
            location.source.map { sources.contains(ObjectIdentifier($0)) } == true ? location.at(revision) : location
        }
    }

    private static func labelling<Output>(_ revision: String?, _ read: () throws(Finding) -> Output) throws(Finding)
        -> Output
    {
        do { return try read() } catch { throw revision.map { revision in error.moving { $0.at(revision) } } ?? error }
    }
}

extension Location {
    func at(_ revision: String) -> Location { Location(path: "\(revision):\(path)", source: source, offset: offset) }
}
