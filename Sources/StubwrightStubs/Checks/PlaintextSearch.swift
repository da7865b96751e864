import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// Looks for one secret in a request, as it is and under the encodings that are mistaken for encryption.
struct PlaintextSearch: Sendable {
    struct Leak {
        /// As in `the header "Authorization"`.
        let field: String
        /// Outermost first. Empty for a secret that was sent as it is.
        let encodings: [String]
    }

    private typealias Field = (name: String, bytes: [UInt8])

    private static let deepestNesting: Int = 3

    let secret: String
    private let needles: [Data]

    init(_ secret: String) {
        self.secret = secret
        let spellings: Set<Data> = Set(
            [secret, secret.precomposedStringWithCanonicalMapping, secret.decomposedStringWithCanonicalMapping]
                .flatMap { [Data($0.utf8), $0.data(using: .utf16LittleEndian), $0.data(using: .utf16BigEndian)] }
                .compactMap { $0 })
        needles = spellings.filter { !$0.isEmpty }
    }

    /// One for each field that holds the secret.
    func leaks(in request: HTTPRequest) -> [Leak] {
        let query: [Field] = URLParts(request.url).queryItems.map {
            ("the query parameter \($0.name.quoted)", Array($0.value.utf8))
        }
        let body: [UInt8] = request.body.bytes ?? []
        let headers: [Leak] = request.headers.fields.flatMap { field in
            leaks(in: ("the header \(field.name.quoted)", Array("\(field.name): \(field.value)".utf8))) { [] }
        }
        return leaks(in: ("the URL", Array(request.url.utf8))) { query } + headers
            + leaks(in: ("the body", body)) {
                Self.fields(of: Body(bytes: body, mediaType: request.headers["Content-Type"].map(MediaType.init)))
            }
    }

    /// The words of a request that are the secret in another encoding, which no failure may show either.
    func spellings(in request: HTTPRequest) -> [String] {
        guard !leaks(in: request).isEmpty else { return [] }
        let texts: [[UInt8]] =
            ([request.url] + request.headers.fields.map(\.value)).map { Array($0.utf8) } + [request.body.bytes ?? []]
        // Base64 may have slashes in it, and so may a path around it.
        return [" \t\r\n\"?&=:;,<>", " \t\r\n\"?&=:;,<>/"].flatMap { separators in
            texts.flatMap { $0.split(whereSeparator: separators.utf8.contains) }
                .filter { encodings(in: Array($0))?.isEmpty == false }.map { String(decoding: $0, as: UTF8.self) }
        }
    }

    /// The fields are searched to name the place, and the whole so that nothing between them is missed.
    private func leaks(in whole: Field, fields: () -> [Field]) -> [Leak] {
        let named: [Leak] = fields().compactMap(leak)
        return named.isEmpty ? [leak(in: whole)].compactMap { $0 } : named
    }

    private func leak(in field: Field) -> Leak? {
        encodings(in: field.bytes).map { Leak(field: field.name, encodings: $0) }
    }

    private func encodings(in bytes: [UInt8], depth: Int = 0) -> [String]? {
        guard bytes.count >= needles.map(\.count).min() ?? .max else { return nil }
        let data = Data(bytes)
        if needles.contains(where: { data.range(of: $0) != nil }) { return [] }
        // What a wrong guess at an encoding gives is noise, with nothing more inside it.
        guard depth < Self.deepestNesting,
            depth == 0 || Self.isText(bytes)
        else { return nil }
        for (name, decoded) in decodings(of: bytes) {
            if let inner = encodings(in: decoded, depth: depth + 1) { return [name] + inner }
        }
        return nil
    }

    private func decodings(of bytes: [UInt8]) -> [(name: String, bytes: [UInt8])] {
        var found: [(name: String, bytes: [UInt8])] = []
        let escapings: [(name: String, escaping: Escaping)] =
            (secret.utf8.contains(0x20) && bytes.contains(UInt8(ascii: "+")) ? [("form-encoded", .form)] : [])
            + [("percent-encoded", .percent), ("escaped in JSON", .json), ("escaped in XML", .xml)]
        for (name, escaping) in escapings {
            let plain: UnescapedText = bytes.withUnsafeBufferPointer { UnescapedText($0, escaping) }
            if plain.hadEscapes { found.append((name, plain.bytes)) }
        }
        // An encoded value may start anywhere in a run of digits, so each alignment is tried.
        for run in runs(in: bytes) {
            found += (0..<4).map { ("base64-encoded", Self.base64Decoded(run.dropFirst($0))) }
            for digits in run.split(whereSeparator: { $0.hexadecimalValue == nil })
            where digits.count >= 2 * secret.utf8.count {
                found += (0..<2).compactMap { start in
                    BinaryEncoding.hex.decode(digits.dropFirst(start).dropLast((digits.count - start) % 2))
                        .map { ("hex-encoded", $0) }
                }
            }
        }
        return found
    }

    /// The stretches of either base64 alphabet that are long enough to hold the secret, in the standard alphabet.
    private func runs(in bytes: [UInt8]) -> [[UInt8]] {
        let shortest: Int = secret.utf8.count * 4 / 3
        var runs: [[UInt8]] = []
        var run: [UInt8] = []
        var index = 0
        while index <= bytes.count {
            let byte: UInt8 = index < bytes.count ? bytes[index] : 0
            index += 1
            if byte.isASCIIAlphanumeric || byte == 0x2B || byte == 0x2F {
                run.append(byte)
            } else if byte == 0x2D || byte == 0x5F {
                run.append(byte == 0x2D ? 0x2B : 0x2F)
            } else if byte != 0x0A, byte != 0x0D, !run.isEmpty {
                if run.count >= shortest { runs.append(run) }
                run.removeAll(keepingCapacity: true)
            }
        }
        return runs
    }

    /// Mostly printable ASCII, or UTF-8 at its end: base64 may start in the middle of a run, with noise before it.
    private static func isText(_ bytes: [UInt8]) -> Bool {
        bytes.count(where: { (0x20..<0x7F).contains($0) }) * 4 >= bytes.count * 3
            || bytes.suffix(256).drop(while: UTF8.isContinuation).isUTF8
    }

    /// A last digit on its own spells no byte.
    private static func base64Decoded(_ digits: ArraySlice<UInt8>) -> [UInt8] {
        BinaryEncoding.base64.decode(digits.dropLast(digits.count % 4 == 1 ? 1 : 0)) ?? []
    }

    private static func fields(of body: Body) -> [Field] {
        if let document = try? body.json() {
            return document.root.scalars.filter { $0.index > 0 }.map {
                ("the body's field \($0.pointer.quoted)", Array(($0.scalarText ?? "").utf8))
            }
        }
        let text = SourceSlice(body.source)
        switch body.mediaType?.format {
        case .form: return NamedSlice.form(text).map { ("the form field \($0.name.quoted)", $0.value.decoded(.form)) }
        case .multipart:
            let parts: [MultipartPart] =
                (try? MultipartPart.all(in: text, of: body.mediaType)) ?? []
            return parts.compactMap { part in
                part.disposition("name").map { ("the form field \($0.quoted)", part.whole.bytes) }
            }
        default: return []
        }
    }
}
