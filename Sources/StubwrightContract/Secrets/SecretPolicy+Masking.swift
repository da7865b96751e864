import StubwrightDocument
import StubwrightHTTP

extension SecretPolicy {
    /// A request's path and query as they were sent, with `***` for each secret.
    package func maskedTarget(of verdict: ExchangeVerdict, in contract: Contract) -> String {
        let url: URLParts = verdict.url
        let (operation, path): (APIOperation?, [Template]) = verdict.nearestRoute
        let target = SourceSlice(
            url.rawPath.source, url.rawPath.offset..<(url.rawQuery ?? url.rawPath).range.upperBound)
        let secrets: [Secret] = search(marks: contract.marks(ofHeadOf: operation), isHead: true) {
            $0.secrets(in: url, path: path)
        }
        let hidden: [Range<Int>] = secrets.map { $0.hidden.clamped(to: target.range).shifted(by: -target.offset) }
        return String(
            decoding: OffsetSet(hidden.filter { !$0.isEmpty }).replacing(in: target.bytes, with: Placeholder.mask),
            as: UTF8.self)
    }

    /// Whether text has a value that this has learned, in any spelling.
    package func findsRepeat(in text: [UInt8]) -> Bool {
        var search: SecretSearch = search(scope: .repeats)
        return text.withUnsafeBufferPointer { !search.secrets(inText: $0).isEmpty }
    }
}
