import StubwrightDocument
import StubwrightHTTP

/// A value that a reader found in text under a name that may make it secret.
struct NamedValue {
    let range: Range<Int>
    let naming: Naming
    var escaping: Escaping = .verbatim
    /// How many bytes of quotes stand on each side.
    var quotes: Int = 0
}
