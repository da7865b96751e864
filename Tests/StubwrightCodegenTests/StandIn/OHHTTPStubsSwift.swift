// Stands in for the Swift helpers of OHHTTPStubs 9, which SwiftPM builds as a module of their own.
import Foundation

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

// swift-format-ignore: AlwaysUseLowerCamelCase
extension URLRequest {
    /// The last body that `httpBody` was given, even if it has none now. Nil for a stream and for an upload task's.
    public var ohhttpStubs_httpBody: Data? {
        value(forHTTPHeaderField: "Stand-In-Body").flatMap { Data(base64Encoded: $0) }
    }
}
