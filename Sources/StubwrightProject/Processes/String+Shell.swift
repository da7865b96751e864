import StubwrightDocument

extension String {
    /// As one word of a shell script, whatever it holds.
    package var shellQuoted: String { "'" + split(atEach: "'").joined(separator: "'\\''") + "'" }

    /// A path as one word of a shell command.
    package var shellWord: String {
        let isPlain: Bool = !hasPrefix("-") && utf8.allSatisfy { $0.isASCIIAlphanumeric || "/._-".utf8.contains($0) }
        return isPlain ? self : ("./" + self).shellQuoted
    }
}
