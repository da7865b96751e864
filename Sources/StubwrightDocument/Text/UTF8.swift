extension Sequence where Element == UInt8 {
    @inlinable
    package var isUTF8: Bool {
        !transcode(makeIterator(), from: UTF8.self, to: UTF8.self, stoppingOnError: true) { _ in }
    }
}
