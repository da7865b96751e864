import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// The JSON files of a named folder that no project binds. They get the rules that need no contract. A file that is
/// named is not taken so, since a hook names every file of a commit.
extension Linter {
    /// - Parameter planned: the files that are linted as the project's.
    func looseFiles(besides planned: [LintedFile]) -> [LintedFile] {
        guard !folders.isEmpty else { return [] }
        let disk = Disk()
        let root: String = disk.absolute(project.configuration.root)
        let hasProject: Bool = project.configuration.path != nil || !project.contracts.isEmpty
        let contractFolders: Set<String> = Set(project.contractFolders.map { disk.absolute($0) })
        var foreignFolders: [String: Bool] = [:]
        func isForeign(_ folder: String) -> Bool {
            if let known = foreignFolders[folder] { return known }
            let isOtherProject: Bool = !Path.isInside(root, folder) && Configuration.mayStart(at: folder, disk)
            foreignFolders[folder] = isOtherProject || contractFolders.contains(folder)
            return foreignFolders[folder, default: false]
        }
        var own: [String] = planned.map(\.path) + project.contracts.flatMap(project.files(of:))
        own += [project.baselinePath] + project.configuration.keyFiles
        var taken: Set<FileIdentity?> = Set(own.map { FileIdentity(at: $0) })
        var files: [LintedFile] = []
        // To name the project itself is to ask for what it binds.
        for folder in folders where !hasProject || !Path.isInside(root, disk.absolute(folder)) {
            let survey = ProjectSurvey(RelocatedFiles(of: disk, from: folder))
            for path in (survey.payloads + survey.captures).map({ disk.canonical($0, in: folder) }) {
                let above: String = Path.folder(of: disk.absolute(path))
                guard !project.isIgnored(path), !Path.ancestry(of: above).contains(where: isForeign),
                    taken.insert(FileIdentity(at: path)).inserted
                else { continue }
                let content: Hygiene.Content = FixtureName.marksInvalid(path) ? .verbatim : .json
                files.append(
                    LintedFile(path: path, hygiene: Hygiene(content, layout: project.configuration.layout)))
            }
        }
        return files
    }

    /// What keeps a loose file from being JSON, beyond the comments and commas that hygiene lists. An empty one may
    /// stand for a response with no body.
    func syntaxFindings(of file: LintedFile) -> [Finding] {
        guard file.hygiene.content == .json, let source = try? project.system.read(file.path), !source.isBlank else {
            return []
        }
        let payload = Payload(Body(source: source, mediaType: .json), parse: Document.parse(commentedJSON:))
        return (payload.faults + (payload.document?.duplicateKeyFindings ?? [])).map(\.withoutExcerpt)
    }
}
