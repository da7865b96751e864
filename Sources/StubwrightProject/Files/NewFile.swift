import StubwrightDocument
import StubwrightYAML

/// A file that a command means to write.
package struct NewFile: Sendable {
    package let path: String
    package let bytes: [UInt8]
    /// A few words to show beside the path.
    package let remark: String
    /// What the command read at this path, and judged to be its own to replace. With nil, no other file may be there.
    package var replaced: Source?
    /// What to say of a file that is in the way.
    package var refusal: String = "this file has appeared since the command began"
    /// For a file that is not there yet. One that is replaced keeps its permissions.
    package var isExecutable: Bool = false
    /// Whether the file is to go instead, on the terms on which it would be replaced.
    package var isRemoval: Bool = false

    package init(_ path: String, _ bytes: [UInt8], replacing replaced: Source? = nil, remark: String = "") {
        self.path = path
        self.bytes = bytes
        self.replaced = replaced
        self.remark = remark
    }

    /// A contract, as JSON if the path ends in `.json`, and else as YAML.
    package init(_ path: String, contract: JSON) {
        let text: String = Path.fileExtension(of: path) == "json" ? contract.text(indent: 2) + "\n" : contract.yaml()
        self.init(path, Array(text.utf8))
    }

    /// Whether this can be part of a file's name, and of a Swift name, as it stands.
    package static func isPlainName(_ name: String) -> Bool {
        name.utf8.first?.isASCIILetter == true
            && name.utf8.allSatisfy { $0.isASCIIAlphanumeric || $0 == "-" || $0 == "_" }
    }
}

extension FileSystem {
    /// What a plain file holds now, for `NewFile.replaced`. Nil where there is none, or it cannot be read.
    package func existingFile(at path: String) -> Source? { kind(of: path) == .file ? try? read(path) : nil }
}

extension Source {
    /// Whether replacing it would lose nothing.
    package var isBlank: Bool { bytes.allSatisfy(\.isJSONSpace) }

    var copiedBytes: [UInt8] { withExtendedLifetime(self) { Array(bytes) } }

    func holds(_ other: [UInt8]) -> Bool {
        withExtendedLifetime(self) { other.withUnsafeBufferPointer { $0.equals(bytes) } }
    }
}

extension Finding {
    static func unwritable(_ path: String, _ message: String) -> Finding {
        Finding(.unwritable, message, at: Location(path: path), cause: message)
    }
}
