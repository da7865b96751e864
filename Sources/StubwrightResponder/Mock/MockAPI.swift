import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSampling

/// One contract with its fixtures. An operation's answers are worked out at its first request. Safe to use from any thread.
package final class MockAPI: Sendable {
    package let checker: ExchangeChecker
    /// By their operations' identifiers.
    private let fixtures: [String: OperationFixtures]
    private let cipher: (any Cipher)?
    private let dates: DateHabits
    private let choosers: [String: Locked<AnswerChooser?>]

    package init(
        checker: ExchangeChecker, fixtures: [String: OperationFixtures], cipher: (any Cipher)?, dates: DateHabits
    ) {
        self.checker = checker
        self.fixtures = fixtures
        self.cipher = cipher
        self.dates = dates
        choosers = Dictionary(checker.bodies.contract.operations.map { ($0.identifier, Locked(nil)) }) { first, _ in
            first
        }
    }

    /// Nil for a call that found no operation.
    func answer(_ call: inout MockCall, rules: RuleSettings) -> MockAnswer? {
        guard let operation = call.verdict.operation else { return nil }
        return choosers[operation.identifier]?.withLock { stored in
            let chooser: AnswerChooser =
                stored
                ?? AnswerChooser(
                    of: operation, fixtures: fixtures[operation.identifier] ?? OperationFixtures(), checker: checker,
                    rules: rules, maker: ResponseMaker(checker: checker.bodies, cipher: cipher, dates: dates))
            stored = chooser
            return chooser.answer(&call)
        }
    }
}
