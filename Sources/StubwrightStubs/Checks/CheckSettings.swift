import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightResponder
import StubwrightSchema

/// What one test has said about the checks. It holds for all of that test's requests, earlier ones too.
struct CheckSettings: Sendable {
    struct Exception: Sendable {
        let rule: ContractRule
        /// Nil for every operation.
        let operation: Generated.Operation?
        let site: CallSite

        /// Whether this is about one of the rules. `isFor` tells which operations are at fault.
        func covers(_ rules: Set<ContractRule>, where isFor: (OperationID) -> Bool) -> Bool {
            rules.contains(rule) && (operation.map { isFor($0.id) } ?? true)
        }
    }

    var allowances: [Exception] = []
    var expectations: [Exception] = []
    var enforced: Set<ContractRule> = []
    var secrets: [PlaintextSearch] = []
    var cipher: ClosureCipher = ClosureCipher()

    func allows(_ rules: Set<ContractRule>, where isFor: (OperationID) -> Bool) -> Bool {
        allowances.contains { $0.covers(rules, where: isFor) }
    }

    func options(for contract: EmbeddedContract) -> ValidationOptions {
        var rules: RuleSettings = contract.rules
        // Few tests sign in first.
        rules.severities[.missingCredentials] = rules.severities[.missingCredentials] ?? .off
        for rule in expectations.compactMap(\.rule.rule) where !rules.isOn(rule) || rules.severities[rule] == .off {
            rules.severities[rule] = .warning
        }
        for rule in enforced.compactMap(\.rule) { rules.severities[rule] = .error }
        return ValidationOptions(
            rules: rules, encryption: EncryptedValueJudge(cipher: cipher.decryptors.isEmpty ? nil : cipher))
    }

    /// The policy that knows the secrets of a test's exchanges, and the forbidden ones in each spelling that was sent.
    func secretPolicy(of responder: Responder<StubEntry>) -> SecretPolicy {
        var policy: SecretPolicy = responder.secretPolicy()
        for search in secrets {
            for spelling in [search.secret] + responder.journal.flatMap({ search.spellings(in: $0.request.message) }) {
                policy.learn(credential: spelling)
            }
        }
        return policy
    }

    func checker(for router: Router, of contract: EmbeddedContract) -> ExchangeChecker {
        ExchangeChecker(ContractChecker(contract: router.contract, options: options(for: contract)), router: router)
    }
}

/// Decrypts with a test's own closures, since these libraries link no cryptography.
struct ClosureCipher: Cipher {
    var decryptors: [(key: String?, decrypt: @Sendable (Data) throws -> Data)] = []

    func decrypt(_ value: Ciphertext, as declaration: EncryptedDeclaration) throws(CipherFailure) -> [UInt8] {
        guard
            let decrypt = decryptors.last(where: {
                $0.key == nil || $0.key == declaration.keyName
            })?.decrypt
        else { throw .unavailable(reason: "the test has no `decrypt` closure for its key") }
        do {
            return Array(try decrypt(Data(value.bytes)))
        } catch {
            // The error's own text might quote a key or a plaintext.
            throw .rejected(reason: "does not decrypt: the test's closure threw \(type(of: error))")
        }
    }

    func encrypt(
        _ plaintext: [UInt8], as declaration: EncryptedDeclaration, using generator: inout some RandomNumberGenerator
    ) throws(CipherFailure) -> String {
        throw .unavailable(reason: "a test's closures only decrypt")
    }
}
