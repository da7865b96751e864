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
    /// For a symbolic link to a folder, where it really leads.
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
        Path.relative(Path.join(Path.join(workingDirectory, folder), path), to: workingDirectory)
    }

    /// A file as UTF-8, whichever encoding its byte order mark gives.
    package func text(at path: String) throws(Finding) -> Source { try read(path).decoded() }

    package func document(at path: String) throws(Finding) -> Document {
        try Document.parse(jsonOrYAML: try text(at: path))
    }

    /// Every file under `folder`, in order, without dotfiles. A folder that cannot be listed goes to `failures`.
    package func files(under folder: String, depth: Int = .max, failures: inout [Finding]) -> [(
        path: String, kind: FileKind
    )] {
        var found: [(path: String, kind: FileKind)] = []
        collect(folder, depth: depth, links: [], into: &found, failures: &failures)
        return found
    }

    /// A link that leads back to a folder on the way here is passed over: its files are found by their own path.
    private func collect(
        _ folder: String, depth: Int, links: [String], into found: inout [(path: String, kind: FileKind)],
        failures: inout [Finding]
    ) {
        let listing: [FolderEntry]
        do {
            listing = try entries(in: folder)
        } catch {
            return failures.append(error)
        }
        let prefix: String = folder == "." ? "" : folder == "/" ? folder : folder + "/"
        for entry in listing.sorted(by: { $0.name < $1.name }) where entry.name.utf8.first != UInt8(ascii: ".") {
            let path: String = prefix + entry.name
            guard entry.kind == .folder else {
                found.append((path, entry.kind))
                continue
            }
            let loops: Bool =
                entry.linkTarget.map { target in
                    (links + [Path.join(workingDirectory, folder)]).contains { Path.isInside($0, target) }
                } ?? false
            guard depth > 1, !loops else { continue }
            collect(
                path, depth: depth - 1, links: links + [entry.linkTarget].compactMap { $0 }, into: &found,
                failures: &failures)
        }
    }
}
