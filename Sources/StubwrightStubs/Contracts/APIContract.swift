import Foundation

/// An API's contract, as generated code carries it: `CoinsAPI.contract`.
public struct APIContract: Sendable {
    package let embedded: EmbeddedContract
    /// Takes the place of the contract's servers.
    var baseURL: String?
    /// Nil where the generated file has none.
    package var defaults: Generated.Defaults?

    init(embedded: EmbeddedContract, defaults: Generated.Defaults?) {
        self.defaults = defaults
        self.embedded = embedded
    }

    /// The same API at a staging or self-hosted base URL, and nowhere else.
    public func at(_ baseURL: URL) -> APIContract { at(baseURL.absoluteString) }

    /// The same API at a staging or self-hosted base URL, and nowhere else.
    public func at(_ baseURL: String) -> APIContract {
        var moved: APIContract = self
        moved.baseURL = baseURL
        return moved
    }
}
