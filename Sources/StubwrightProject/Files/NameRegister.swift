import StubwrightDocument

/// The names in each folder, on disk and still to be written. It holds new paths to what any checkout can have: a Mac's
/// disk ignores letter case and Unicode composition.
struct NameRegister {
    private static let longestName: Int = 255

    private let disk: Disk
    /// By folder, then by folded name.
    private var spellings: [String: [String: [String]]] = [:]

    init(_ disk: Disk) { self.disk = disk }

    mutating func admit(_ path: String) throws(Finding) {
        var folder: String = Path.isAbsolute(path) ? "/" : "."
        for name in Path.components(path) {
            if let kind = disk.kind(of: folder), kind != .folder {
                throw .unwritable(path, "cannot write it: \(folder) is not a folder")
            }
            guard name.utf8.count <= Self.longestName else {
                throw .unwritable(path, "cannot write it: a name in its path is too long")
            }
            if name != "..", let twin = twin(of: name, in: folder) {
                let message: String =
                    "cannot write it: \(Path.join(folder, name)) and \(Path.join(folder, twin)) would be one name on a "
                    + "Mac, which ignores letter case and Unicode composition; rename one"
                throw .unwritable(path, message)
            }
            folder = Path.join(folder, name)
        }
    }

    /// Another spelling that the folder has of this name. Without one, the name is entered.
    private mutating func twin(of name: String, in folder: String) -> String? {
        if spellings[folder] == nil {
            let names: [String] = ((try? disk.entries(in: folder)) ?? []).map(\.name)
            spellings[folder] = Dictionary(grouping: names.sorted(), by: Self.folded)
        }
        let known: [String] = spellings[folder]?[Self.folded(name)] ?? []
        if known.isEmpty { spellings[folder]?[Self.folded(name)] = [name] }
        // A Mac may list a name in another composition than it was given, and finds it under either.
        let isKnown: Bool = known.contains {
            $0.utf8.elementsEqual(name.utf8) || ($0 == name && disk.kind(of: Path.join(folder, name)) != nil)
        }
        return isKnown ? nil : known.first
    }

    /// `String` itself takes differently composed text for equal.
    private static func folded(_ name: String) -> String { name.uppercased().lowercased() }
}
