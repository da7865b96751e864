import StubwrightDocument

/// One way of settling the doubts that text leaves, such as whether `12` is a number or a string.
final class Interpretation {
    private let isSecond: Bool
    private var hadDoubt: Bool = false

    private init(isSecond: Bool) { self.isSecond = isSecond }

    /// Whether to take the less likely choice, where there is one.
    func chooses(second isPossible: Bool) -> Bool {
        hadDoubt = hadDoubt || isPossible
        return isSecond && isPossible
    }

    /// What the likelier reading gives, unless that is unsound and the other is sound.
    static func best<Value>(
        _ read: (Interpretation) throws(Finding) -> Value, isSound: (Value) -> Bool
    ) throws(Finding) -> Value {
        let first = Interpretation(isSecond: false)
        let result: Result<Value, Finding> = Result { () throws(Finding) in try read(first) }
        if first.hadDoubt, (try? result.get()).map(isSound) != true,
            let other = try? read(Interpretation(isSecond: true)), isSound(other)
        {
            return other
        }
        return try result.get()
    }
}
