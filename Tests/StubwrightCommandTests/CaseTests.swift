import Foundation
import Testing

private let folder = repository.appendingPathComponent("Tests/StubwrightCommandTests/Cases")

private struct Expectation: Decodable {
    let operation: String
    let part: String
    let status: Int?
    let mediaType: String?
    let expect: String
    let pointer: String?
    let why: String
}

private func caseNames() throws -> [String] {
    try FileManager.default.contentsOfDirectory(atPath: folder.path).filter { !$0.hasPrefix(".") }.sorted()
}

/// Each folder is a matter that some validator got wrong; `source` in its case.json names the report.
@Test(arguments: try caseNames())
func knownPitfallGetsTheRightVerdict(name: String) throws {
    let place = folder.appendingPathComponent(name)
    let expected = try JSONDecoder().decode(
        Expectation.self, from: Data(contentsOf: place.appendingPathComponent("case.json")))
    var arguments = [
        "validate", "payload.json", "--contract", "contract.yaml", "--format", "json", "--operation",
        expected.operation,
    ]
    arguments += expected.status.map { ["--status", String($0)] } ?? ["--request"]
    arguments += expected.mediaType.map { ["--media-type", $0] } ?? []
    let outcome = try Sandbox().run(arguments, in: place.path)
    #expect(
        outcome.status == ["valid", "invalid", "contract-error"].firstIndex(of: expected.expect), "\(expected.why)")
    let pointers = try outcome.report().findings.filter { $0.severity == "error" }.map(\.pointer)
    #expect(expected.pointer == nil || pointers == [expected.pointer], "\(expected.why)")
}
