import CStubwrightCrypto

/// A private RSA key inside OpenSSL, which lets several threads use one key at once.
final class RSAKey: @unchecked Sendable {
    enum Padding: CaseIterable {
        case oaepSHA256, oaepSHA1, pkcs1
    }

    private let key: OpaquePointer

    /// From PKCS #1 or PKCS #8. Unlike OpenSSL's PEM readers, this call has no way to ask for a passphrase.
    init?(der: [UInt8]) {
        let parsed: OpaquePointer? = LibCrypto.run {
            der.withUnsafeBufferPointer { buffer in
                var start: UnsafePointer<UInt8>? = buffer.baseAddress
                return d2i_AutoPrivateKey(nil, &start, buffer.count)
            }
        }
        guard let parsed, EVP_PKEY_is_a(parsed, "RSA") == 1 else {
            EVP_PKEY_free(parsed)
            return nil
        }
        key = parsed
    }

    deinit { EVP_PKEY_free(key) }

    /// The length of the modulus, and so of every ciphertext, in bytes.
    var size: Int { Int(EVP_PKEY_get_size(key)) }

    /// Nil if the plaintext does not fit in one block.
    func encrypt(_ plaintext: [UInt8], padding: Padding) -> [UInt8]? {
        transform(plaintext, padding, start: EVP_PKEY_encrypt_init, finish: EVP_PKEY_encrypt)
    }

    func decrypt(_ block: [UInt8], padding: Padding) -> [UInt8]? {
        transform(block, padding, start: EVP_PKEY_decrypt_init, finish: EVP_PKEY_decrypt)
    }

    private func transform(
        _ input: [UInt8], _ padding: Padding, start: (OpaquePointer?) -> Int32,
        finish: (OpaquePointer?, UnsafeMutablePointer<UInt8>?, UnsafeMutablePointer<Int>?, UnsafePointer<UInt8>?, Int)
            -> Int32
    ) -> [UInt8]? {
        LibCrypto.run {
            guard let context = EVP_PKEY_CTX_new_from_pkey(nil, key, nil) else { return nil }
            defer { EVP_PKEY_CTX_free(context) }
            var count: Int = size
            var output: [UInt8] = Array(repeating: 0, count: count)
            guard start(context) == 1, Self.choose(padding, in: context),
                finish(context, &output, &count, input, input.count) == 1
            else { return nil }
            return Array(output.prefix(count))
        }
    }

    private static func choose(_ padding: Padding, in context: OpaquePointer) -> Bool {
        guard padding == .pkcs1 else {
            let digest: String = padding == .oaepSHA256 ? "SHA256" : "SHA1"
            return EVP_PKEY_CTX_set_rsa_padding(context, RSA_PKCS1_OAEP_PADDING) == 1
                && EVP_PKEY_CTX_set_rsa_oaep_md_name(context, digest, nil) == 1
                && EVP_PKEY_CTX_set_rsa_mgf1_md_name(context, digest, nil) == 1
        }
        // From 3.2, OpenSSL answers bad padding with random bytes, which could pass for a plaintext. Earlier
        // versions ignore the parameter, so the library that is loaded decides, not the headers that were compiled.
        var isOn: UInt32 = 0
        return EVP_PKEY_CTX_set_rsa_padding(context, RSA_PKCS1_PADDING) == 1
            && "implicit-rejection".withCString { name in
                withUnsafeMutablePointer(to: &isOn) { flag in
                    EVP_PKEY_CTX_set_params(
                        context, [OSSL_PARAM_construct_uint(name, flag), OSSL_PARAM_construct_end()])
                        == 1
                }
            }
    }
}
