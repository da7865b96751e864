import StubwrightStubs

#if canImport(Testing)
    import Testing
#endif
#if canImport(XCTest)
    import XCTest
#endif

extension StubFailure {
    /// Fails the running test. Call it on the test's own task or thread: Swift Testing knows the test only there.
    ///
    /// Each framework's call passes silently under the other, so where no Swift Testing test is in sight, both are made.
    /// A detached task under Swift Testing then still fails the run, though no test is named.
    package func report() {
        guard !isWarning else { return print(warningLine) }
        #if canImport(Testing)
            let location = SourceLocation(
                fileID: site.fileID.description, filePath: site.filePath.description, line: max(1, Int(site.line)),
                column: 1)
            Issue.record(Comment(rawValue: message), sourceLocation: location)
            guard Test.current == nil else { return }
        #endif
        #if canImport(XCTest)
            XCTFail(message, file: site.filePath, line: site.line)
        #endif
    }
}
