extension Node {
    /// The value as a message shows it: a short scalar as written, anything else by its kind.
    /// A finding that shows a payload's value this way also lists it among its `quotes`.
    package var brief: String {
        switch kind {
        case .boolean: cursor.isTrue ? "true" : "false"
        case .number: cursor.text.count > 40 ? "a long number" : cursor.text.string
        case .string: UnsafeBytes(rebasing: cursor.text.prefix(400)).string.quoted
        case .null, .array, .object: kind.noun
        }
    }
}
