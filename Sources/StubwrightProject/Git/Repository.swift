import StubwrightDocument

/// The git work tree that the working directory lies in.
struct Repository: Sendable {
    /// Absolute.
    let top: String
    /// What makes git start from `top`.
    private let leadingArguments: [String]

    /// Looks for `.git` before asking git. That saves a process, and in a linked work tree git would be wrong: a hook
    /// there has `GIT_DIR` set, which makes git take whichever folder the hook has changed to for the top.
    init(around disk: Disk) throws(Finding) {
        let marked: String? = Path.ancestry(of: disk.workingDirectory).first { disk.kind(of: $0 + "/.git") != nil }
        if let marked, Disk.environment("GIT_WORK_TREE") == nil {
            top = marked
            leadingArguments = ["-C", marked]
        } else {
            let answer: [UInt8] = try Self.output(of: try Subprocess("git", ["rev-parse", "--show-toplevel"]).start())
            top = String(decoding: answer.dropLast(), as: UTF8.self)
            leadingArguments = []
        }
    }

    /// A submodule that is checked out.
    init(top: String) {
        self.top = top
        leadingArguments = ["--git-dir", top + "/.git", "--work-tree", top, "-C", top]
    }

    /// The pathspec for the whole work tree.
    var everything: [String] { leadingArguments.isEmpty ? ["--", ":/"] : [] }

    func start(_ arguments: [String]) throws(Finding) -> RunningProcess {
        try Subprocess("git", leadingArguments + arguments).start()
    }

    /// Absolute. `core.hooksPath` and linked work trees are git's to work out.
    func hooksFolder(from disk: Disk) throws(Finding) -> String {
        let answer: [UInt8] = try Self.output(of: try start(["rev-parse", "--git-path", "hooks"]))
        return Path.join(
            leadingArguments.isEmpty ? disk.workingDirectory : top, String(decoding: answer.dropLast(), as: UTF8.self))
    }

    static func output(of process: RunningProcess) throws(Finding) -> [UInt8] {
        let outcome: Subprocess.Outcome = process.finish()
        guard outcome.succeeded else {
            throw Finding(.unreadable, "git says: \(outcome.errorText.split(atFirst: "\n").before)", at: nil)
        }
        return outcome.output
    }
}
