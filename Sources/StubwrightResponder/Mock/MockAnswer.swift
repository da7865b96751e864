import StubwrightDocument
import StubwrightHTTP

/// What a mock sends, and what its log says about that.
package struct MockAnswer: Sendable {
    private static let mostFindings: Int = 100

    package var response: HTTPResponse
    /// The file that answered, or else a few words.
    package var origin: String
    /// Set where the body is still to be written, as `application/problem+json` with this detail.
    package var problem: String?
    /// What is wrong with the contract or the fixtures, as opposed to the request.
    package var findings: [Finding] = []
    package var notes: [String] = []
    /// Whether this body has not been sent before.
    package var isNew: Bool = false

    package init(_ response: HTTPResponse, origin: String) {
        self.response = response
        self.origin = origin
    }

    /// The detail quotes nothing of the request.
    package init(problem status: Int, _ detail: String, headers: HTTPHeaders = [:]) {
        response = HTTPResponse(status: status, headers: headers)
        origin = detail
        problem = detail
    }

    /// The response, with these findings in it if it is a problem. They must have been masked.
    package func response(listing masked: [Finding]) -> HTTPResponse {
        guard let problem else { return response }
        let first: Finding? = masked.first { $0.severity == .error }
        let words: [String] = first.map { [$0.message] + $0.notes.prefix(1).map(\.message) } ?? [problem]
        let listed: [JSON] = masked.prefix(Self.mostFindings).map { finding in
            var item: JSON = [
                "rule": .string(finding.rule.rawValue), "severity": .string(finding.severity.rawValue),
                "message": .string(finding.message),
            ]
            item["pointer"] = finding.pointer.map(JSON.string)
            item["notes"] = finding.notes.isEmpty ? nil : .array(finding.notes.map { .string($0.message) })
            return item
        }
        return HTTPResponse(
            problem: response.status, detail: words.joined(separator: "; "), findings: listed, headers: response.headers
        )
    }
}
