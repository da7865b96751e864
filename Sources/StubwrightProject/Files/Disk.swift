import StubwrightDocument

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

/// The real file system, through POSIX: loading Foundation would cost more than a small check does.
package struct Disk: FileSystem {
    package let workingDirectory: String

    package init() {
        workingDirectory = Self.realPath(".") ?? "/"
    }

    /// Absolute, with every symbolic link followed.
    package static func realPath(_ path: String) -> String? {
        guard let resolved = realpath(path, nil) else { return nil }
        defer { free(resolved) }
        return String(cString: resolved)
    }

    package static func environment(_ name: String) -> String? { getenv(name).map { String(cString: $0) } }

    package func kind(of path: String) -> FileKind? {
        var status = stat()
        guard lstat(path, &status) == 0 else { return nil }
        guard status.st_mode & S_IFMT != S_IFLNK || stat(path, &status) == 0 else { return .other }
        return status.st_mode & S_IFMT == S_IFREG ? .file : status.st_mode & S_IFMT == S_IFDIR ? .folder : .other
    }

    package func read(_ path: String) throws(Finding) -> Source {
        let descriptor: Int32 = open(path, O_RDONLY | O_CLOEXEC)
        guard descriptor >= 0 else { throw Self.failure("read", path) }
        defer { close(descriptor) }
        return try Self.read(descriptor: descriptor, as: path)
    }

    /// Reads to the end, from a file or a pipe.
    package static func read(descriptor: Int32, as path: String) throws(Finding) -> Source {
        try readBytes(descriptor: descriptor, as: path).requiringContent()
    }

    private static func readBytes(descriptor: Int32, as path: String) throws(Finding) -> Source {
        var status = stat()
        guard fstat(descriptor, &status) == 0 else { throw failure("read", path) }
        guard status.st_size < Limits.fileSize else { throw .tooLarge(path: path) }
        if status.st_mode & S_IFMT == S_IFREG, status.st_size > 0 {
            guard status.st_size < 1 << 26 || hasMemory(for: Int(status.st_size)) else {
                throw .outOfMemory(path: path)
            }
            return try Source(path: path, capacity: Int(status.st_size)) { (buffer) throws(Finding) -> Int in
                fillOnEveryCore(buffer, from: descriptor) ? buffer.count : try fill(buffer, from: descriptor, path)
            }
        }
        var chunks: [Source] = []
        let chunkSize: Int = 1 << 20
        repeat {
            guard chunks.count * chunkSize < Limits.fileSize else { throw .tooLarge(path: path) }
            guard chunks.count < 64 || hasMemory(for: (chunks.count + 2) * chunkSize) else {
                throw .outOfMemory(path: path)
            }
            chunks.append(
                try Source(path: path, capacity: chunkSize) { (buffer) throws(Finding) -> Int in
                    try fill(buffer, from: descriptor, path)
                })
        } while chunks.last?.bytes.count == chunkSize
        return Source(path: path, capacity: chunks.reduce(0) { $0 + $1.bytes.count }) { buffer in
            chunks.reduce(0) { buffer[$0...].initialize(fromContentsOf: $1.bytes) }
        }
    }

    /// Swift's own allocation ends the process when it fails.
    private static func hasMemory(for size: Int) -> Bool {
        let block: UnsafeMutableRawPointer? = mmap(nil, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0)
        guard block != MAP_FAILED else { return false }
        munmap(block, size)
        return true
    }

    /// Copying a large file takes a quarter of its check. Mapping it would be quicker still, but would end the process if
    /// the file shrank meanwhile.
    /// - Returns: false if the file is small or any part fell short, which leaves the descriptor where it was.
    private static func fillOnEveryCore(_ buffer: UnsafeMutableBufferPointer<UInt8>, from descriptor: Int32) -> Bool {
        let size: Int = buffer.count
        let part: Int = 4 << 20
        guard size > 2 * part, lseek(descriptor, 0, SEEK_CUR) == 0 else { return false }
        nonisolated(unsafe) let target: UnsafeMutableBufferPointer<UInt8> = buffer
        return Array(stride(from: 0, to: size, by: part)).parallelMap { offset in
            let length: Int = min(part, size - offset)
            return target.baseAddress.map { pread(descriptor, $0 + offset, length, off_t(offset)) } == length
        }.allSatisfy { $0 }
    }

    private static func fill(
        _ buffer: UnsafeMutableBufferPointer<UInt8>, from descriptor: Int32, _ path: String
    ) throws(Finding) -> Int {
        var filled = 0
        while filled < buffer.count, let start = buffer.baseAddress {
            let count: Int = systemRead(descriptor, start + filled, buffer.count - filled)
            if count == 0 { break }
            guard count > 0 || errno == EINTR else { throw failure("read", path) }
            filled += max(count, 0)
        }
        return filled
    }

    package func entries(in folder: String) throws(Finding) -> [FolderEntry] {
        guard let directory = opendir(folder) else { throw Self.failure("list", folder) }
        defer { closedir(directory) }
        var entries: [FolderEntry] = []
        while let entry = readdir(directory) {
            let name: String = withUnsafePointer(to: &entry.pointee.d_name) {
                String(cString: UnsafeRawPointer($0).assumingMemoryBound(to: CChar.self))
            }
            guard name != ".", name != ".." else { continue }
            switch Int(entry.pointee.d_type) {
            case Int(DT_REG): entries.append(FolderEntry(name: name, kind: .file))
            case Int(DT_DIR): entries.append(FolderEntry(name: name, kind: .folder))
            default:
                let path: String = folder + "/" + name
                entries.append(FolderEntry(name: name, kind: kind(of: path) ?? .other, linkTarget: Self.realPath(path)))
            }
        }
        return entries
    }

    /// What `errno` says, as a finding about `path`.
    static func failure(_ verb: String, _ path: String) -> Finding {
        let reason = String(cString: strerror(errno))
        return Finding(
            .unreadable, "cannot \(verb) it: \(reason.prefix(1).lowercased())\(reason.dropFirst())",
            at: Location(path: path))
    }
}

/// Inside `Disk`, `read` names its method.
private func systemRead(_ descriptor: Int32, _ buffer: UnsafeMutableRawPointer, _ count: Int) -> Int {
    read(descriptor, buffer, count)
}
