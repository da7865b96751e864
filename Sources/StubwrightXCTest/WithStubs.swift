import StubwrightStubs

/// Runs `body` with stubs of its own. When it ends, a request that had no stub or broke a contract fails the XCTest case.
@_disfavoredOverload
public func withStubs<Output>(
    _ contracts: APIContract..., sharedSession: Bool = false, fileID: StaticString = #fileID,
    filePath: StaticString = #filePath, line: UInt = #line, body: (Stubs) throws -> Output
) rethrows -> Output {
    let site = CallSite(fileID, filePath, line)
    return try Stubs.scope(of: contracts, sharedSession: sharedSession, at: site, reportingTo: failXCTestOrStop, body)
}

/// As the synchronous form. It waits for its turn with the shared session without blocking a thread.
@_disfavoredOverload
public func withStubs<Output>(
    _ contracts: APIContract..., sharedSession: Bool = false, isolation: isolated (any Actor)? = #isolation,
    fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line,
    body: (Stubs) async throws -> Output
) async rethrows -> Output {
    try await Stubs.scope(
        of: contracts, sharedSession: sharedSession, at: CallSite(fileID, filePath, line),
        reportingTo: failXCTestOrStop,
        isolation: isolation, body)
}
