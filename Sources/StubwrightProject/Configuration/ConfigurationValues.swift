import StubwrightDocument

/// Reading a configuration's values, with a located error for each way that one can be wrong.
extension Node {
    func configurationError(_ message: String) -> Finding { Finding(.configuration, message, at: self) }

    private func mustBe(_ expectation: String) -> Finding {
        configurationError(
            "\(key?.brief ?? (parent == nil ? "the configuration" : "this")) must be \(expectation), not \(brief)")
    }

    /// A mapping with keys of the user's choice. A key with nothing after it is an empty one.
    func mapping() throws(Finding) -> [Member] {
        guard kind == .object || kind == .null else { throw mustBe("a mapping") }
        return members
    }

    /// A mapping with none but these keys.
    @discardableResult
    func fields(_ known: [String]) throws(Finding) -> Node {
        for member in try mapping() where !known.contains(member.name) {
            throw member.key.unknown("key", among: known)
        }
        return self
    }

    /// The error for a name that is not among those possible, with a suggestion.
    func unknown(_ noun: String, among known: [String]) -> Finding {
        let near: String? = Spelling.suggestion(for: scalarText ?? "", among: known)
        let hint: String =
            near.map { "; did you mean \($0.quoted)?" }
            ?? (known.isEmpty ? "" : "; use \(known.listed("or", most: 12))")
        return configurationError("unknown \(noun) \(brief)\(hint)")
    }

    func field(_ name: String) throws(Finding) -> Node {
        guard let value = self[name] else { throw configurationError("\(name.quoted) is missing here") }
        return value
    }

    /// A list, where one item may stand without brackets.
    var oneOrMany: [Node] { kind == .array ? items : kind == .null ? [] : [self] }

    func text() throws(Finding) -> String {
        guard let text = scalarText, !text.isEmpty, !text.utf8.contains(0) else { throw mustBe("some text") }
        return text
    }

    func flag() throws(Finding) -> Bool {
        guard let bool else { throw mustBe("true or false") }
        return bool
    }
}
