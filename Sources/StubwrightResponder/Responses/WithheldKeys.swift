import StubwrightContract
import StubwrightDocument

/// A cipher that rejects whatever one of the project's keys would have to decrypt. It reads none: a key may be on one
/// machine and not on the next, and the output must be the same on both.
struct WithheldKeys: Cipher {
    let names: Set<String>

    func decrypt(_ value: Ciphertext, as declaration: EncryptedDeclaration) throws(CipherFailure) -> [UInt8] {
        guard declaration.algorithm != .opaque, let name = declaration.keyName, names.contains(name) else {
            throw .unavailable(reason: "there is no key")
        }
        throw .rejected(reason: "would have to be encrypted with the key \(name.quoted)")
    }

    func encrypt(
        _ plaintext: [UInt8], as declaration: EncryptedDeclaration, using generator: inout some RandomNumberGenerator
    ) throws(CipherFailure) -> String {
        throw .unavailable(reason: "there is no key")
    }
}
