import StubwrightDocument

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

/// Files that are written together or not at all. Each is examined, then staged beside its place, then moved there.
///
/// A file is replaced only while it holds what the command read, and only if it is not read-only. It keeps its owner, its
/// permissions and its links.
package struct WriteSet {
    private struct Step {
        let file: NewFile
        /// Where a symbolic link leads.
        let target: String
        /// Nil for a file that is not there yet.
        let old: stat?
        var temporary: String?
        /// Set where a new file could not take the old one's place: it has other names, or an owner that is not ours to give.
        var isInPlace: Bool = false
    }

    /// Why the set cannot be written, as far as looking tells.
    package private(set) var obstacles: [Finding] = []
    /// The paths whose files do not have their bytes yet.
    package private(set) var changedPaths: Set<String> = []

    private let disk: Disk = Disk()
    private var steps: [Step] = []
    private var madeFolders: [String] = []

    /// Writes nothing.
    package init(_ files: [NewFile]) {
        var names = NameRegister(disk)
        var claims: [FileIdentity: NewFile] = [:]
        var newClaims: [String: NewFile] = [:]
        for file in files {
            do throws(Finding) {
                try names.admit(file.path)
                guard let step = try examine(file) else { continue }
                let rival: NewFile? =
                    if let old = step.old {
                        claims.updateValue(file, forKey: FileIdentity(old))
                    } else {
                        newClaims.updateValue(file, forKey: disk.canonical(file.path))
                    }
                if let rival, rival.bytes != file.bytes {
                    throw Finding.unwritable(
                        file.path, "cannot write it: it is the same file as \(rival.path), which is to hold other text")
                }
                changedPaths.insert(file.path)
                if rival == nil { steps.append(step) }
            } catch {
                obstacles.append(error)
            }
        }
    }

    /// Writes each file under a temporary name, so that a full disk is met before anything is replaced.
    package mutating func stage() throws(Finding) {
        if let obstacle = obstacles.first { throw obstacle }
        do throws(Finding) {
            for index in steps.indices where !steps[index].file.isRemoval { try stage(at: index) }
        } catch {
            cleanUp()
            throw error
        }
    }

    /// Puts the staged files in place. If one fails, those before it are put back.
    package mutating func commit() throws(Finding) {
        for index in steps.indices {
            do throws(Finding) {
                try place(steps[index])
            } catch {
                var failure: Finding = error
                removeTemporaries()
                for step in steps[..<index].reversed() where !undo(step) {
                    failure.notes.append(Note("this one could not be put back", at: Location(path: step.file.path)))
                }
                cleanUp()
                throw failure
            }
        }
        removeTemporaries()
    }

    /// Nil if the file has its bytes already.
    private func examine(_ file: NewFile) throws(Finding) -> Step? {
        func refusal(_ message: String) -> Finding { .unwritable(file.path, message) }
        let changed = "this file has changed since it was read, so it is left as it is; run the command again"
        var status = stat()
        guard stat(file.path, &status) == 0 else {
            guard errno == ENOENT else { throw Self.failure(file) }
            guard lstat(file.path, &status) != 0 else {
                throw refusal("cannot write it: it is a link to a file that does not exist")
            }
            guard file.replaced == nil else { throw refusal(changed) }
            return file.isRemoval ? nil : Step(file: file, target: file.path, old: nil)
        }
        guard status.st_mode & S_IFMT == S_IFREG else { throw refusal("cannot write it: it is not a plain file") }
        guard let present = try? disk.read(file.path) else {
            throw refusal("cannot write it: the file that is there cannot be read")
        }
        guard file.isRemoval || !present.holds(file.bytes) else { return nil }
        guard let replaced = file.replaced else { throw refusal(file.refusal) }
        guard present.holds(replaced.copiedBytes) else { throw refusal(changed) }
        // The mode is asked too, since root may write anything.
        guard status.st_mode & S_IWUSR != 0, access(file.path, W_OK) == 0 else {
            throw refusal("cannot write it: it is read-only")
        }
        return Step(file: file, target: Disk.realPath(file.path) ?? file.path, old: status)
    }

    private mutating func stage(at index: Int) throws(Finding) {
        let step: Step = steps[index]
        let folder: String = Path.folder(of: step.target)
        guard makeFolder(folder) else { throw Self.failure(step.file) }
        let temporary: String = Path.join(folder, ".stubwright-\(UInt64.random(in: 0 ... .max)).tmp")
        let mode: mode_t = step.old != nil ? 0o600 : step.file.isExecutable ? 0o777 : 0o666
        let descriptor: Int32 = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)
        guard descriptor >= 0 else { throw Self.failure(step.file) }
        steps[index].temporary = temporary
        if let old = step.old {
            steps[index].isInPlace =
                old.st_nlink > 1 || fchown(descriptor, old.st_uid, old.st_gid) != 0
                || fchmod(descriptor, old.st_mode & 0o7777) != 0
        }
        try Self.fill(descriptor, with: step.file.bytes, for: step.file)
    }

    private mutating func makeFolder(_ path: String) -> Bool {
        guard disk.kind(of: path) == nil else { return true }
        guard makeFolder(Path.folder(of: path)) else { return false }
        guard mkdir(path, 0o777) == 0 else { return errno == EEXIST }
        madeFolders.append(path)
        return true
    }

    private func place(_ step: Step) throws(Finding) {
        // Staging took time, so the file gets a last look.
        guard try examine(step.file) != nil else { return }
        if step.file.isRemoval, unlink(step.file.path) != 0 { throw Self.failure(step.file) }
        guard let temporary = step.temporary else { return }
        guard !step.isInPlace else { return try overwrite(step) }
        if step.old == nil {
            // `rename` would replace a file that appears at this very moment, so the name is claimed first.
            let claim: Int32 = open(step.target, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o600)
            guard claim >= 0 else { throw Self.failure(step.file) }
            close(claim)
        }
        guard rename(temporary, step.target) != 0 else { return }
        let failure: Finding = Self.failure(step.file)
        if step.old == nil { unlink(step.target) }
        throw failure
    }

    /// The file is not emptied first, so its old bytes still have their room if the new ones do not fit.
    private func overwrite(_ step: Step) throws(Finding) {
        func put(_ bytes: [UInt8]) throws(Finding) {
            let descriptor: Int32 = open(step.target, O_WRONLY | O_CLOEXEC)
            guard descriptor >= 0 else { throw Self.failure(step.file) }
            try Self.fill(descriptor, with: bytes, for: step.file)
        }
        do throws(Finding) {
            try put(step.file.bytes)
        } catch {
            if let replaced = step.file.replaced { try? put(replaced.copiedBytes) }
            throw error
        }
    }

    /// Makes the bytes the file's whole content, and closes it.
    private static func fill(_ descriptor: Int32, with bytes: [UInt8], for file: NewFile) throws(Finding) {
        let isWritten: Bool = Disk.send(bytes, to: descriptor) && ftruncate(descriptor, off_t(bytes.count)) == 0
        let fault: Finding? = isWritten ? nil : failure(file)
        guard close(descriptor) == 0, fault == nil else { throw fault ?? failure(file) }
    }

    /// Like any other write, it leaves a file that someone has changed meanwhile.
    private func undo(_ step: Step) -> Bool {
        guard let replaced = step.file.replaced else {
            return disk.existingFile(at: step.target)?.holds(step.file.bytes) == true && unlink(step.target) == 0
        }
        guard !step.file.isRemoval else {
            return disk.save([NewFile(step.file.path, replaced.copiedBytes)]).failures.isEmpty
        }
        let written = Source(path: step.target, bytes: step.file.bytes)
        return disk.save([NewFile(step.target, replaced.copiedBytes, replacing: written)]).failures.isEmpty
    }

    private func removeTemporaries() {
        for case let temporary? in steps.map(\.temporary) { unlink(temporary) }
    }

    private func cleanUp() {
        removeTemporaries()
        for folder in madeFolders.reversed() { rmdir(folder) }
    }

    /// What `errno` says.
    private static func failure(_ file: NewFile) -> Finding {
        .unwritable(file.path, Disk.failure("write", file.path).message)
    }
}
