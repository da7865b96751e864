import StubwrightDocument
import StubwrightResponder

/// How a body arrives. Unless one of these says otherwise, an event stream or JSON Lines comes one item a chunk, and
/// any other body in one piece. A caller that reads the body whole gets it whole.
extension Stub {
    /// Delivers the body in pieces of `size` bytes. The last may be shorter.
    public func chunked(size: Int) -> Stub {
        guard size > 0 else { return failing("a chunk must have at least 1 byte, not \(size)") }
        return changed { $0.response.delivery.chunking = .size(size) }
    }

    /// A few stubs with the same `body`, each divided where parsers go wrong: inside characters, inside lines, inside
    /// a CRLF and before a blank line, and with several items in one chunk. Made for `@Test(arguments:)`.
    ///
    /// A way that the body gives no chance for is left out, so give it a character outside ASCII. There is always one.
    public var splits: [Stub] {
        response.awkwardChunkings.map { chunking in changed { $0.response.delivery.chunking = chunking } }
    }

    /// Delivers the head and the first `count` bytes of the body, or all if it has fewer, and then fails with
    /// `URLError.networkConnectionLost`.
    public func cut(after count: Int) -> Stub {
        guard count >= 0 else { return failing("a body cannot be cut after \(count) bytes") }
        return changed { $0.response.delivery.cut = count }
    }
}

extension Delivery {
    /// What tells a stub from others with the same body.
    var phrases: [String] {
        let division: String? =
            switch chunking {
            case .byItem: nil
            case .size(let size): "in chunks of \(size.counted("byte"))"
            case .insideCharacters: "split inside characters"
            case .insideLines: "split inside lines"
            case .aroundLineEnds: "split around line ends"
            case .acrossItems: "split across items"
            case .whole: "in one chunk"
            }
        return [division, cut.map { "cut after \($0.counted("byte"))" }].compactMap { $0 }
    }
}
