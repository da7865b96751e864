/// The bytes of one file or message body, with the name that findings give it.
package final class Source: @unchecked Sendable {
    /// Zero bytes follow the content, so that a scanner can load whole words and needs no bounds check.
    private static let padding: Int = 16

    package let path: String
    /// Valid for as long as this object lives.
    package let bytes: UnsafeBytes
    private let lines: Locked<LineIndex?> = Locked(nil)

    /// Lets `fill` write up to `capacity` bytes in place and return how many it wrote, which saves a copy.
    package init<Failure: Error>(
        path: String, capacity: Int, fill: (UnsafeMutableBufferPointer<UInt8>) throws(Failure) -> Int
    ) throws(Failure) {
        let start: UnsafeMutablePointer<UInt8> = .allocate(capacity: capacity + Self.padding)
        UnsafeMutableRawPointer(start).preferHugePages(bytes: capacity)
        let count: Int
        do {
            count = try fill(UnsafeMutableBufferPointer(start: start, count: capacity))
        } catch {
            start.deallocate()
            throw error
        }
        (start + count).initialize(repeating: 0, count: Self.padding)
        self.path = path
        bytes = UnsafeBytes(start: start, count: count)
    }

    package convenience init(path: String, bytes: some Collection<UInt8>) {
        self.init(path: path, capacity: bytes.count) { $0.initialize(fromContentsOf: bytes) }
    }

    package convenience init(path: String, text: String) {
        self.init(path: path, bytes: text.utf8)
    }

    deinit { bytes.deallocate() }

    package var text: String { bytes.string }

    package func location(at offset: Int) -> Location {
        Location(path: path, source: self, offset: max(0, min(offset, bytes.count)))
    }

    func position(at offset: Int) -> Position {
        lines.cached { LineIndex(bytes) }.position(at: offset, in: bytes)
    }
}
