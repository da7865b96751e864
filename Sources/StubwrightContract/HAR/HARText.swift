import StubwrightDocument
import StubwrightHTTP

/// The `text` of a HAR message: the bytes that it stands for, and what its exporter did to them.
struct HARText {
    /// What the message says of its body.
    struct Context {
        let exporter: HARExporter
        let mediaType: MediaType?
        /// Its `Content-Encoding`, if that changes anything.
        let coding: String?
        /// `Content-Length`, which counts the bytes as they travelled.
        let statedLength: Int?
        /// The exporter's own count. Some give the length of the text.
        let recordedSize: Int?
    }

    private(set) var bytes: [UInt8]
    /// Whether the exporter has turned the body's charset into UTF-8.
    private(set) var isDecoded: Bool
    private let writtenLength: Int
    private let context: Context

    /// Firefox keeps a little more than this of a body, and drops the rest without a word.
    private static let cutLength: Int = 1_000_000

    /// Nil for base64 that is none.
    init?(_ text: UnsafeBytes, isBase64: Bool, context: Context) {
        guard let bytes = isBase64 ? BinaryEncoding.base64.decode(text.filter { !$0.isJSONSpace }) : Array(text)
        else { return nil }
        self.bytes = bytes
        self.context = context
        isDecoded = !isBase64
        writtenLength = text.count
        if isDecoded, bytes.contains(where: { $0 >= 0x80 }), let original = unescapedBytes ?? latin1Bytes {
            self.bytes = original
            isDecoded = false
        }
        if format == .multipart { restoreLineEnds() }
    }

    private var format: BodyFormat { context.mediaType?.format ?? .binary }

    /// How long the bytes should be, if the message tells.
    private var expectedLength: Int? {
        (context.coding == nil ? context.statedLength : nil) ?? context.recordedSize.flatMap { $0 > 0 ? $0 : nil }
    }

    /// What became of the body, if that leaves nothing to check.
    var loss: String? {
        if let coding = context.coding, isStillCompressed { return "was left compressed with \(coding.printable)" }
        if isCut { return "was cut short by the exporter" }
        return isLossy && format == .binary ? "was recorded as text, which lost some of its bytes" : nil
    }

    /// Whether U+FFFD stands for bytes that were no UTF-8. The length shows where that character was really sent.
    var isLossy: Bool { isDecoded && expectedLength != bytes.count && bytes.hasReplacementCharacter }

    private var isCut: Bool {
        // With no Content-Length, Firefox's own count may be that of what it kept.
        let isShort: Bool = max(expectedLength ?? 0, context.recordedSize ?? 0) > bytes.count
        let mayBeShort: Bool = context.exporter == .firefox && context.statedLength == nil && format == .json
        guard writtenLength >= Self.cutLength, isShort || mayBeShort else { return false }
        // A body that ends as it should is whole, and its length was changed by an edit.
        let body = Body(bytes: bytes)
        if format == .multipart {
            return (try? MultipartPart.all(in: SourceSlice(body.source), of: context.mediaType)) == nil
        }
        return format != .json || (try? body.json()) == nil
    }

    /// Most tools undo a `Content-Encoding` and keep its header, so the bytes must tell.
    private var isStillCompressed: Bool {
        // Those of gzip, compress, zstd and zlib, and of gzip and zstd as lossy text and as base64.
        let signatures: [[UInt8]] = [
            [0x1F, 0x8B], [0x1F, 0x9D], [0x28, 0xB5, 0x2F, 0xFD], [0x78, 0x01], [0x78, 0x9C], [0x78, 0xDA],
            Array("\u{1F}\u{FFFD}".utf8), Array("(\u{FFFD}/\u{FFFD}".utf8), Array("H4sI".utf8), Array("KLUv/".utf8),
        ]
        if signatures.contains(where: bytes.starts(with:)) { return true }
        // Brotli and bare deflate have none.
        if context.mediaType != nil, format == .binary { return context.statedLength == bytes.count }
        let start = Body(bytes: bytes.prefix(4))
        guard start.source.encoding == .utf8, isDecoded || context.mediaType?.foreignCharset == nil,
            format != .multipart || !bytes.drop(while: \.isJSONSpace).starts(with: "--".utf8)
        else { return false }
        let opensAsText: Bool = bytes.first { !$0.isJSONSpace }?.isAny(of: "{[<\"") ?? true
        let controls: Int = bytes.prefix(256).count { $0 < 0x1B && !$0.isJSONSpace }
        let isGarbled: Bool = !bytes.isUTF8 || bytes.prefix(16).hasReplacementCharacter
        return opensAsText ? controls > 0 && isGarbled : controls > 0 || isGarbled
    }

    /// Python writes a byte that it cannot decode as half a surrogate pair, from U+DC80 to U+DCFF.
    private var unescapedBytes: [UInt8]? {
        let edits: [(range: Range<Int>, bytes: [UInt8])] = bytes.indices.dropLast(2)
            .filter { bytes[$0] == 0xED && bytes[$0 + 1] & 0xFE == 0xB2 }
            .map { ($0..<$0 + 3, [bytes[$0 + 1] << 6 | bytes[$0 + 2] & 0x3F]) }
        return edits.isEmpty ? nil : bytes.replacing(edits)
    }

    /// The bytes, if the text has one character for each. So mitmproxy writes a body that names no charset, and Firefox
    /// an upload that is no text.
    private var latin1Bytes: [UInt8]? {
        guard context.mediaType?.foreignCharset == nil || !format.isText, bytes.allSatisfy({ $0 < 0xC4 }) else {
            return nil
        }
        let original: [UInt8] = String(decoding: bytes, as: UTF8.self).unicodeScalars.map {
            UInt8(truncatingIfNeeded: $0.value)
        }
        let isMitmproxys: Bool =
            context.exporter == .mitmproxy && context.mediaType?.parameters["charset"] == nil
            && !["json", "html", "xml"].contains { context.mediaType?.subtype.contains(substring: $0) ?? false }
        guard isMitmproxys || (context.statedLength ?? context.recordedSize) == original.count else { return nil }
        // Other text in Latin-1 is right as it was decoded.
        let isBinary: Bool = original.contains { $0 < 9 || (0x80..<0xA0).contains($0) }
        return (context.mediaType != nil && format == .binary) || original.isUTF8 || isBinary ? original : nil
    }

    /// Some exporters and editors turn each CRLF into LF. The length then leaves room for what they took out.
    private mutating func restoreLineEnds() {
        guard isDecoded, let length = expectedLength, length > bytes.count, bytes.firstOffset(of: [0x0D, 0x0A]) == nil
        else { return }
        let text = SourceSlice(Source(path: "", bytes: bytes))
        let all: [Int] = bytes.indices.filter { bytes[$0] == 0x0A }
        let framing: [Int] = MultipartPart.bareLineFeeds(
            in: text, around: (try? MultipartPart.all(in: text, of: context.mediaType)) ?? [])
        let isExact: Bool = [all, framing].contains { bytes.count + $0.count == length }
        // A browser keeps line ends, and its files, which it leaves out, account for any spare length.
        guard isExact || (context.exporter == .other && bytes.count + framing.count < length) else { return }
        bytes = bytes.replacing((bytes.count + all.count == length ? all : framing).map { ($0..<$0, [0x0D]) })
    }
}
