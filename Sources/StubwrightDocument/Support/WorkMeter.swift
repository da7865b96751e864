/// How far the work has come, for a display that another thread draws. A stage is named by a literal, so it cannot
/// hold a user's data.
package enum WorkMeter {
    private struct Stage {
        let name: StaticString
        let total: Int
        var done: Int = 0
    }

    private static let stage: Locked<Stage?> = Locked(nil)

    /// As in "checking files, 12 of 40". Nil between stages.
    package static var reading: String? {
        stage.withLock { $0 }.map { "\($0.name), \($0.done) of \($0.total)" }
    }

    /// Runs a stage of `total` steps. `work` calls `advance` after each, on any thread.
    package static func measure<Output>(_ name: StaticString, steps total: Int, _ work: () -> Output) -> Output {
        stage.withLock { $0 = Stage(name: name, total: total) }
        defer { stage.withLock { $0 = nil } }
        return work()
    }

    package static func advance() { stage.withLock { $0?.done += 1 } }
}

extension Array where Element: Sendable {
    /// `parallelMap` as a stage of the `WorkMeter`.
    package func parallelMap<Output: Sendable>(as name: StaticString, _ transform: @Sendable (Element) -> Output)
        -> [Output]
    {
        WorkMeter.measure(name, steps: count) {
            parallelMap { element in
                defer { WorkMeter.advance() }
                return transform(element)
            }
        }
    }
}
