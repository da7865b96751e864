import StubwrightContract

/// A contract at the base URL that a test has given it.
struct RoutedContract: Sendable {
    let embedded: EmbeddedContract
    let router: Router
}
