import StubwrightDocument

/// A key from the configuration. Reading one does not start OpenSSL, and no message holds any of its text.
package final class TestKey: Sendable {
    enum Material {
        case symmetric([UInt8])
        case rsa(der: [UInt8])
    }

    package let name: String
    let material: Material
    private let origin: String
    private let location: Location?
    private let parsed: Locked<RSAKey??> = Locked(nil)

    private static let symmetricSizes: [Int] = [16, 24, 32, 48, 64]
    /// The object identifier rsaEncryption, as DER spells it near the start of a PKCS #8 key.
    private static let rsaIdentifier: [UInt8] = [0x06, 0x09, 0x2A, 0x86, 0x48, 0x86, 0xF7, 0x0D, 0x01, 0x01, 0x01]

    private struct Fault: Error {
        let predicate: String
    }

    /// `origin` names the file or variable that `text` came from, and `location` is its entry in the configuration.
    /// Lines that start with `#` are comments, so that a file can say that it holds a test key.
    package init(name: String, text: String, origin: String, at location: Location?) throws(Finding) {
        self.name = name
        self.origin = origin
        self.location = location
        let lines: [String] = text.split(atEach: "\n").map(\.trimmed).filter { !$0.isEmpty && !$0.hasPrefix("#") }
        do {
            material = try Self.material(in: lines)
        } catch {
            throw Self.finding(name: name, origin: origin, error.predicate, at: location)
        }
    }

    /// Nil for a symmetric key.
    func rsa() throws(Finding) -> RSAKey? {
        guard case .rsa(let der) = material else { return nil }
        guard let key = parsed.cached({ RSAKey(der: der) }) else { throw finding(Self.damaged.predicate) }
        return key
    }

    func finding(_ predicate: String) -> Finding { Self.finding(name: name, origin: origin, predicate, at: location) }

    package static func finding(name: String, origin: String, _ predicate: String, at location: Location?) -> Finding {
        Finding(.invalidKey, "the key \(name.quoted) (\(origin)) \(predicate)", at: location)
    }

    private static let damaged: Fault = Fault(predicate: "is damaged: its PEM text does not hold a whole RSA key")

    private static func material(in lines: [String]) throws(Fault) -> Material {
        let text: String = lines.joined(separator: "\n")
        guard !text.isEmpty else { throw Fault(predicate: "is empty") }
        if text.contains(substring: "-----BEGIN ") { return .rsa(der: try der(inPEM: text)) }
        let encodings: [BinaryEncoding] = [.hex, .base64, .base64url]
        guard let bytes = encodings.lazy.compactMap({ $0.decode(text.utf8) }).first else {
            throw Fault(predicate: "is not hex, base64 or a private key in PEM")
        }
        guard symmetricSizes.contains(bytes.count) else {
            throw Fault(predicate: "has \(bytes.count.counted("byte")); a symmetric key has 16, 24, 32, 48 or 64")
        }
        return .symmetric(bytes)
    }

    /// Finds the private key among other blocks, such as a certificate.
    private static func der(inPEM text: String) throws(Fault) -> [UInt8] {
        if text.contains(substring: "BEGIN ENCRYPTED PRIVATE KEY") || text.contains(substring: "Proc-Type: 4,ENCRYPTED")
        {
            throw Fault(predicate: "is protected by a passphrase; `openssl pkey -in KEY` prints it without one")
        }
        let bytes: [UInt8] = Array(text.utf8)
        for label in ["RSA PRIVATE KEY", "PRIVATE KEY"] {
            let opening: [UInt8] = Array("-----BEGIN \(label)-----".utf8)
            guard let start = bytes.firstOffset(of: opening).map({ $0 + opening.count }) else { continue }
            guard let end = bytes.firstOffset(of: Array("-----END \(label)-----".utf8), from: start),
                let der = BinaryEncoding.base64.decode(bytes[start..<end]), der.count > 4
            else { throw damaged }
            guard label != "PRIVATE KEY" || Array(der.prefix(32)).firstOffset(of: rsaIdentifier) != nil else { break }
            guard der.starts(with: [0x30, 0x82]), Int(der[2]) << 8 + Int(der[3]) == der.count - 4 else { throw damaged }
            return der
        }
        guard text.contains(substring: "PRIVATE KEY-----") else {
            throw Fault(predicate: "is a public key or a certificate; decrypting takes the private key")
        }
        throw Fault(predicate: "is not an RSA key in PKCS #1 or PKCS #8 form")
    }
}
