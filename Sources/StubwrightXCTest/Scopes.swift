import StubwrightStubs

/// Fails the running test, in the way of one framework or another.
package typealias Reporter = @Sendable (StubFailure) -> Void

extension [StubFailure] {
    /// Call it on the test's own task or thread: Swift Testing knows the test only there.
    package func report(to fail: Reporter) {
        for failure in self { failure.isWarning ? print(failure.warningLine) : fail(failure) }
    }
}

extension [String] {
    package func report(at site: CallSite, to fail: Reporter) { map { StubFailure($0, at: site) }.report(to: fail) }
}

/// The life of a scope around a closure.
extension Stubs {
    /// An enclosing scope that has the shared session would never hand it over.
    private static var enclosingHasSharedSession: Bool { enclosing.contains(where: \.hasSharedSession) }

    package static func scope<Output>(
        of contracts: [APIContract], sharedSession: Bool, at site: CallSite, reportingTo reporter: Reporter,
        _ body: (Stubs) throws -> Output
    ) rethrows -> Output {
        let stubs = Stubs(contracts, at: site, blamesStubs: false, enclosesTask: true)
        if sharedSession { stubs.takeSharedSession(waiting: enclosingHasSharedSession ? 0 : 60) }
        // Also when the body throws, since a violation is often the reason.
        defer { stubs.verified().report(to: reporter) }
        return try $enclosing.withValue(enclosing + [stubs]) { try body(stubs) }
    }

    package static func scope<Output>(
        of contracts: [APIContract], sharedSession: Bool, at site: CallSite, blamesStubs: Bool = false,
        reportingTo reporter: Reporter, isolation: isolated (any Actor)?, _ body: (Stubs) async throws -> Output
    ) async rethrows -> Output {
        let stubs = Stubs(contracts, at: site, blamesStubs: blamesStubs, enclosesTask: true)
        if sharedSession, enclosingHasSharedSession {
            stubs.takeSharedSession(waiting: 0)
        } else if sharedSession {
            await stubs.takeSharedSessionInTurn()
        }
        let output: Output
        do {
            output = try await $enclosing.withValue(
                enclosing + [stubs], operation: { try await body(stubs) }, isolation: isolation)
        } catch {
            await stubs.verifiedWhenSettled().report(to: reporter)
            throw error
        }
        await stubs.verifiedWhenSettled().report(to: reporter)
        return output
    }
}
