import StubwrightContract
import StubwrightDocument

/// The configured keys, as a cipher for every algorithm.
package struct Keyring: Cipher {
    private var keys: [String: TestKey] = [:]
    private var failures: [String: CipherFailure] = [:]

    package init(_ keys: [TestKey] = []) {
        for key in keys { add(key) }
    }

    package mutating func add(_ key: TestKey) { keys[key.name] = key }

    /// Records a key that is configured but not at hand, with the reason that a warning will give.
    package mutating func addAbsent(_ name: String, reason: String) { failures[name] = .unavailable(reason: reason) }

    /// Records a key that could not be read. Whatever needs it fails with this finding.
    package mutating func addFaulty(_ name: String, _ finding: Finding) { failures[name] = .unusableKey(finding) }

    /// In no particular order.
    package var faults: [Finding] {
        failures.values.compactMap { if case .unusableKey(let finding) = $0 { finding } else { nil } }
    }

    package func decrypt(_ value: Ciphertext, as declaration: EncryptedDeclaration) throws(CipherFailure) -> [UInt8] {
        let key: TestKey = try key(for: declaration)
        if let token = value.token { return try key.open(token) }
        do {
            return try key.open(value.bytes, declaration.algorithm)
        } catch {
            guard error == .wrongKey else { throw error }
            // Algorithms that share a layout are easily mixed up, and look just like a wrong key.
            for other in EncryptedDeclaration.Algorithm.allCases where other != declaration.algorithm {
                guard let text = try? key.open(value.bytes, other), ReadableText.isPrintableUTF8(text) else { continue }
                throw .rejected(reason: "is encrypted with \(other.rawValue), not \(declaration.algorithm.rawValue)")
            }
            throw error
        }
    }

    /// RSA draws its padding from OpenSSL, so only the symmetric algorithms repeat with the generator.
    package func encrypt(
        _ plaintext: [UInt8], as declaration: EncryptedDeclaration, using generator: inout some RandomNumberGenerator
    ) throws(CipherFailure) -> String {
        let key: TestKey = try key(for: declaration)
        if declaration.algorithm == .jwe { return try key.token(holding: plaintext, using: &generator).text }
        return declaration.encoding.encode(try key.seal(plaintext, declaration.algorithm, using: &generator))
    }

    private func key(for declaration: EncryptedDeclaration) throws(CipherFailure) -> TestKey {
        guard declaration.algorithm != .opaque else { throw .unavailable(reason: "no key decrypts an opaque value") }
        guard let name = declaration.keyName else { throw .unavailable(reason: "x-encrypted names no key") }
        if let key = keys[name] { return key }
        if let failure = failures[name] { throw failure }
        let near: String? = Spelling.suggestion(for: name, among: (Array(keys.keys) + failures.keys).sorted())
        let hint: String = near.map { ", though it has \($0.quoted)" } ?? ""
        throw .unavailable(reason: "`keys` in stubwright.yaml has no \(name.quoted)\(hint)")
    }
}
