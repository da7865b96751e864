import StubwrightDocument

/// The output of `git ls-files --stage -z`, which has a record `MODE OBJECT STAGE<tab>PATH<nul>` for each file, or
/// that of `git ls-tree -r -z`, whose records are `MODE TYPE OBJECT<tab>PATH<nul>`.
/// Records stay bytes until they are asked for, since a commit seldom needs more than a few of them.
struct IndexListing: Sendable {
    struct Entry {
        enum Mode { case file, link, submodule }

        let path: String
        let mode: Mode
        let object: String
        let isConflicted: Bool
    }

    private struct Record {
        /// What precedes the path.
        let fields: ArraySlice<UInt8>
        let path: ArraySlice<UInt8>

        init(_ bytes: ArraySlice<UInt8>) {
            fields = bytes.prefix { $0 != "\t" }
            path = bytes.dropFirst(fields.count + 1)
        }

        var mode: Entry.Mode {
            fields.starts(with: "120000".utf8) ? .link : fields.starts(with: "160000".utf8) ? .submodule : .file
        }

        var entry: Entry {
            let words: [String] = String(decoding: fields, as: UTF8.self).split(atEach: " ")
            let stage: String? = words.last?.utf8.count == 1 ? words.last : nil
            return Entry(
                path: String(decoding: path, as: UTF8.self), mode: mode,
                object: words.dropLast(stage == nil ? 0 : 1).last ?? "", isConflicted: stage ?? "0" != "0")
        }
    }

    /// In byte order of their paths as strings spell them, which is how they are looked up. Git's own order differs
    /// where decoding replaces a byte.
    private let records: [Record]

    init(_ output: [UInt8]) {
        records = Array(String(decoding: output, as: UTF8.self).utf8).split(separator: 0).map(Record.init)
            .sorted { $0.path.lexicographicallyPrecedes($1.path) }
    }

    subscript(path: String) -> Entry? {
        guard let record = records(from: Array(path.utf8)).first, record.path.elementsEqual(path.utf8) else {
            return nil
        }
        return record.entry
    }

    /// Whether any file lies under a folder. The top of the repository is the empty path.
    func hasFolder(_ folder: String) -> Bool {
        let prefix: [UInt8] = Array((folder + "/").utf8)
        return folder.isEmpty || records(from: prefix).first?.path.starts(with: prefix) ?? false
    }

    /// What lies directly in a folder. A subfolder has no entry.
    func children(of folder: String) -> [(name: String, entry: Entry?)] {
        let prefix: [UInt8] = folder.isEmpty ? [] : Array((folder + "/").utf8)
        var found: [(name: String, entry: Entry?)] = []
        var rest: ArraySlice<Record> = records(from: prefix)
        while let record = rest.first, record.path.starts(with: prefix) {
            let name: ArraySlice<UInt8> = record.path.dropFirst(prefix.count).prefix { $0 != "/" }
            let isFolder: Bool = name.endIndex < record.path.endIndex
            let child: Entry? = isFolder ? nil : record.entry
            // A file with a conflict has a record for each side.
            if child?.isConflicted != true || found.last?.entry?.path != child?.path {
                found.append((String(decoding: name, as: UTF8.self), child))
            }
            // `0` is the byte after `/`, so this passes over all that the subfolder holds.
            rest = isFolder ? records(from: prefix + name + "0".utf8) : rest.dropFirst()
        }
        return found
    }

    /// Every symbolic link.
    var links: [Entry] { records.filter { $0.mode == .link }.map(\.entry) }

    /// The records whose paths do not sort before `path`.
    private func records(from path: [UInt8]) -> ArraySlice<Record> {
        records[records.partitionPoint { !$0.path.lexicographicallyPrecedes(path) }...]
    }
}
