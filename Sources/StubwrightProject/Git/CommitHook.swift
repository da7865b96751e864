import StubwrightDocument

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

/// One line in git's pre-commit hook. The hook's other lines are never changed.
package struct CommitHook {
    package let path: String
    private let disk: Disk = Disk()
    /// The project's folder, from the top of the repository, which is where git runs a hook.
    private let folder: String
    private let options: String

    private static let shebang: [UInt8] = Array("#!/bin/sh".utf8)
    private static let shells: Set<String> = ["sh", "bash", "dash", "ksh", "zsh"]

    package init(configurationPath: String?) throws(Finding) {
        let repository = try Repository(around: disk)
        path = disk.canonical(try repository.hooksFolder(from: disk) + "/pre-commit")
        let root: String = try Configuration.load(path: configurationPath, in: disk).root
        folder = Path.relative(Path.join(disk.workingDirectory, root), to: repository.top)
        options = configurationPath.map { " --config " + ("./" + Path.name(of: $0)).shellQuoted } ?? ""
    }

    /// Each project of a repository has a line of its own.
    private var marker: String { " # stubwright hook: \(folder.printable)" }

    /// Adds the line at the top, where no `exit` or `exec` can pass it over. `program` is how the tool was started:
    /// graphical git clients often lack the terminal's PATH, so the hook falls back on this copy.
    /// - Returns: whether the hook changed.
    package func install(program: String) throws(Finding) -> Bool {
        let tool = "\"$(command -v stubwright || printf %s \(location(of: program).shellQuoted))\""
        let place: String = ("./" + folder).shellQuoted
        let run = "\(tool) lint --staged\(options)"
        let line: String =
            (folder == "." ? run : "[ ! -d \(place) ] || (cd \(place) && \(run))") + " || exit 1" + marker
        guard !line.utf8.contains(0x0A) else {
            throw Finding(.usage, "a hook cannot be installed for a path with a line break in it", at: nil)
        }
        var lines: [[UInt8]] = try otherLines() ?? [Self.shebang, []]
        lines.insert(Array(line.utf8), at: lines[0].starts(with: "#!".utf8) ? 1 : 0)
        return try disk.save(Array(lines.joined(separator: [0x0A])), to: path, permissions: 0o777)
    }

    /// - Returns: whether the hook changed.
    package func uninstall() throws(Finding) -> Bool {
        guard (try? disk.read(path))?.text.contains(substring: marker) == true, let lines = try otherLines() else {
            return false
        }
        guard lines == [Self.shebang, []] else {
            return try disk.save(Array(lines.joined(separator: [0x0A])), to: path)
        }
        guard unlink(path) == 0 else { throw Disk.failure("remove", path) }
        return true
    }

    /// The hook without this project's line. Nil if there is no hook.
    private func otherLines() throws(Finding) -> [[UInt8]]? {
        var status = stat()
        guard lstat(path, &status) == 0 else { return nil }
        guard status.st_mode & S_IFMT == S_IFREG else { throw refusal("it is a link, or not a plain file") }
        guard access(path, X_OK) == 0 else { throw refusal("it is not executable, so git does not run it") }
        let source: Source = try disk.read(path)
        let lines: [[UInt8]] = withExtendedLifetime(source) {
            source.bytes.split(separator: 0x0A, omittingEmptySubsequences: false).map(Array.init)
        }
        let words: [String] = String(decoding: lines[0].dropFirst(2), as: UTF8.self).split(atEach: " ")
        let isShell: Bool =
            !lines[0].starts(with: "#!".utf8) || words.contains { Self.shells.contains(Path.name(of: $0)) }
        guard isShell, !lines.joined().contains(0) else { throw refusal("it is not a shell script") }
        let others: [[UInt8]] = lines.filter { !$0.reversed().starts(with: marker.utf8.reversed()) }
        return others.isEmpty ? [[]] : others
    }

    private func refusal(_ reason: String) -> Finding {
        let place: String = folder == "." ? "" : " in \(folder)"
        return Finding(
            .usage, "this hook was left as it is: \(reason)", at: Location(path: path),
            notes: [Note("make it run `stubwright lint --staged\(options)`\(place), and fail when that fails")])
    }

    /// Links are not followed, since a package manager's link outlives the version that it leads to.
    private func location(of program: String) -> String {
        let folders: [String] =
            program.contains(substring: "/") ? ["."] : (Disk.environment("PATH") ?? "").split(atEach: ":")
        return folders.map { Path.join(Path.join(disk.workingDirectory, $0), program) }
            .first { disk.kind(of: $0) == .file } ?? program
    }
}

extension String {
    /// As one word of a shell script, whatever it holds.
    package var shellQuoted: String { "'" + split(atEach: "'").joined(separator: "'\\''") + "'" }
}
