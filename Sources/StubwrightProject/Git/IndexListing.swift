import StubwrightContract
import StubwrightDocument

/// The output of `git ls-files --stage -z`: records of the form `MODE OBJECT STAGE<tab>PATH<nul>`, in byte order of
/// their paths. It is searched as it stands, since a commit seldom needs more than a few of its records.
struct IndexListing: Sendable {
    struct Entry {
        enum Mode { case file, link, submodule }

        let path: String
        let mode: Mode
        let object: String
        let isConflicted: Bool
    }

    private let bytes: [UInt8]
    /// From the start of a record to its path, which depends on the repository's hash function.
    private let lead: Int

    init(_ bytes: [UInt8]) {
        let lead: Int = (bytes.firstIndex(of: 0x09) ?? 0) + 1
        self.lead = lead
        guard bytes.reduce(0, |) >= 0x80, !bytes.isUTF8 else {
            self.bytes = bytes
            return
        }
        // Paths are looked up as strings, so a name that is not UTF-8 must be listed as a string spells it.
        self.bytes = Array(String(decoding: bytes, as: UTF8.self).utf8).split(separator: 0)
            .sorted { $0.dropFirst(lead).lexicographicallyPrecedes($1.dropFirst(lead)) }.flatMap { $0 + [0] }
    }

    subscript(path: String) -> Entry? {
        let key: [UInt8] = Array(path.utf8)
        let start: Int = firstRecord(from: key)
        return start < bytes.count && self.path(at: start).elementsEqual(key) ? entry(at: start) : nil
    }

    /// The top is the empty path.
    func hasFolder(_ folder: String) -> Bool {
        let prefix: [UInt8] = Array((folder + "/").utf8)
        let start: Int = firstRecord(from: prefix)
        return folder.isEmpty || (start < bytes.count && path(at: start).starts(with: prefix))
    }

    /// What lies directly in a folder. A subfolder has no entry.
    func children(of folder: String) -> [(name: String, entry: Entry?)] {
        let prefix: [UInt8] = folder.isEmpty ? [] : Array((folder + "/").utf8)
        var found: [(name: String, entry: Entry?)] = []
        var start: Int = firstRecord(from: prefix)
        while start < bytes.count, case let path = path(at: start), path.starts(with: prefix) {
            let name: ArraySlice<UInt8> = path.dropFirst(prefix.count).prefix { $0 != "/" }
            let isFolder: Bool = name.endIndex < path.endIndex
            let child: Entry? = isFolder ? nil : entry(at: start)
            if child?.isConflicted != true || found.last?.entry?.path != child?.path {
                found.append((String(decoding: name, as: UTF8.self), child))
            }
            // `0` is the byte after `/`, so this passes over all that the subfolder holds.
            start = isFolder ? firstRecord(from: prefix + name + "0".utf8) : path.endIndex + 1
        }
        return found
    }

    var links: [Entry] {
        var found: [Entry] = []
        var start = 0
        while start < bytes.count {
            if bytes[start + 1] == "2" { found.append(entry(at: start)) }
            start = end(ofRecordAt: start) + 1
        }
        return found
    }

    private func end(ofRecordAt start: Int) -> Int {
        var end: Int = start + lead
        while end < bytes.count, bytes[end] != 0 { end += 1 }
        return end
    }

    private func path(at start: Int) -> ArraySlice<UInt8> { bytes[start + lead..<end(ofRecordAt: start)] }

    /// The modes are 100644, 100755, 120000 and 160000.
    private func entry(at start: Int) -> Entry {
        Entry(
            path: String(decoding: path(at: start), as: UTF8.self),
            mode: bytes[start + 1] == "2" ? .link : bytes[start + 1] == "6" ? .submodule : .file,
            object: String(decoding: bytes[start + 7..<start + lead - 3], as: UTF8.self),
            isConflicted: bytes[start + lead - 2] != "0")
    }

    /// Where the first record starts whose path does not sort before `key`.
    private func firstRecord(from key: [UInt8]) -> Int {
        bytes.indices.partitionPoint { offset in
            let start: Int = bytes[..<offset].lastIndex(of: 0).map { $0 + 1 } ?? 0
            return !path(at: start).lexicographicallyPrecedes(key)
        }
    }
}
