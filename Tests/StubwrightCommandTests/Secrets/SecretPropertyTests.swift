import Foundation
import Testing

extension Sandbox {
    /// Runs the tool, and returns all that it printed and the text of each file that it wrote.
    fileprivate func shown(by arguments: [String], environment: [String: String] = [:]) throws -> String {
        func files() throws -> [String: Data] {
            let paths = try FileManager.default.subpathsOfDirectory(atPath: root.path)
            return Dictionary(uniqueKeysWithValues: paths.map { ($0, (try? Data(contentsOf: url($0))) ?? Data()) })
        }
        let before = try files()
        let outcome = try run(arguments, environment: environment)
        let written = try files().filter { before[$0.key] != $0.value }
        return outcome.output + outcome.errors
            + written.map { $0.key + String(decoding: $0.value, as: UTF8.self) }.joined()
    }
}

private let formats = ["text", "json", "github", "junit", "sarif"]

/// A secret of each kind in each body format goes through every command. The control plants the same values with nothing
/// that makes them secret, which is what the policy would see if it were off, and must find them.
@Suite struct SecretPropertyTests {
    private static let runs: [(seed: UInt64, isSecret: Bool)] = [(1, true), (2, true), (1, false)]

    private func judge(_ text: String, of planting: Planting, _ command: String, showing isShown: (Plant) -> Bool) {
        let words = Set(
            text.utf8.split { !$0.isASCIIAlphanumeric }.flatMap { word in
                word.indices.filter { (0x42...0x47).contains(word[$0]) }.map {
                    String(decoding: word[$0...].prefix(10), as: UTF8.self)
                }
            })
        let wrong = planting.plants.filter {
            $0.isSecret ? words.contains($0.core) : isShown($0) && !words.contains($0.core)
        }
        #expect(wrong.map { "\($0.way) in \($0.format): \($0.body())" } == [], "\(command)")
    }

    @Test(arguments: runs) func noReportShowsASecret(seed: UInt64, isSecret: Bool) throws {
        let planting = Planting(seed: seed, isSecret: isSecret)
        let sandbox = try Sandbox(
            planting.fixtures.merging(["contracts/shop.json": planting.contract(isStrict: true)]) { $1 })
        let commands =
            formats.map { ["check", "--verbose", "--format", $0] } + [["lint"], ["lint", "--format", "json"]]
        for command in commands + [["validate", "fixtures/shop/all.har", "--verbose"]] {
            let isWhole = command[0] != "lint" && command.last != "github"
            judge(try sandbox.shown(by: command), of: planting, "\(command)") { isWhole && $0.format.isStructured }
        }
        judge(try sandbox.shown(by: ["list"]), of: planting, "list") { _ in false }
        // It reads no capture, and so knows nothing of what a header held.
        let inBodies = Planting(plants: planting.plants.filter { $0.header == nil })
        judge(try sandbox.shown(by: ["generate", "--output", "A.swift", "--verbose"]), of: inBodies, "generate") {
            $0.format == .json
        }
        judge(try sandbox.shown(by: ["baseline"]), of: planting, "baseline") {
            $0.way == .shapeInKey && $0.format == .json
        }
        let left = try sandbox.run("check")
        #expect(left.status == 0, "\(left.output)")
        // These copy nothing from a fixture, so there is no value for the control to find.
        for command in [["sample", "--write", "--request"], ["init", "--force"]] {
            judge(try sandbox.shown(by: command), of: planting, "\(command)") { _ in false }
        }
    }

    @Test(arguments: runs) func noImportedFileHoldsASecretAndAllElseIsKept(seed: UInt64, isSecret: Bool) throws {
        let planting = Planting(seed: seed, isSecret: isSecret)
        let server = "https://\(isSecret ? "sam:\(planting.plants[0].core)@" : "")api.shop.example"
        let sandbox = try Sandbox([
            "all.har": planting.capture, "contracts/shop.json": planting.contract(isStrict: false, server: server),
        ])
        judge(try sandbox.shown(by: ["import", "all.har"]), of: planting, "import") { _ in true }
        for plant in planting.plants {
            let saved = try sandbox.read(plant.fixture)
            let expected = plant.body(with: isSecret ? "REDACTED" : nil)
            // JSON is laid out anew.
            #expect(
                plant.format == .json
                    ? saved.filter { !$0.isWhitespace } == expected.filter { !$0.isWhitespace } : saved == expected,
                "\(saved)")
        }
        try sandbox.write("rules: {write-only: off, not-encrypted: off}", to: "stubwright.yaml")
        for backend in ["urlprotocol", "ohhttpstubs"] {
            let shown = try sandbox.shown(by: ["generate", "--backend", backend, "--output", "\(backend).swift"])
            #expect(shown.contains("enum ShopAPI"))
            judge(shown, of: planting, "generate") { $0.format == .json }
        }
    }

    @Test(arguments: runs) func nothingThatIsInferredHoldsASecret(seed: UInt64, isSecret: Bool) throws {
        let planting = Planting(seed: seed, isSecret: isSecret)
        // With no contract, nothing can tell what only a contract marks.
        let unmarked = Planting(
            plants: planting.plants.filter {
                ![.passwordFormat, .writeOnly, .clearCiphertext, .apiKeyScheme].contains($0.way)
            })
        judge(try Sandbox(["all.har": unmarked.capture]).shown(by: ["import", "all.har"]), of: unmarked, "import") {
            _ in true
        }
        let samples = planting.plants.filter { $0.format == .json }.map(\.fixture)
        let shown = try Sandbox(planting.fixtures).shown(by: ["infer", "--operation", "GET /a"] + samples)
        #expect(shown.contains("openapi"))
        judge(shown, of: planting, "infer") { _ in false }
    }

    @Test(arguments: runs) func noLiveSecretIsShownOrSaved(seed: UInt64, isSecret: Bool) throws {
        let planting = Planting(seed: seed, isSecret: isSecret)
        let answers = Dictionary(
            uniqueKeysWithValues: planting.plants.map {
                ("GET /\($0.operation)", ($0.body(), $0.contentType, $0.header))
            })
        try LoopbackServer.run { request in
            let (body, type, header) = answers[request.line]!
            return .answer(200, body, type: type, headers: header.map { [$0.name: $0.value] } ?? [:])
        } during: { server throws in
            let stale = Dictionary(uniqueKeysWithValues: planting.plants.map { ($0.fixture, "") })
            for isStrict in [true, false] {
                let sandbox = try Sandbox(
                    stale.merging(["contracts/shop.json": planting.contract(isStrict: isStrict)]) { $1 })
                let shown = try sandbox.shown(by: ["verify", "--base-url", server.url, "--verbose", "--update"])
                #expect(shown.contains("Checked \(planting.plants.count) responses"))
                judge(shown, of: planting, "verify") { isStrict ? $0.format.isStructured : true }
            }
        }
    }
}
