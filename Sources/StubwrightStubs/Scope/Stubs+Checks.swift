import Foundation
import StubwrightDocument
import StubwrightResponder

/// Tightening and loosening the checks. Each of these holds for the whole test, wherever in it the call stands.
extension Stubs {
    /// Lets requests, and responses made in the test, break a rule: for one operation, or else for all.
    public func allow(
        _ rule: ContractRule, for operation: (any StubbedOperation)? = nil, fileID: StaticString = #fileID,
        filePath: StaticString = #filePath, line: UInt = #line
    ) {
        guard let allowance = exception(rule, for: operation, at: CallSite(fileID, filePath, line)) else { return }
        state.withLock { $0.settings.allowances.append(allowance) }
    }

    /// Says that a request breaks a rule on purpose. The test fails unless one does.
    public func expectViolation(
        _ rule: ContractRule, for operation: (any StubbedOperation)? = nil, fileID: StaticString = #fileID,
        filePath: StaticString = #filePath, line: UInt = #line
    ) {
        guard let expectation = exception(rule, for: operation, at: CallSite(fileID, filePath, line)) else { return }
        changeOptions { $0.expectations.append(expectation) }
    }

    /// Makes an error of a rule that is off or only a warning, such as `.missingCredentials`.
    public func enforce(
        _ rule: ContractRule, fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line
    ) {
        if let fault = rule.fault { return fail(fault, at: CallSite(fileID, filePath, line)) }
        changeOptions { _ = $0.enforced.insert(rule) }
    }

    /// Fails the test if any request has this secret in its URL, headers or body, either as it is or merely encoded:
    /// in base64 or hex, or with the escapes of URLs, JSON or XML. The failure names the field, and never the secret.
    public func forbidPlaintext(
        _ secret: String, fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line
    ) {
        guard !secret.isEmpty else {
            return fail("forbidPlaintext was given an empty secret", at: CallSite(fileID, filePath, line))
        }
        let search = PlaintextSearch(secret)
        state.withLock { $0.settings.secrets.append(search) }
    }

    /// Decrypts the values that `x-encrypted` marks, so that their `plaintext` schemas are checked too.
    ///
    /// The closure gets a value's bytes with the encoding undone: for AES-GCM, CryptoKit's `combined` form. For `jwe`
    /// and `opaque` it gets the value's text. If it throws, the test fails. `key` limits it to the values that name
    /// that key.
    public func decrypt(
        key: String? = nil, fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line,
        using decrypt: @escaping @Sendable (Data) throws -> Data
    ) {
        if let key, case let names = keyNames(), !names.contains(key) {
            let known: String = names.isEmpty ? "" : "; the contract has \(names.sorted().map(\.quoted).listed("and"))"
            return fail(
                "no x-encrypted value names the key \(key.quoted)\(known)", at: CallSite(fileID, filePath, line))
        }
        changeOptions { $0.cipher.decryptors.append((key, decrypt)) }
    }

    /// Nil for a rule that a test cannot name, which fails the test.
    private func exception(_ rule: ContractRule, for operation: (any StubbedOperation)?, at site: CallSite)
        -> CheckSettings.Exception?
    {
        if let fault = rule.fault {
            fail(fault, at: site)
            return nil
        }
        if let operation { requireContract(of: operation._operation, at: site) }
        return CheckSettings.Exception(rule: rule, operation: operation?._operation, site: site)
    }

    /// Makes a change to the settings that decides what a check finds. The responder is told under the same lock, so
    /// that changes from several threads reach it in order.
    private func changeOptions(_ change: (inout CheckSettings) -> Void) {
        state.withLock { state in
            change(&state.settings)
            responder.setOptions(apis.map { state.settings.options(for: $0.embedded) })
        }
    }
}
