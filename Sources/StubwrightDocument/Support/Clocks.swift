#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

package enum Clocks {
    /// Seconds that never go back.
    package static var steady: Double { seconds(on: CLOCK_MONOTONIC) }
    /// The seconds of processor time that this thread has used.
    package static var thread: Double { seconds(on: CLOCK_THREAD_CPUTIME_ID) }

    private static func seconds(on clock: clockid_t) -> Double {
        var time = timespec()
        clock_gettime(clock, &time)
        return Double(time.tv_sec) + Double(time.tv_nsec) / 1e9
    }
}
