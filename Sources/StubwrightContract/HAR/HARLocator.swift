import StubwrightDocument
import StubwrightHTTP

/// Maps places in the text of an entry's messages to the HAR file that holds them.
struct HARLocator: Sendable {
    /// A value of the file, and the offset from which it gives the text of a message.
    private struct Anchor: Sendable {
        let start: Int
        let node: Node
    }

    private var anchors: [String: (source: Source, list: [Anchor])] = [:]
    /// The values that findings point into. Nil for one that does not spell out the message's text.
    private var shown: [Node: UnescapedText?] = [:]

    mutating func add(_ text: MessageText, from message: HARMessage) {
        let headers: [Anchor] = zip(text.headers, message.headerNodes).map { Anchor(start: $0.value.offset, node: $1) }
        anchors[text.head.path] = (text.head, [Anchor(start: text.subject.offset, node: message.subject)] + headers)
        if let body = text.body {
            anchors[body.path] = (body, message.bodyNodes.map { Anchor(start: $0.offset, node: $0.node) })
        }
    }

    mutating func moved(_ finding: Finding) -> Finding { finding.moving { moved($0) } }

    private mutating func moved(_ location: Location) -> Location {
        guard let (source, list) = anchors[location.path], !list.isEmpty else { return location }
        let anchor: Anchor = list[max(1, list.partitionPoint { $0.start > location.offset }) - 1]
        // A body that was decoded from UTF-16, or lost its byte order mark, has offsets of its own.
        guard location.source === source, let text = text(of: anchor, in: source) else { return anchor.node.location }
        let start: Int = anchor.node.location.offset + 1
        return anchor.node.document.source.location(at: start + text.writtenOffset(of: location.offset - anchor.start))
    }

    /// Nil unless the value spells out the source's text, which base64 and a list of `params` do not.
    private mutating func text(of anchor: Anchor, in source: Source) -> UnescapedText? {
        if let known = shown[anchor.node] { return known }
        let range: Range<Int> = anchor.start..<anchor.start + anchor.node.cursor.text.count
        let isSpelled: Bool =
            anchor.node.kind == .string && range.upperBound <= source.bytes.count
            && UnsafeBytes(rebasing: source.bytes[range]).equals(anchor.node.cursor.text)
        let written = UnsafeBytes(rebasing: anchor.node.document.source.bytes[anchor.node.written.content])
        let text: UnescapedText? = isSpelled ? UnescapedText(written, .json) : nil
        shown[anchor.node] = .some(text)
        return text
    }

    /// What an excerpt of the file hides in an entry, given the secrets of its messages.
    ///
    /// A HAR file repeats credentials in several places, and where it is written on one line, an excerpt shows whatever
    /// stands near a finding. So every value that came over the wire is hidden whole, but for those with a finding.
    func hiddenRanges(in entry: Node, given parts: [HiddenParts]) -> [Range<Int>] {
        var hidden: [Range<Int>] = []
        var cleared: Set<Node> = []
        for (source, list) in anchors.values {
            let own: [HiddenParts] = parts.filter { $0.source === source }
            guard !own.isEmpty, own.allSatisfy(\.isQuotable) else { continue }
            let secrets = OffsetSet(own.flatMap(\.ranges))
            for anchor in list {
                guard case let text?? = shown[anchor.node] else { continue }
                cleared.insert(anchor.node)
                hidden += secrets.ranges(overlapping: anchor.start..<anchor.start + text.bytes.count).map {
                    text.writtenRange(of: $0.shifted(by: -anchor.start)).shifted(by: anchor.node.location.offset + 1)
                }
            }
        }
        let keys: [[UInt8]] = ["value", "text", "url", "redirectURL"].map { Array($0.utf8) }
        let known: Set<String> = ["request", "response", "startedDateTime", "time", "timings", "cache"]
        let extras: [Node] = entry.members.filter { !known.contains($0.name) }.map(\.value)
        var wireValues: [Node] = []
        for index in entry.index + 1..<entry.index + entry.cursor.span {
            let key: Node = entry.document.node(at: index)
            if key.kind == .string, keys.contains(where: { key.cursor.text.elementsEqual($0) }), key.isKey {
                wireValues.append(entry.document.node(at: index + 1))
            }
        }
        return hidden + (wireValues + extras).filter { !cleared.contains($0) }.flatMap(\.scalars).map(\.written.whole)
    }
}
