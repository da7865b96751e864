import CStubwrightCrypto
import StubwrightContract

/// One of OpenSSL's symmetric ciphers, with its key.
struct SymmetricCipher {
    enum Mode {
        case gcm, chaCha20Poly1305, cbc

        var keySizes: [Int] { self == .chaCha20Poly1305 ? [32] : [16, 24, 32] }
        var vectorSize: Int { self == .cbc ? CipherLayout.block : CipherLayout.nonce }
        var tagSize: Int { self == .cbc ? 0 : CipherLayout.tag }
    }

    struct Output {
        let bytes: [UInt8]
        let tag: [UInt8]
        /// False if the tag or the padding is wrong. `bytes` then serve only to tell why.
        let isSound: Bool
    }

    let mode: Mode
    let key: [UInt8]

    func seal(_ plaintext: [UInt8], vector: [UInt8], associated: [UInt8] = []) -> Output? {
        transform(plaintext, vector: vector, associated: associated, expecting: nil).flatMap { $0.isSound ? $0 : nil }
    }

    func open(_ content: [UInt8], vector: [UInt8], tag: [UInt8], associated: [UInt8] = []) -> Output? {
        transform(content, vector: vector, associated: associated, expecting: tag)
    }

    private var name: String {
        mode == .chaCha20Poly1305 ? "ChaCha20-Poly1305" : "AES-\(key.count * 8)-\(mode == .gcm ? "GCM" : "CBC")"
    }

    /// Decrypts if there is a tag to expect, even an empty one. Nil if OpenSSL cannot run the cipher at all.
    private func transform(_ input: [UInt8], vector: [UInt8], associated: [UInt8], expecting: [UInt8]?) -> Output? {
        var tag: [UInt8] = expecting ?? Array(repeating: 0, count: mode.tagSize)
        guard mode.keySizes.contains(key.count), vector.count == mode.vectorSize, tag.count == mode.tagSize,
            let inputSize = Int32(exactly: input.count), let extra = Int32(exactly: associated.count)
        else { return nil }
        return LibCrypto.run {
            let cipher: OpaquePointer? = EVP_CIPHER_fetch(nil, name, nil)
            let context: OpaquePointer? = EVP_CIPHER_CTX_new()
            defer {
                EVP_CIPHER_CTX_free(context)
                EVP_CIPHER_free(cipher)
            }
            let tagSize = Int32(tag.count)
            var output: [UInt8] = Array(repeating: 0, count: input.count + CipherLayout.block)
            var last: [UInt8] = Array(repeating: 0, count: CipherLayout.block)
            var unused: Int32 = 0
            var written: Int32 = 0
            var lastWritten: Int32 = 0
            guard cipher != nil, context != nil,
                EVP_CipherInit_ex2(context, cipher, key, vector, expecting == nil ? 1 : 0, nil) == 1,
                extra == 0 || EVP_CipherUpdate(context, nil, &unused, associated, extra) == 1,
                inputSize == 0 || EVP_CipherUpdate(context, &output, &written, input, inputSize) == 1
            else { return nil }
            if expecting != nil, tagSize > 0 {
                guard EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, tagSize, &tag) == 1 else { return nil }
            }
            let isSound: Bool = EVP_CipherFinal_ex(context, &last, &lastWritten) == 1
            if expecting == nil, tagSize > 0 {
                guard EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, tagSize, &tag) == 1 else { return nil }
            }
            let bytes: [UInt8] = Array(output.prefix(Int(written)) + last.prefix(isSound ? Int(lastWritten) : 0))
            return Output(bytes: bytes, tag: tag, isSound: isSound)
        }
    }
}
