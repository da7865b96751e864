import StubwrightDocument
import StubwrightSchema

/// The validators of one registry. Each thread borrows one, and what it has compiled is kept for the next borrower.
package final class ValidatorPool: @unchecked Sendable {
    private let registry: Registry
    private let idle: Locked<[Validator]> = Locked([])

    package init(_ registry: Registry) { self.registry = registry }

    package func lend<Output, Failure: Error>(
        options: ValidationOptions = ValidationOptions(), _ body: (Validator) throws(Failure) -> Output
    ) throws(Failure) -> Output {
        let validator: Validator = idle.withLock { $0.popLast() } ?? Validator(registry: registry)
        validator.options = options
        // The shape of an encrypted value needs no key, so no caller goes without that check.
        validator.options.encryption = options.encryption ?? EncryptedValueJudge()
        defer { idle.withLock { $0.append(validator) } }
        return try body(validator)
    }
}
