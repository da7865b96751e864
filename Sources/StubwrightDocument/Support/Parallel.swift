#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

private var processorCount: Int { max(1, sysconf(Int32(_SC_NPROCESSORS_ONLN))) }

extension Array where Element: Sendable {
    /// `map` on every core, with results in order. On threads rather than Dispatch, which takes longer to load than
    /// a small project takes to check.
    /// - Parameter least: the fewest elements that are worth starting threads for.
    package func parallelMap<Output: Sendable>(fromCount least: Int = 3, _ transform: @Sendable (Element) -> Output)
        -> [Output]
    {
        guard count >= least else { return map(transform) }
        let threads: Int = Swift.min(count, processorCount)
        let next: Locked<Int> = Locked(0)
        return [Output](unsafeUninitializedCapacity: count) { outputs, filled in
            let slots: UnsafeMutableBufferPointer<Output> = outputs
            DeepStack.run(threads: threads, stackSize: 8 << 20) {
                while case let index = next.takeNext(), index < count {
                    slots.initializeElement(at: index, to: transform(self[index]))
                }
            }
            filled = count
        }
    }
}
