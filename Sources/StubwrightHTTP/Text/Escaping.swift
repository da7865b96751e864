import StubwrightDocument

/// How text was made safe for the place where it stands.
package enum Escaping: Sendable {
    case verbatim
    case percent
    /// Percent-escapes, and `+` for a space.
    case form
}
