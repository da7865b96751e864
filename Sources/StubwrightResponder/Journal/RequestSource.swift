/// Brings a responder requests from outside the process.
package protocol RequestSource: Sendable {
    /// Where it takes them.
    var url: String { get }

    /// Stops taking requests, and returns once the responder has all that had come.
    func drain()
}
