/// How a recorded message may differ from the one that travelled. The default is a faithful record.
package struct Recording: Equatable, Sendable {
    package enum DroppedHeaders: Sendable {
        case none
        /// `Authorization`, `Cookie` and `Set-Cookie`.
        case credentials
        /// As where a cache answered, and nothing was sent.
        case any
    }

    package static let credentialHeaders: Set<String> = ["authorization", "cookie", "set-cookie"]

    package var droppedHeaders: DroppedHeaders = .none
    /// What became of a body that was not kept as it was, as in "was cut short".
    package var bodyFate: String?
    /// Whether the body has U+FFFD in the place of bytes that were no UTF-8.
    package var isLossy: Bool = false

    package init() {}

    package func mayHaveDropped(header name: String) -> Bool {
        droppedHeaders == .any || (droppedHeaders == .credentials && Self.credentialHeaders.contains(name.lowercased()))
    }
}

extension Sequence where Element == UInt8 {
    /// Whether the text has U+FFFD, which a decoder writes for bytes that it cannot read.
    @inlinable package var hasReplacementCharacter: Bool {
        var last: UInt32 = 0
        return contains { byte in
            last = (last << 8 | UInt32(byte)) & 0xFF_FFFF
            return last == 0xEF_BFBD
        }
    }
}
