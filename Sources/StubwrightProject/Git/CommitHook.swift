import StubwrightDocument

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

/// One line in git's pre-commit hook for each project of a repository. The hook's other lines are never changed.
package struct CommitHook {
    package let path: String
    private let disk: Disk = Disk()
    private let repository: Repository
    /// The project's folder, from the top of the repository, which is where git runs a hook.
    private let folder: String
    /// Nil unless `--config` gives it.
    private let configurationName: String?

    private static let shebang: [UInt8] = Array("#!/bin/sh".utf8)
    private static let shells: Set<String> = ["sh", "bash", "dash", "ksh", "zsh"]
    /// The project's folder follows, and ends the line.
    private static let marker: String = " # stubwright hook: "

    package init(configurationPath: String?) throws(Finding) {
        repository = try Repository(around: disk)
        path = disk.canonical(try repository.hooksFolder(from: disk) + "/pre-commit")
        let root: String = try Configuration.load(path: configurationPath, in: disk).root
        folder = Path.relative(disk.absolute(root), to: repository.top)
        configurationName = configurationPath.map(Path.name(of:))
    }

    private var options: String { configurationName.map { " --config " + ("./" + $0).shellQuoted } ?? "" }

    /// Adds the line at the top, where no `exit` or `exec` can pass it over. `program` is how the tool was started:
    /// graphical git clients often lack the terminal's PATH, so the hook falls back on this copy.
    /// - Returns: whether the hook changed.
    package func install(program: String) throws(Finding) -> Bool {
        let line: String = command(program: program) + " || exit 1" + Self.marker + folder.printable
        guard !line.utf8.contains(0x0A) else {
            throw Finding(.usage, "a hook cannot be installed for a path with a line break in it", at: nil)
        }
        let old: Source? = try script()
        guard try !isShared() else {
            throw refusal("all of your repositories run it, since core.hooksPath is set for all of them").noting(
                Note("or give this repository its own hooks: git config core.hooksPath .git/hooks"))
        }
        // The line of a project that has moved here gives way to the new one.
        var lines: [[UInt8]] = (old.map(Self.lines(of:)) ?? [Self.shebang, []]).filter {
            Self.folder(of: $0) != folder.printable && !isOrphan($0)
        }
        lines.insert(Array(line.utf8), at: lines.first?.starts(with: "#!".utf8) == true ? 1 : 0)
        var file = NewFile(path, Array(lines.joined(separator: [0x0A])), replacing: old)
        file.isExecutable = true
        return try disk.save(file)
    }

    /// Takes out the project's line, which may still name the folder that the project has moved from.
    /// - Returns: whether the hook changed.
    package func uninstall() throws(Finding) -> Bool {
        guard disk.existingFile(at: path)?.text.contains(substring: Self.marker) == true, let old = try script() else {
            return false
        }
        let all: [[UInt8]] = Self.lines(of: old)
        var lines: [[UInt8]] = all.filter { Self.folder(of: $0) != folder.printable }
        // In a shared hook, a folder that is not here may be another repository's.
        if try !isShared(), lines == all { lines.removeAll(where: isOrphan) }
        guard try disk.save(NewFile(path, Array(lines.joined(separator: [0x0A])), replacing: old)) else { return false }
        var status = stat()
        guard lines == [Self.shebang, []], stat(path, &status) == 0, status.st_nlink == 1, unlink(path) != 0 else {
            return true
        }
        throw .unwritable(path, Disk.failure("remove", path).message)
    }

    /// The project's folder may have moved, or a branch may lack it. The top of the repository then serves, since `lint`
    /// finds the project of each changed file. It cannot find a configuration with a name of its own, so the commit stops
    /// if there is one elsewhere.
    private func command(program: String) -> String {
        let lint = "\"$(command -v stubwright || printf %s \(location(of: program).shellQuoted))\" lint --staged"
        guard folder != "." else { return lint + options }
        let place: String = ("./" + folder).shellQuoted
        let notice = "stubwright: \(folder.printable) is gone; if it has moved, run `stubwright hook install` there"
        var otherwise: String = lint
        if let name = configurationName, !Configuration.fileNames.contains(name) {
            otherwise = "[ -z \"$(git ls-files -- \((":(glob)**/" + name).shellQuoted))\" ]"
        }
        return "if [ -d \(place) ]; then (cd \(place) && \(lint)\(options)); "
            + "else echo \(notice.shellQuoted) >&2; \(otherwise); fi"
    }

    /// Whether a setting for all of the user's repositories leads them to this one hook.
    private func isShared() throws(Finding) -> Bool {
        let setting: [String] = ["config", "--show-scope", "--type=path", "--get", "core.hooksPath"]
        let answer = String(decoding: try repository.start(setting).finish().output, as: UTF8.self)
        guard case (let scope, let value?) = answer.split(atFirst: "\t") else { return false }
        return !["local", "worktree", "command"].contains(scope) && (Path.isAbsolute(value) || value.hasPrefix(".."))
    }

    /// Nil if there is no hook.
    private func script() throws(Finding) -> Source? {
        var status = stat()
        guard lstat(path, &status) == 0 else { return nil }
        guard status.st_mode & S_IFMT == S_IFREG else { throw refusal("it is a link, or not a plain file") }
        guard access(path, X_OK) == 0 else { throw refusal("it is not executable, so git does not run it") }
        let source: Source = try disk.read(path)
        let lines: [[UInt8]] = Self.lines(of: source)
        let words: [String] = String(decoding: lines[0].dropFirst(2), as: UTF8.self).split(atEach: " ")
        let isShell: Bool =
            !lines[0].starts(with: "#!".utf8) || words.contains { Self.shells.contains(Path.name(of: $0)) }
        guard isShell, !lines.joined().contains(0) else { throw refusal("it is not a shell script") }
        return source
    }

    private static func lines(of source: Source) -> [[UInt8]] {
        source.copiedBytes.split(separator: 0x0A, omittingEmptySubsequences: false).map(Array.init)
    }

    /// The folder that a line is for. Nil for a line that the tool did not write.
    private static func folder(of line: [UInt8]) -> String? {
        line.firstOffset(of: Array(marker.utf8)).map {
            String(decoding: line.dropFirst($0 + marker.utf8.count), as: UTF8.self)
        }
    }

    /// Whether the line is for a folder that is gone, and does what this project's line does.
    private func isOrphan(_ line: [UInt8]) -> Bool {
        guard let folder = Self.folder(of: line) else { return false }
        return disk.kind(of: Path.join(repository.top, folder)) == nil
            && line.firstOffset(of: Array("lint --staged\(options))".utf8)) != nil
    }

    private func refusal(_ reason: String) -> Finding {
        let place: String = folder == "." ? "" : " in \(folder)"
        return Finding.unwritable(path, "this hook was left as it is: \(reason)").noting(
            Note("make it run `stubwright lint --staged\(options)`\(place), and fail when that fails"))
    }

    /// Links are not followed, since a package manager's link outlives the version that it leads to.
    private func location(of program: String) -> String {
        let folders: [String] =
            program.contains(substring: "/") ? ["."] : (Disk.environment("PATH") ?? "").split(atEach: ":")
        return folders.map { Path.join(disk.absolute($0), program) }
            .first { disk.kind(of: $0) == .file } ?? program
    }
}
