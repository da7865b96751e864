import StubwrightStubs
import StubwrightXCTest

/// Runs `body` with stubs of its own. When it ends, a request that had no stub or broke a contract fails the test here.
///
/// With `sharedSession`, the stubs also answer `URLSession.shared` and, on Apple platforms, the sessions that the app
/// makes from `.default` or `.ephemeral`. Tests that ask for that take turns.
public func withStubs<Output>(
    _ contracts: APIContract..., sharedSession: Bool = false, fileID: StaticString = #fileID,
    filePath: StaticString = #filePath, line: UInt = #line, body: (Stubs) throws -> Output
) rethrows -> Output {
    let site = CallSite(fileID, filePath, line)
    return try Stubs.scope(of: contracts, sharedSession: sharedSession, at: site, reportingTo: failRunningTest, body)
}

/// As the synchronous form. It waits for its turn with the shared session without blocking a thread.
public func withStubs<Output>(
    _ contracts: APIContract..., sharedSession: Bool = false, isolation: isolated (any Actor)? = #isolation,
    fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line,
    body: (Stubs) async throws -> Output
) async rethrows -> Output {
    try await Stubs.scope(
        of: contracts, sharedSession: sharedSession, at: CallSite(fileID, filePath, line), reportingTo: failRunningTest,
        isolation: isolation, body)
}

extension Stubs {
    /// The stubs of the `.stubs` trait, or of the innermost `withStubs`. Anywhere else, asking fails the test.
    public static func current(
        fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line
    ) -> Stubs {
        if let stubs = enclosing.last { return stubs }
        let site = CallSite(fileID, filePath, line)
        failRunningTest(
            StubFailure("there are no current stubs: give the test the .stubs trait, or use withStubs", at: site))
        let none = Stubs([], at: site, blamesStubs: false)
        _ = none.finish()
        return none
    }
}
