import StubwrightContract
import StubwrightHTTP

/// A contract at the base URL that a test has given it.
struct RoutedContract: Sendable {
    let embedded: EmbeddedContract
    let router: Router

    /// Nil unless the request calls an operation that has no member.
    func leftOutCall(_ request: HTTPRequest) -> LeftOutCall? {
        embedded.leftOutRouter(baseURL: router.baseURL).flatMap { LeftOutCall(request, by: $0) }
    }
}
