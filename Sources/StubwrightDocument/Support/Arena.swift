/// Memory that is handed out piece by piece, never moves, and is freed all at once. For trivial types only.
package final class Arena {
    private var chunks: [UnsafeMutableRawPointer] = []
    @exclusivity(unchecked) private var next: UnsafeMutableRawPointer?
    @exclusivity(unchecked) private var room: Int = 0
    private var chunkSize: Int = 2048

    package init() {}

    deinit {
        for chunk in chunks { chunk.deallocate() }
    }

    /// Uninitialised memory, aligned to eight bytes.
    package func allocate(bytes: Int) -> UnsafeMutableRawPointer {
        let size: Int = (bytes + 7) & ~7
        if let start = next, size <= room {
            next = start + size
            room -= size
            return start
        }
        chunkSize = min(chunkSize * 2, 1 << 20)
        let capacity: Int = max(size, chunkSize)
        let chunk: UnsafeMutableRawPointer = .allocate(byteCount: capacity, alignment: 8)
        chunks.append(chunk)
        next = chunk + size
        room = capacity - size
        return chunk
    }

    package func copy(_ text: UnsafeBytes) -> UnsafeBytes {
        let start: UnsafeMutableRawPointer = allocate(bytes: text.count)
        if let base = text.baseAddress { start.copyMemory(from: base, byteCount: text.count) }
        return UnsafeBytes(start: start.assumingMemoryBound(to: UInt8.self), count: text.count)
    }
}
