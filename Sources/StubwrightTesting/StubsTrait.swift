// Scoping traits came with Swift 6.1.
#if canImport(Testing) && compiler(>=6.1)
    import StubwrightStubs
    import StubwrightXCTest
    import Testing

    /// Gives each test, and each case of a parameterised test, stubs of its own, which it gets from `Stubs.current()`.
    public struct StubsTrait: TestTrait, SuiteTrait, TestScoping {
        fileprivate let contracts: [APIContract]
        fileprivate let sharedSession: Bool
        fileprivate let site: CallSite

        /// On a suite, it applies to each test inside.
        public var isRecursive: Bool { true }

        /// Called by Swift Testing. A test with several of these traits, as from its suite, gets one scope for them all.
        public func provideScope(
            for test: Test, testCase: Test.Case?, performing function: @Sendable () async throws -> Void
        ) async throws {
            guard testCase != nil, Stubs.enclosing.isEmpty else { return try await function() }
            let traits: [StubsTrait] = test.traits.compactMap { $0 as? StubsTrait }
            try await Stubs.scope(
                of: traits.flatMap(\.contracts), sharedSession: traits.contains(where: \.sharedSession),
                at: traits.last?.site ?? site, blamesStubs: true, reportingTo: failRunningTest, isolation: nil
            ) { _ in try await function() }
        }
    }

    extension Trait where Self == StubsTrait {
        /// Runs the test as if inside `withStubs`: `@Test(.stubs(CoinsAPI.contract))`.
        public static func stubs(
            _ contracts: APIContract..., sharedSession: Bool = false, fileID: StaticString = #fileID,
            filePath: StaticString = #filePath, line: UInt = #line
        ) -> StubsTrait {
            StubsTrait(contracts: contracts, sharedSession: sharedSession, site: CallSite(fileID, filePath, line))
        }
    }
#endif
