import Foundation
import Testing

@testable import StubwrightStubs

@Test func aLaterReleaseDoesNotBeginTheDelayAgain() {
    let (delay, start) = (ResponseDelay(seconds: 5), DispatchTime.now())
    #expect(delay.end(ifBegunAt: start) == start + 5.0)
    #expect(delay.end(ifBegunAt: start + 60.0) == start + 5.0)
}
