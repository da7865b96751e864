#if canImport(XCTest)
    import StubwrightStubs
    import XCTest

    extension XCTestCase {
        /// Stubs for the running test, which are verified at its teardown. Call it in `setUp` or in the test.
        ///
        /// With `sharedSession`, the stubs also answer the sessions that they did not make, as with `withStubs`.
        public func makeStubs(
            _ contracts: APIContract..., sharedSession: Bool = false, fileID: StaticString = #fileID,
            filePath: StaticString = #filePath, line: UInt = #line
        ) -> Stubs {
            let stubs = Stubs(contracts, at: CallSite(fileID, filePath, line), blamesStubs: true)
            // XCTest runs one test at a time, so whoever has the session will not give it up.
            if sharedSession { stubs.takeSharedSession(waiting: 0) }
            addTeardownBlock { stubs.verified().report(to: failXCTest) }
            return stubs
        }
    }
#endif
