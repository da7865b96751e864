import StubwrightHTTP

/// A request that came to a responder, as one contract reads it.
package struct ReceivedRequest<Original: Sendable>: Sendable {
    package let message: HTTPRequest
    let url: URLParts
    /// The request in the form in which the adapter got it.
    package let original: Original
    /// Nil for a request that is outside every contract.
    package let reading: RequestReading?
}
