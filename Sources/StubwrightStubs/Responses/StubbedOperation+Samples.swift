import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder
import StubwrightSampling

extension StubbedOperation {
    /// Legal responses with the operation's first success status. Made for `@Test(arguments:)`.
    public var samples: [Stub] { samples(status: _operation.usualStatus) }

    /// Responses that between them show all that the contract lets vary: the fullest and the smallest, each optional
    /// property absent, each null, each enum value, each branch, and so on. Each is named for what it varies.
    ///
    /// The list is never empty. If it cannot be made, or has more than `limit`, a stub in it fails the test that adds
    /// it, and says why. If it leaves out anything else, its first stub says so in a warning.
    public func samples(status: Int, mediaType: String? = nil, seed: UInt64 = 0, limit: Int = 2000) -> [Stub] {
        let wanted: MediaType? = mediaType.map(MediaType.init)
        func text(of finding: Finding) -> String {
            finding.message + (finding.location.flatMap(_operation.embedded.origin).map { " (\($0))" } ?? "")
        }
        func unusable(_ finding: Finding) -> Stub {
            var stub: Stub = _operation.stub("samples", status: status)
            stub.defect = text(of: finding)
            return stub
        }
        do {
            let set: CoveringBodies = try _operation.sampler(status: status, mediaType: wanted, seed: seed)
                .coveringBodies(as: wanted, limit: max(2, limit), dates: _operation.embedded.dates)
            var seen: Set<[UInt8]> = []
            var stubs: [Stub] = set.samples.filter { seen.insert($0.body.bytes).inserted }.map { sample, body in
                var stub: Stub = _operation.stub(
                    "samples[\(sample.label)]", status: status, mediaType: body.mediaType?.text)
                stub.response.body = body.bytes
                stub.response.origin = .sample
                return stub
            }
            stubs[0].omissions = set.omissions.map(text)
            return stubs + [set.overflow].compactMap { $0 }.map(unusable)
        } catch {
            return [unusable(error)]
        }
    }
}

extension Generated.Operation {
    /// The first status from 200 to 299 that has a body, else 200.
    package var usualStatus: Int {
        guard let (contract, operation) = try? resolved() else { return 200 }
        let successes: [DeclaredResponse] = ((try? contract.responses(of: operation)) ?? []).filter {
            (200..<300).contains($0.key.status ?? 0)
                && (try? contract.body(of: $0, in: operation))?.contents.isEmpty == false
        }
        return successes.first?.key.status ?? 200
    }

    package func sampler(status: Int, mediaType: MediaType?, seed: UInt64 = 0) throws(Finding) -> Sampler {
        let (contract, operation): (Contract, APIOperation) = try resolved()
        return try Sampler(
            contract: contract, operation: operation, part: .response(.exact(status)), mediaType: mediaType, seed: seed)
    }
}
