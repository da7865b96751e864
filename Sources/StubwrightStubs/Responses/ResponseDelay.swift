import Foundation
import StubwrightDocument

/// The wait before one answer. It is served once, however many steps a held answer is released in.
struct ResponseDelay: Sendable {
    private let seconds: TimeInterval
    private let deadline: Locked<DispatchTime?> = Locked(nil)

    init(seconds: TimeInterval) { self.seconds = seconds }

    /// Only the first call begins the wait.
    func end(ifBegunAt now: DispatchTime) -> DispatchTime {
        deadline.withLock { deadline in
            let end: DispatchTime = deadline ?? now + seconds
            deadline = end
            return end
        }
    }
}
