extension Pattern {
    /// A readable string that matches and has a number of code points in `length`, or nil if none was found.
    ///
    /// Nil does not prove that there is none. The result depends only on the values of `generator.next()`.
    package func sample(length: ClosedRange<Int>, using generator: inout some RandomNumberGenerator) -> String? {
        guard let syntax = try? PatternParser.parse(source) else { return nil }
        var sampler = PatternSampler(syntax, length: length, seed: generator.next())
        while var text = sampler.nextCandidate() {
            guard length.contains(text.unicodeScalars.count) else { continue }
            if text.withUTF8({ search($0, steps: 100_000 + Self.stepsPerByte * $0.count) }) == .match { return text }
        }
        return nil
    }
}
