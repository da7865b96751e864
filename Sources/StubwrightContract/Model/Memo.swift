import StubwrightDocument

/// Values that are kept once worked out, for a bounded set of keys. Safe to share between threads.
final class Memo<Key: Hashable & Sendable, Value: Sendable>: Sendable {
    private let values: Locked<[Key: Value]> = Locked([:])

    /// No lock is held while `make` runs, so two threads may both run it. Both get the value that was made first.
    func value(for key: Key, make: () -> Value) -> Value {
        if let known = values.withLock({ $0[key] }) { return known }
        let made: Value = make()
        return values.withLock { values in
            if let known = values[key] { return known }
            values[key] = made
            return made
        }
    }
}

/// What a contract works out once, when it is first asked. Swift sets each of these types up at run time, which is
/// slow beside a small check, so a contract makes this only when it needs it.
final class ContractMemos: Sendable {
    let parameters: Memo<APIOperation.Place, Result<[Parameter], Finding>> = Memo()
    let requestBodies: Memo<APIOperation.Place, Result<BodyDeclaration?, Finding>> = Memo()
    let marks: Memo<APIOperation.Place, SecretMarks> = Memo()
    let security: Locked<Security?> = Locked(nil)
    let aliases: Locked<OperationAliases?> = Locked(nil)
    let identifiers: Locked<Speller?> = Locked(nil)
    let titles: Locked<Speller?> = Locked(nil)
    /// The values under each key of `paths`, which may be repeated.
    let pathItems: Locked<[String: [Node]]?> = Locked(nil)
}
