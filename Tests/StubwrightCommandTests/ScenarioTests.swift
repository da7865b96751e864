import Foundation
import Testing

private let folder = repository.appendingPathComponent("Tests/StubwrightCommandTests/Scenarios")

/// The `case.json` of a small project.
private struct Scenario: Decodable {
    struct Step: Decodable {
        /// Files to write first, by path.
        let write: [String: String]?
        /// The tool's arguments, in which `{url}` is the address of a server that gives the file's `answers`.
        let run: [String]
        let exit: Statuses
        /// Rules that must be among the errors.
        let errors: [String]?
        let warnings: Int?
        let says: [String]?
        /// Text that must be in neither the output nor a file that the step wrote.
        let never: [String]?
        let unchanged: [String]?
    }

    /// One exit status, or a list of them.
    struct Statuses: Decodable {
        let all: [Int]

        init(from decoder: any Decoder) throws { all = try (try? [Int](from: decoder)) ?? [Int(from: decoder)] }
    }

    let about: String
    let steps: [Step]
}

private func files(under root: URL) throws -> [String: Data] {
    try FileManager.default.subpathsOfDirectory(atPath: root.path).reduce(into: [:]) { files, path in
        files[path] = try? Data(contentsOf: root.appendingPathComponent(path))
    }
}

/// A scenario's `answers` maps each path to `[status, body, headers]`.
private func replies(in text: Data) throws -> [String: LoopbackServer.Reply] {
    let scenario = try #require(try JSONSerialization.jsonObject(with: text) as? [String: Any])
    return try (scenario["answers"] as? [String: [Any]] ?? [:]).mapValues { answer in
        let body = try JSONSerialization.data(withJSONObject: answer[1], options: [.fragmentsAllowed, .sortedKeys])
        return .answer(
            try #require(answer[0] as? Int), String(decoding: body, as: UTF8.self),
            headers: try #require(answer[2] as? [String: String]))
    }
}

private func take(_ step: Scenario.Step, in box: Sandbox, url: String, about: Comment) throws {
    for (path, text) in step.write ?? [:] { try box.write(text, to: path) }
    let before = try files(under: box.root)
    let readsReport = step.errors != nil || step.warnings != nil
    let outcome = try box.run(
        step.run.map { $0.replacingOccurrences(of: "{url}", with: url) } + (readsReport ? ["--format", "json"] : []))
    let output = outcome.output + outcome.errors
    #expect(step.exit.all.contains(outcome.status), "\(about)\n\(step.run)\n\(output)")
    if readsReport {
        let findings = try outcome.report().findings
        #expect(Set(findings.filter { $0.severity == "error" }.map(\.rule)).isSuperset(of: step.errors ?? []), about)
        let warnings = findings.filter { $0.severity == "warning" }
        #expect(warnings.count == step.warnings ?? warnings.count, about)
    }
    let after = try files(under: box.root)
    let written = after.filter { before[$0.key] != $0.value }.map { String(decoding: $0.value, as: UTF8.self) }
    for text in step.says ?? [] { #expect(output.contains(text), about) }
    for text in step.never ?? [] { #expect(!([output] + written).contains { $0.contains(text) }, about) }
    for path in step.unchanged ?? [] { #expect(before[path] != nil && before[path] == after[path], about) }
}

private func scenarioNames() throws -> [String] {
    try FileManager.default.contentsOfDirectory(atPath: folder.path).filter { !$0.hasPrefix(".") }.sorted()
}

/// Each folder is a project as people, generators or exporters really write one.
@Test(arguments: try scenarioNames())
func smallProjectGetsTheRightResult(name: String) throws {
    var project = try files(under: folder.appendingPathComponent(name))
    let text = try #require(project["case.json"])
    project["case.json"] = nil
    let scenario = try JSONDecoder().decode(Scenario.self, from: text)
    let box = try Sandbox()
    for (path, data) in project { try box.write(data, to: path) }
    func takeSteps(url: String) throws {
        for step in scenario.steps { try take(step, in: box, url: url, about: "\(scenario.about)") }
    }
    let answers = try replies(in: text)
    guard !answers.isEmpty else { return try takeSteps(url: "") }
    try LoopbackServer.run { request in
        answers[request.line.components(separatedBy: CharacterSet(charactersIn: " ?"))[1]] ?? .answer(404, "{}")
    } during: {
        try takeSteps(url: $0.url)
    }
}
