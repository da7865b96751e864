import StubwrightContract
import StubwrightDocument

/// The responses that one operation has, and what each answers: one for each fixture, and one for each response that
/// the contract declares.
package struct ResponseCatalog: Sendable {
    package struct Entry: Sendable {
        package let key: ResponseKey
        /// The status that stands for the key.
        package let status: Int
        package let response: CannedResponse
        /// The contract's description of the response.
        package let summary: String?
        /// Nil for a response that was made from the contract alone.
        package let fixture: ResponseFixture?
    }

    /// A declared response for which no answer could be made.
    package struct Gap: Sendable {
        package let declared: DeclaredResponse
        package let cause: Finding
    }

    package let operation: APIOperation
    /// The contract's responses, in its order.
    package private(set) var declared: [DeclaredResponse] = []
    /// Why the contract's responses could not be listed.
    package private(set) var defect: Finding?
    /// The fixtures' responses, then the contract's.
    package private(set) var entries: [Entry] = []
    package private(set) var gaps: [Gap] = []

    /// `isReplaced` tells whether a fixture takes a declared response's place. Any other fixture stands beside it.
    package init(
        of operation: APIOperation, fixtures: [ResponseFixture], using maker: inout ResponseMaker,
        isReplaced: (ResponseKey) -> Bool
    ) {
        self.operation = operation
        do {
            declared = try maker.contract.responses(of: operation)
        } catch {
            defect = error
        }
        for fixture in fixtures { entries.append(entry(from: fixture, using: maker)) }
        for response in declared where !isReplaced(response.key) {
            do {
                entries.append(try entry(for: response, using: &maker))
            } catch {
                gaps.append(Gap(declared: response, cause: error))
            }
        }
    }

    private func entry(from fixture: ResponseFixture, using maker: ResponseMaker) -> Entry {
        let status: Int = status(for: fixture.key)
        let declaration: BodyDeclaration? = try? maker.contract.body(.response(fixture.key), of: operation)
        return Entry(
            key: fixture.key, status: status,
            response: maker.response(from: fixture, status: status, declaration: declaration),
            summary: declaration?.node["description"]?.string, fixture: fixture)
    }

    private func entry(for response: DeclaredResponse, using maker: inout ResponseMaker) throws(Finding) -> Entry {
        guard declared.first(where: { $0.key == response.key })?.node == response.node else {
            throw Finding(.invalidContract, "the response is declared twice", at: nil)
        }
        let status: Int = status(for: response.key)
        let declaration: BodyDeclaration = try maker.contract.body(of: response, in: operation)
        let made: CannedResponse = try maker.response(
            to: operation.method, status: status, declaration: declaration,
            subject: BodyPart.response(response.key).phrase(of: operation))
        return Entry(
            key: response.key, status: status, response: made, summary: declaration.node["description"]?.string,
            fixture: nil)
    }

    /// The status that stands for a key: for a range or `default`, one that no narrower response claims. `default` is
    /// an error beside a success.
    func status(for key: ResponseKey) -> Int {
        let keys: Set<ResponseKey> = Set(declared.map(\.key))
        switch key {
        case .exact(let status): return status
        case .family(let hundreds):
            return (hundreds * 100..<hundreds * 100 + 100).first { !keys.contains(.exact($0)) } ?? hundreds * 100
        case .fallback:
            let hasSuccess: Bool = keys.contains { ($0.status ?? 400) < 400 }
            let usual: [Int] = (hasSuccess ? [] : [200]) + [500, 503, 502, 400]
            return (usual + (401..<600) + (200..<400)).first {
                !keys.contains(.exact($0)) && !keys.contains(.family(hundreds: $0 / 100))
            } ?? 500
        }
    }
}

extension [DeclaredResponse] {
    /// A status for each of these that is an error, whether or not an answer can be made for it.
    package var errorStatuses: [Int] { map(\.key).filter(\.isFailure).compactMap(\.status) }
}
