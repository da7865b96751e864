import StubwrightDocument

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

extension Disk {
    /// What `save` did.
    package struct Saving: Sendable {
        /// The paths whose files changed. One that had its bytes already is left alone, so that builds see no change.
        package var written: Set<String> = []
        /// Why a file was not written.
        package var failures: [Finding] = []
    }

    /// The one way to write: all of the files or none, on the terms of `WriteSet`.
    /// Call it while no other thread runs: a signal that it holds back would be taken by that one.
    package func save(_ files: [NewFile]) -> Saving {
        var set = WriteSet(files)
        guard set.obstacles.isEmpty else { return Saving(failures: set.obstacles) }

        // Ctrl-C waits until each temporary file is either in place or gone.
        var all = sigset_t()
        var previous = sigset_t()
        sigfillset(&all)
        pthread_sigmask(SIG_BLOCK, &all, &previous)
        defer { pthread_sigmask(SIG_SETMASK, &previous, nil) }
        do {
            try set.stage()
            try set.commit()
            return Saving(written: set.changedPaths)
        } catch {
            return Saving(failures: [error])
        }
    }

    /// - Returns: whether the file changed.
    @discardableResult
    package func save(_ file: NewFile) throws(Finding) -> Bool {
        let saving: Saving = save([file])
        if let failure = saving.failures.first { throw failure }
        return !saving.written.isEmpty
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
