import StubwrightDocument
import StubwrightHTTP

/// Moves findings from the text of a message into the HAR file that holds it, and takes the message's secrets along.
struct HARLocator {
    /// A value of the file, and the offset from which it gives the text of a source.
    private struct Anchor {
        let start: Int
        let node: Node
    }

    private var anchors: [String: (source: Source, list: [Anchor])] = [:]
    private var texts: [Node: EmbeddedText?] = [:]
    /// The blocks of each value whose secrets have been masked.
    private var masked: [Node: Set<Int>] = [:]
    private static let blockSize: Int = 8192

    /// The values that findings point into, whose secrets have been masked one by one.
    var shown: some Sequence<Node> { masked.keys }

    mutating func add(_ text: MessageText, from message: HARMessage) {
        let headers: [Anchor] = zip(text.headers, message.headerNodes).map { Anchor(start: $0.value.offset, node: $1) }
        anchors[text.head.path] = (text.head, [Anchor(start: text.subject.offset, node: message.subject)] + headers)
        if let body = text.body {
            anchors[body.path] = (body, message.bodyNodes.map { Anchor(start: $0.offset, node: $0.node) })
        }
    }

    mutating func moved(_ finding: Finding) -> Finding {
        var moved: Finding = finding
        moved.location = self.moved(finding.location)
        moved.notes = finding.notes.map { Note($0.message, at: self.moved($0.location)) }
        return moved
    }

    private mutating func moved(_ location: Location?) -> Location? {
        guard let location, let (source, list) = anchors[location.path],
            let anchor = list.last(where: { $0.start <= location.offset }) ?? list.first
        else { return location }
        // A source that was decoded from UTF-16, or lost its byte order mark, has offsets of its own.
        guard location.source === source, let text = text(of: anchor, in: source) else {
            return anchor.node.location
        }
        mask(around: location.offset, in: source, anchor, text)
        return anchor.node.document.source.location(at: text.fileOffset(of: location.offset - anchor.start))
    }

    /// Hides in the file what an excerpt of the source would hide here. Only the surroundings are searched, since a
    /// body may be large and little of it is ever shown.
    private mutating func mask(around offset: Int, in source: Source, _ anchor: Anchor, _ text: EmbeddedText) {
        let block: Int = offset / Self.blockSize
        guard masked[anchor.node, default: []].insert(block).inserted else { return }
        let window: Range<Int> = ((block - 1) * Self.blockSize..<(block + 2) * Self.blockSize)
            .clamped(to: anchor.start..<anchor.start + anchor.node.cursor.text.count)
        for secret in source.secretRanges(in: window) {
            let start: Int = secret.lowerBound - anchor.start
            let end: Int = secret.upperBound - anchor.start
            anchor.node.document.source.hide(text.fileOffset(of: start)..<text.fileOffset(of: end))
        }
    }

    /// Nil unless the value spells out the source's text, which base64 and a list of `params` do not.
    private mutating func text(of anchor: Anchor, in source: Source) -> EmbeddedText? {
        if let known = texts[anchor.node] { return known }
        let content: UnsafeBytes = anchor.node.cursor.text
        let range: Range<Int> = anchor.start..<anchor.start + content.count
        guard anchor.node.kind == .string, range.upperBound <= source.bytes.count,
            UnsafeBytes(rebasing: source.bytes[range]).equals(content)
        else {
            texts[anchor.node] = .some(nil)
            return nil
        }
        let text = EmbeddedText(anchor.node)
        // An excerpt of a neighbouring value can reach either end of this one.
        for end in [range.lowerBound, range.upperBound] { mask(around: end, in: source, anchor, text) }
        texts[anchor.node] = text
        return text
    }
}

extension HAREntry {
    /// Masks every value that came over the wire, but for those in `shown`. A HAR file repeats credentials in several
    /// places, and where it is written on one line, an excerpt shows whatever stands near a finding.
    func hideValues(except shown: Set<Node>) {
        let keys: [[UInt8]] = ["value", "text", "url", "redirectURL"].map { Array($0.utf8) }
        for index in node.index + 1..<node.index + node.cursor.span - 1 {
            let key: Node = node.document.node(at: index)
            guard key.kind == .string, keys.contains(where: { key.cursor.text.elementsEqual($0) }), key.isKey else {
                continue
            }
            let value: Node = node.document.node(at: index + 1)
            if !shown.contains(value) { value.hide() }
        }
    }
}
