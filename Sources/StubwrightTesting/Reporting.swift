import StubwrightStubs
import StubwrightXCTest

#if canImport(Testing)
    import Testing
#endif

/// Tells the framework that is running, and only that one. Where neither shows a running test, as in a detached task
/// under Xcode, both are told: the run still fails, though no test is named.
@Sendable func failRunningTest(_ failure: StubFailure) {
    #if canImport(Testing)
        guard Test.current != nil || !XCTestRun.isInProgress else { return failXCTest(failure) }
        let site: CallSite = failure.site
        let location = SourceLocation(
            fileID: site.fileID.description, filePath: site.filePath.description, line: max(1, Int(site.line)),
            column: 1)
        Issue.record(Comment(rawValue: failure.message), sourceLocation: location)
        guard Test.current == nil, !XCTestRun.isRuledOut else { return }
    #endif
    failXCTest(failure)
}
