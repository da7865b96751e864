/// How a sample of a pattern looks, where the pattern leaves a choice.
package enum PatternStyle {
    /// No optional part, and letters and digits in order: `ABC-1234`.
    case plain
    /// The optional parts too, with short numbers: `+071.42`.
    case short
    /// Long enough for many samples to differ.
    case varied
}

extension Pattern {
    /// A readable string that matches and has a number of code points in `length`, or nil if none was found.
    ///
    /// Nil does not prove that there is none. The result depends only on the values of `generator.next()`.
    package func sample(
        length: ClosedRange<Int>, style: PatternStyle = .varied, using generator: inout some RandomNumberGenerator
    ) -> String? {
        guard let syntax = try? PatternParser.parse(source) else { return nil }
        var sampler = PatternSampler(syntax, length: length, style: style, seed: generator.next())
        while var text = sampler.nextCandidate() {
            guard length.contains(text.unicodeScalars.count) else { continue }
            if text.withUTF8({ search($0, steps: 100_000 + Self.stepsPerByte * $0.count) }) == .match { return text }
        }
        return nil
    }
}
