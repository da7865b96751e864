import Foundation
import StubwrightDocument
import StubwrightResponder

/// Why `Stubs.serve(_:)` could not start a server.
public struct ServeError: LocalizedError, CustomStringConvertible {
    /// What went wrong.
    public let description: String

    /// The same text, for `localizedDescription`.
    public var errorDescription: String? { description }
}

extension Stubs {
    /// Serves these stubs to other processes, such as the app in a UI test, on a free port of 127.0.0.1.
    ///
    /// It returns the base URL to give them, with the contract's base path and no final slash. Their requests are
    /// answered, checked and recorded like any other. The server stops when the stubs finish.
    public func serve(
        _ contract: APIContract, fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line
    ) throws -> URL {
        let own: [Int] = apis.indices.filter { apis[$0].embedded === contract.embedded }
        guard let index = own.first(where: { apis[$0].router.baseURL == contract.baseURL }) ?? own.first else {
            throw ServeError(description: reasonForAbsence(of: contract))
        }
        let map = URLMap(apis[index].router, baseURL: contract.baseURL)
        let source: (any RequestSource)?
        do {
            source = try responder.source(named: "\(index)\(map.basePath)") {
                try StubServer(for: self, map: map, at: CallSite(fileID, filePath, line))
            }
        } catch {
            throw ServeError(description: "\(error)")
        }
        guard let url = source.flatMap({ URL(string: $0.url) }) else {
            throw ServeError(description: "these stubs have finished, so they serve nothing")
        }
        return url
    }

    /// Why a contract is not among `apis`.
    func reasonForAbsence(of contract: APIContract) -> String {
        do { _ = try contract.embedded.parsed() } catch { return contract.embedded.text(of: error) }
        return "these stubs were not given the contract \(contract.embedded.name)"
    }
}
