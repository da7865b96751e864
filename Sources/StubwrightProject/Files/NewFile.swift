import StubwrightDocument

/// A file that a command means to write.
package struct NewFile: Sendable {
    package let path: String
    package let bytes: [UInt8]
    /// A few words to show beside the path.
    package let remark: String

    package init(_ path: String, _ bytes: [UInt8], remark: String = "") {
        self.path = path
        self.bytes = bytes
        self.remark = remark
    }

    /// Whether this can be part of a file's name, and of a Swift name, as it stands.
    package static func isPlainName(_ name: String) -> Bool {
        name.utf8.first?.isASCIILetter == true
            && name.utf8.allSatisfy { $0.isASCIIAlphanumeric || $0 == "-" || $0 == "_" }
    }
}

extension Disk {
    /// An error for each file that would replace something else. Asked first, so that a refusal changes nothing.
    package func clashes(with files: [NewFile], hint: String = "--force replaces it") -> [Finding] {
        files.compactMap { file in
            guard let kind = kind(of: file.path) else { return nil }
            let old: Source? = kind == .file ? try? read(file.path) : nil
            guard withExtendedLifetime(old, { old?.bytes.elementsEqual(file.bytes) != true }) else { return nil }
            return Finding(
                .usage, "this file exists, so nothing was written; \(hint)", at: Location(path: file.path),
                cause: "exists")
        }
    }
}
