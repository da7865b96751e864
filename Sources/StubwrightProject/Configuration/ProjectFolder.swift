import StubwrightDocument

/// The names in one folder that a project is known by. They are taken from a listing and compared in any letter case,
/// so that a disk that ignores case gives the same result as one that does not, and as git's index.
struct ProjectFolder {
    private static let likelyExtensions: Set<String> = [
        "yaml", "yml", "json", "jsonc", "json5", "toml", "txt", "rtf", "config", "conf",
    ]

    private let path: String
    private let system: any FileSystem
    private let entries: [FolderEntry]

    init(_ path: String, in system: any FileSystem) {
        self.path = path
        self.system = system
        // A folder may let its files be opened and still refuse a listing.
        let listing: [FolderEntry] =
            (try? system.entries(in: path))
            ?? (Configuration.fileNames + ["contracts", "fixtures"]).compactMap { name in
                system.kind(of: Path.join(path, name)).map { FolderEntry(name: name, kind: $0) }
            }
        entries = listing.filter { $0.name.utf8.first?.lowercasedASCII.isAny(of: "scf._") == true }
            .sorted { $0.name > $1.name }
    }

    /// `contracts`, and the same in other letter cases where they hold a description. An app may have its own
    /// `Contracts`.
    var contractFolders: [String] {
        entries.filter { entry in
            guard entry.name != "contracts" else { return entry.kind != .file }
            return entry.kind == .folder && entry.name.lowercased() == "contracts" && holdsDescription(place(of: entry))
        }.map(place)
    }

    var hasDescription: Bool { contractFolders.contains(where: holdsDescription) }

    private func holdsDescription(_ folder: String) -> Bool {
        FolderContents(of: folder, depth: 2, in: system).files.contains { system.mayHoldDescription($0.path) }
    }

    /// `fixtures` first, then the folders whose names are that in another letter case, or nearly so.
    var fixtureFolders: [String] {
        let exact: [FolderEntry] = entries.filter { $0.name == "fixtures" }
        let near: [FolderEntry] = entries.filter {
            $0.kind == .folder && $0.name != "fixtures" && Spelling.distance($0.name, "fixtures", limit: 1) != nil
        }
        return (exact + near).map(place)
    }

    var followsConvention: Bool {
        entries.contains { $0.kind == .folder && $0.name.lowercased() == "fixtures" } && !contractFolders.isEmpty
    }

    /// More than one is a fault.
    var configurationPaths: [String] { entries.filter(isConfiguration).reversed().map(place) }

    var hasConfiguration: Bool { entries.contains { isConfiguration($0) || isMisnamedConfiguration($0) } }

    /// Throws if a file that was meant as the configuration would go unread.
    func configurationFile() throws(Finding) -> String? {
        let files: [FolderEntry] = entries.filter(isConfiguration).reversed()
        guard let unread = files.dropFirst().first ?? entries.first(where: isMisnamedConfiguration) else {
            guard let file = files.first else { return nil }
            try system.requireNoWait(for: place(of: file))
            return place(of: file)
        }
        let message: String =
            files.first.map { "this and \($0.name) are both configurations, and only one can be read; merge them" }
            ?? "this looks like a configuration, but is not read under this name; rename it \(Configuration.fileName)"
        throw Finding(.configuration, message, at: Location(path: place(of: unread)))
    }

    private func place(of entry: FolderEntry) -> String { system.canonical(entry.name, in: path) }

    private func isConfiguration(_ entry: FolderEntry) -> Bool {
        Configuration.fileNames.contains(entry.name.lowercased())
    }

    /// Whether a file is named nearly as a configuration is. `stubwright.ci.yaml` is not: that is one for `--config`.
    static func resemblesConfiguration(_ name: String) -> Bool {
        let pieces: [String] = name.lowercased().split(atEach: ".").filter { !$0.isEmpty }
        guard let stem = pieces.first.map(Spelling.fold), pieces.count > 1 || name.hasPrefix(".") else { return false }
        let own: [UInt8] = Array("stubwright".utf8)
        let isNear: Bool =
            stem.starts(with: own)
            ? ["", "rc", "config"].contains { stem.dropFirst(own.count).elementsEqual($0.utf8) }
            : Spelling.distance(stem, own, limit: 3) != nil
        return isNear
            && pieces.dropFirst().allSatisfy {
                likelyExtensions.contains($0) || Spelling.distance($0, "yaml", limit: 1) != nil
            }
    }

    /// The name is not enough, since a report is often saved as `stubwright.json`.
    private func isMisnamedConfiguration(_ entry: FolderEntry) -> Bool {
        guard entry.kind == .file, !isConfiguration(entry), Self.resemblesConfiguration(entry.name),
            let text = try? system.text(at: place(of: entry)).text
        else { return false }
        // The first word of each line or member, if it is a key in YAML, JSON or TOML.
        let keys: [String] = text.split(atEach: "\n").flatMap { $0.split(atEach: ",") }.compactMap { piece in
            let rest: Substring = piece.drop { "{[\"' \t".contains($0) }
            let word: Substring = rest.prefix(while: \.isLetter)
            return rest.dropFirst(word.count).first.map(":\"'] =.".contains) == true ? String(word) : nil
        }
        return keys.contains(where: ConfigurationReader.keys.contains) && !keys.contains("findings")
            && !keys.contains("runs")
    }
}

extension FileSystem {
    /// Whether a file has the words of a description or an overlay. One that cannot be read may have them.
    func mayHoldDescription(_ path: String) -> Bool {
        guard Path.isYAMLOrJSON(path), kind(of: path) == .file else {
            return false
        }
        guard let text = try? text(at: path).text else { return true }
        return ["openapi", "swagger", "overlay"].contains { word in
            text.contains(substring: word + ":") || text.contains(substring: "\"\(word)\"")
        }
    }
}
