import StubwrightDocument

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

extension Disk {
    /// Replaces the file whole or not at all, making its folders as needed. A file that already has these bytes is
    /// left alone, so that builds see no change. An existing file keeps its permissions, and a link is written through.
    /// Call it while no other thread runs: a signal that it holds back would be taken by that one.
    /// - Returns: whether anything was written.
    @discardableResult
    package func save(_ bytes: [UInt8], to path: String, permissions: Int = 0o666) throws(Finding) -> Bool {
        let target: String = Self.realPath(path) ?? path
        var status = stat()
        let exists: Bool = stat(target, &status) == 0
        if exists {
            guard status.st_mode & S_IFMT == S_IFREG else {
                throw Finding(.unreadable, "cannot write it: it is not a plain file", at: Location(path: path))
            }
            let old: Source? = Int(status.st_size) == bytes.count ? try? read(target) : nil
            if withExtendedLifetime(old, { old?.bytes.elementsEqual(bytes) == true }) { return false }
        }
        try makeFolder(Path.folder(of: target))

        // Ctrl-C waits until the temporary file is either in place or gone.
        var all = sigset_t()
        var previous = sigset_t()
        sigfillset(&all)
        pthread_sigmask(SIG_BLOCK, &all, &previous)
        defer { pthread_sigmask(SIG_SETMASK, &previous, nil) }
        let temporary: String = Path.join(Path.folder(of: target), ".stubwright-\(UInt64.random(in: 0 ... .max)).tmp")
        let descriptor: Int32 = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode_t(permissions))
        guard descriptor >= 0 else { throw Self.failure("write", path) }
        let isWritten: Bool =
            (!exists || fchmod(descriptor, status.st_mode & 0o7777) == 0) && Self.send(bytes, to: descriptor)
        var failure: Finding? = isWritten ? nil : Self.failure("write", path)
        if close(descriptor) != 0 || (isWritten && rename(temporary, target) != 0) {
            failure = failure ?? Self.failure("write", path)
        }
        guard let failure else { return true }
        unlink(temporary)
        throw failure
    }

    package func makeFolder(_ path: String) throws(Finding) {
        guard kind(of: path) == nil else { return }
        try makeFolder(Path.folder(of: path))
        guard mkdir(path, 0o777) == 0 || errno == EEXIST else { throw Self.failure("create", path) }
    }

    /// Writes all of the bytes. On failure, `errno` says why.
    package static func send(_ bytes: [UInt8], to descriptor: Int32) -> Bool {
        var sent = 0
        while sent < bytes.count {
            let count: Int = bytes[sent...].withUnsafeBytes { write(descriptor, $0.baseAddress, $0.count) }
            if count < 0, errno == EAGAIN {
                var waiting = pollfd(fd: descriptor, events: Int16(POLLOUT), revents: 0)
                poll(&waiting, 1, -1)
            } else if count < 0, errno != EINTR {
                return false
            }
            sent += max(count, 0)
        }
        return true
    }
}
