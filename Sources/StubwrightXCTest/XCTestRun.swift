import StubwrightStubs

#if canImport(XCTest)
    import XCTest
#endif

/// Tells which framework is running. Each one's failure call passes silently under the other or, on toolchains that
/// bridge the two, is reported by it.
package enum XCTestRun {
    /// SwiftPM runs each framework in a process of its own, and tells the one for Swift Testing so.
    package static var isRuledOut: Bool { CommandLine.arguments.contains("swift-testing") }

    package static var isInProgress: Bool {
        #if canImport(Darwin)
            // Xcode runs both in one process. XCTest exports this function for its assertions to use.
            typealias CurrentCase = @convention(c) () -> UnsafeRawPointer?
            let symbol: UnsafeMutableRawPointer? = dlsym(dlopen(nil, RTLD_LAZY), "_XCTCurrentTestCase")
            return symbol.flatMap { unsafeBitCast($0, to: CurrentCase.self)() } != nil
        #else
            return !isRuledOut
        #endif
    }
}

@Sendable package func failXCTest(_ failure: StubFailure) {
    #if canImport(XCTest)
        XCTFail(failure.message, file: failure.site.filePath, line: failure.site.line)
    #endif
}

/// Stops the run if there is no XCTest case to fail, since the test would pass.
@Sendable func failXCTestOrStop(_ failure: StubFailure) {
    guard XCTestRun.isInProgress else {
        fatalError(
            "\(failure.message)\nNo XCTest case is running. Under Swift Testing, import StubwrightTesting.",
            file: failure.site.filePath, line: failure.site.line)
    }
    failXCTest(failure)
}
