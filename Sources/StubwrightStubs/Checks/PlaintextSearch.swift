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

    private let secret: String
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
            + leaks(in: ("the body", body)) { Self.fields(of: body, type: request.headers["Content-Type"]) }
    }

    /// A message with the secret taken out, and with it any word or quoted string that has it in another encoding.
    func masking(_ message: String) -> String {
        let plain: String = [JSON.string(secret).text().dropFirst().dropLast(), secret[...]].reduce(message) {
            $0.replacingOccurrences(of: $1, with: "***")
        }
        return masking(maskingClipped(plain), between: ["\n", " ", "\"", ":", "/"])
    }

    /// Messages clip long values, which would leave the start of a long secret.
    private func maskingClipped(_ message: String) -> String {
        guard message.contains(substring: "…") else { return message }
        let starts: [String] = (4...200).reversed().map { String(secret.unicodeScalars.prefix($0)) + "…" }
        return starts.reduce(message) { $0.replacingOccurrences(of: $1, with: "***…") }
    }

    /// Takes out the smallest piece that holds the secret.
    private func masking(_ text: String, between separators: ArraySlice<Unicode.Scalar>) -> String {
        guard encodings(in: Array(text.utf8)) != nil else { return text }
        guard let separator = separators.first else { return "***" }
        let pieces: [String] = text.split(atEach: separator).map { masking($0, between: separators.dropFirst()) }
        let masked: String = pieces.joined(separator: String(separator))
        return encodings(in: Array(masked.utf8)) == nil ? masked : "***"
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
        guard depth < Self.deepestNesting, depth == 0 || Self.isMostlyText(bytes) else { return nil }
        for (name, decoded) in decodings(of: bytes) {
            if let inner = encodings(in: decoded, depth: depth + 1) { return [name] + inner }
        }
        return nil
    }

    private func decodings(of bytes: [UInt8]) -> [(name: String, bytes: [UInt8])] {
        var found: [(name: String, bytes: [UInt8])] = []
        if bytes.contains(UInt8(ascii: "+")), secret.utf8.contains(0x20) {
            found.append(("form-encoded", bytes.map { $0 == "+" ? 0x20 : $0 }.percentDecoded))
        }
        if bytes.contains(UInt8(ascii: "%")) { found.append(("percent-encoded", bytes.percentDecoded)) }
        let unescaped: [(name: String, bytes: [UInt8])] = [
            ("escaped in JSON", Escapes.undoingJSON(in: bytes)), ("escaped in XML", Escapes.undoingXML(in: bytes)),
        ]
        found += unescaped.filter { $0.bytes.count < bytes.count }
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

    private static func base64Decoded(_ digits: ArraySlice<UInt8>) -> [UInt8] {
        let padding: Int = (4 - digits.count % 4) % 4
        let padded = Data(digits + repeatElement(UInt8(ascii: "A"), count: padding))
        return Array((Data(base64Encoded: padded) ?? Data()).dropLast(padding))
    }

    private static func isMostlyText(_ bytes: [UInt8]) -> Bool {
        let tail = String(decoding: bytes.suffix(256), as: UTF8.self)
        return tail.unicodeScalars.filter { $0.value == 0xFFFD || $0.value < 9 }.count * 4 <= tail.unicodeScalars.count
    }

    private static func fields(of body: [UInt8], type: String?) -> [Field] {
        if let document = try? Document.parse(json: Source(path: "", bytes: body)) {
            return (1..<document.size).map(document.node(at:)).filter { $0.scalarText != nil && !$0.isKey }.map {
                ("the body's field \($0.pointer.quoted)", Array(($0.scalarText ?? "").utf8))
            }
        }
        let type = MediaType(type ?? "")
        if type.isForm {
            return URLParts("?" + String(decoding: body, as: UTF8.self)).queryItems.map {
                ("the form field \($0.name.quoted)", Array($0.value.utf8))
            }
        }
        guard let boundary = type.parameters["boundary"] else { return [] }
        return String(decoding: body, as: UTF8.self).components(separatedBy: "--" + boundary).compactMap { part in
            part.range(of: " name=\"").map { start in
                ("the form field \(String(part[start.upperBound...].prefix { $0 != "\"" }).quoted)", Array(part.utf8))
            }
        }
    }
}
