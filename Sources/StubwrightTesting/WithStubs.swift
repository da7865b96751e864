import StubwrightStubs

/// Runs `body` with stubs of its own. When it ends, a request that had no stub or broke a contract fails the test here.
///
/// With `sharedSession`, the stubs also answer `URLSession.shared`. Tests that ask for that take turns.
public func withStubs<Output>(
    _ contracts: APIContract..., sharedSession: Bool = false, fileID: StaticString = #fileID,
    filePath: StaticString = #filePath, line: UInt = #line, body: (Stubs) throws -> Output
) rethrows -> Output {
    let stubs = Stubs(contracts, at: CallSite(fileID, filePath, line), blamesStubs: false)
    if sharedSession { stubs.takeSharedSessionBlocking() }
    // Also when the body throws, since a violation is often the reason.
    defer { for failure in stubs.verified() { failure.report() } }
    return try Stubs.$enclosing.withValue(Stubs.enclosing + [stubs]) { try body(stubs) }
}

/// Runs `body` with stubs of its own. When it ends, a request that had no stub or broke a contract fails the test here.
///
/// With `sharedSession`, the stubs also answer `URLSession.shared`. Tests that ask for that take turns.
public func withStubs<Output>(
    _ contracts: APIContract..., sharedSession: Bool = false, isolation: isolated (any Actor)? = #isolation,
    fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line,
    body: (Stubs) async throws -> Output
) async rethrows -> Output {
    let stubs = Stubs(contracts, at: CallSite(fileID, filePath, line), blamesStubs: false)
    return try await stubs.scope(sharedSession: sharedSession, isolation: isolation) { try await body(stubs) }
}

extension Stubs {
    /// Innermost last.
    @TaskLocal static var enclosing: [Stubs] = []

    /// The stubs of the `.stubs` trait, or of the innermost `withStubs`. Anywhere else, asking fails the test.
    public static func current(
        fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line
    ) -> Stubs {
        if let stubs = enclosing.last { return stubs }
        let site = CallSite(fileID, filePath, line)
        StubFailure("there are no current stubs: give the test the .stubs trait, or use withStubs", at: site).report()
        let none = Stubs([], at: site, blamesStubs: false)
        _ = none.finish()
        return none
    }

    /// An enclosing scope that has the shared session would never hand it over.
    private static var enclosingHasSharedSession: Bool { enclosing.contains(where: \.hasSharedSession) }

    func takeSharedSessionBlocking() { takeSharedSession(waiting: Self.enclosingHasSharedSession ? 0 : 60) }

    func scope<Output>(
        sharedSession: Bool, isolation: isolated (any Actor)?, _ body: () async throws -> Output
    ) async rethrows -> Output {
        if sharedSession, Self.enclosingHasSharedSession {
            takeSharedSessionBlocking()
        } else if sharedSession {
            await takeSharedSessionInTurn()
        }
        let output: Output
        do {
            output = try await Self.$enclosing.withValue(Self.enclosing + [self], operation: body, isolation: isolation)
        } catch {
            for failure in await verifiedWhenSettled() { failure.report() }
            throw error
        }
        for failure in await verifiedWhenSettled() { failure.report() }
        return output
    }
}
