import StubwrightDocument
import StubwrightYAML

package enum FileKind: Sendable {
    case file, folder
    /// A device, a pipe, or a link that leads nowhere.
    case other
}

package struct FolderEntry: Sendable {
    package let name: String
    package let kind: FileKind
    /// For a symbolic link, where it really leads.
    package var linkTarget: String?
}

/// Where a project is read from. Paths are absolute, or relative to `workingDirectory`.
package protocol FileSystem: Sendable {
    /// Absolute, with no symbolic link in it.
    var workingDirectory: String { get }
    func read(_ path: String) throws(Finding) -> Source
    /// In any order.
    func entries(in folder: String) throws(Finding) -> [FolderEntry]
    /// Nil if there is nothing at that path.
    func kind(of path: String) -> FileKind?
}

extension FileSystem {
    /// The one spelling of a path that findings show and that comparisons use: relative to the working directory.
    package func canonical(_ path: String, in folder: String = ".") -> String {
        if folder == ".", !Path.isAbsolute(path), Path.isNormal(path) { return path }
        return Path.relative(Path.join(absolute(folder), path), to: workingDirectory)
    }

    func absolute(_ path: String) -> String { Path.join(workingDirectory, path) }

    /// A file as UTF-8, whichever encoding its byte order mark gives.
    package func text(at path: String) throws(Finding) -> Source { try read(path).decoded() }

    package func document(at path: String) throws(Finding) -> Document {
        try Document.parse(jsonOrYAML: try text(at: path))
    }

    /// Every file under `folder`, in order, without dotfiles and litter. Throws if a folder cannot be listed.
    package func files(under folder: String) throws(Finding) -> [(path: String, kind: FileKind)] {
        let contents = FolderContents(of: folder, in: self)
        if let failure = contents.failures.first { throw failure }
        return contents.files
    }

    /// Throws for a pipe or a device, which could keep a reader waiting. Only a path on the command line may be one.
    func requireNoWait(for path: String) throws(Finding) {
        guard kind(of: path) != .other else { throw .notAFile(path) }
    }
}
