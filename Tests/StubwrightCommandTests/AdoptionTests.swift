import Foundation
import Testing

private let baseline = "stubwright-baseline.json"
private let legacy = "fixtures/shop/itemsList/200.legacy.json"

@Test func aPathCanHaveItsOwnSeverities() throws {
    let configuration = """
        rules: {required: warning}
        overrides:
          - {files: "fixtures/**/*.legacy.json", rules: {required: off, undeclared-property: warning}}
          - {files: [\(legacy)], rules: {undeclared-property: error}}
        """
    let text = #"[{"colour": 1}]"#
    let sandbox = try Sandbox(Shop.files([Shop.fixture: text, legacy: text, "stubwright.yaml": configuration]))
    for folder in [".", "fixtures/shop"] {
        let findings = try sandbox.run("check", "--format=json", in: folder).report().findings
        #expect(findings.map { "\($0.rule) \($0.severity)" } == ["required warning", "undeclared-property error"])
    }
}

@Test func aBaselineAcceptsTodaysFindingsAndNoOthers() throws {
    let sandbox = try Sandbox(Shop.files([legacy: Shop.bad]))
    let generate = ["generate", "--output", sandbox.url("Stubs.swift").path]
    #expect(try sandbox.run(generate).status == 1)
    try sandbox.must("stubwright baseline", in: "fixtures/shop")
    #expect(
        try sandbox.read(baseline) == """
            {
              "version": 2,
              "accepted": [
                {"file":"\(legacy)","rule":"required","pointer":"/0","subject":"name"}
              ]
            }

            """)
    try sandbox.write("\n\n" + Shop.bad, to: legacy)
    for arguments in [["check", "--strict"], ["lint", "--strict", "."], generate] {
        #expect(try sandbox.run(arguments, in: "fixtures/shop").status == 0)
    }
    #expect(try sandbox.run("check", "--format=json").report().summary["accepted"] == 1)
    #expect(try sandbox.run("check", "--no-baseline").status == 1)
    try sandbox.write("[{}, {}]", to: legacy)
    #expect(try sandbox.run("check", "--format=json").report().findings.map(\.pointer) == ["/1"])
    try sandbox.write(shopContract.replacingOccurrences(of: "[name]", with: "[name, added]"), to: "contracts/shop.yaml")
    #expect(try sandbox.run("check", legacy, "--format=json").report().findings.map(\.pointer).contains("/0"))
}

private let anEntryThatNoLongerAppliesIsReportedAndPrunedCases = ["echo '[]' > \(legacy)", "rm \(legacy)"]

@Test(arguments: anEntryThatNoLongerAppliesIsReportedAndPrunedCases)
func anEntryThatNoLongerAppliesIsReportedAndPruned(change: String) throws {
    let large = #"[{"name": "a", "n": 99999999999999999999}]"#
    let sandbox = try Sandbox(Shop.files([legacy: Shop.bad, Shop.fixture: large]))
    try sandbox.must("stubwright baseline && \(change)")
    for command in ["check", "lint"] {
        #expect(try sandbox.run(command, "--format=json").report().digest == ["\(baseline):5 stale-baseline"])
        #expect(try sandbox.run(command, Shop.fixture, "--strict").status == 0)
    }
    try sandbox.must("echo 1 > fixtures/shop/itemsList/200.new.json && stubwright baseline --prune")
    #expect(try sandbox.run("lint", "--format=json").report().findings.map(\.rule) == ["type"])
}

@Test func aBaselineNeverAcceptsWhatCouldNotBeChecked() throws {
    let sandbox = try Sandbox(Shop.files(["contracts/shop.yaml": "openapi: ["]))
    #expect(try sandbox.run("baseline").status == 2)
    #expect(!FileManager.default.fileExists(atPath: sandbox.url(baseline).path))
}

@Test(arguments: [
    #"{"version": 0, "accepted": []}"#, #"{"version": 1, "accepted": [{"file": "a", "rule": "limit"}]}"#,
    #"{"version": 1, "accepted": [{"file": "a", "rule": "type", "count": 0}]}"#, #"{"version": 2, "accepted": [{"fi"#,
    "",
    #"{"version": 2, "accepted": [], "accepted": []}"#,
])
func aFaultyBaselineStopsTheCheckUntilItIsWrittenAgain(text: String) throws {
    let sandbox = try Sandbox(Shop.files(["old.json": text, "stubwright.yaml": "baseline: old.json"]))
    #expect(try sandbox.run("check", "--format=json").report().digest == ["old.json:1 configuration"])
    try sandbox.must("stubwright baseline && stubwright check")
}

@Test func theBaselineIsReadFromTheIndex() throws {
    let sandbox = try Sandbox.committed(Shop.files)
    try sandbox.must("echo '[1]' > \(legacy) && git add -A && stubwright baseline")
    #expect(try sandbox.staged().digest == ["\(legacy):1 type"])
    try sandbox.must("git add -A && git commit -qm second && git rm -q --cached \(baseline)")
    #expect(try sandbox.staged().digest == ["\(legacy):1 type"])
}

@Test(arguments: [("0", 0), ("50", 0), ("50.1", 1), ("100%", 1), ("101", 2), ("nan", 2), ("most", 2)])
func coverageHasAFloor(floor: String, status: Int) throws {
    let sandbox = try Sandbox(
        Shop.files(["contracts/till.yaml": shopContract, "fixtures/till/itemsList/200.invalid.json": Shop.bad]))
    #expect(try sandbox.run("check", "--min-coverage", floor).status == status)
}

@Test func theRulesPageIsCurrent() throws {
    let page = try String(contentsOf: repository.appendingPathComponent("docs/rules.md"), encoding: .utf8)
    let isCurrent = try Sandbox().run("explain", "--markdown").output == page
    #expect(isCurrent, "run `swift run stubwright explain --markdown > docs/rules.md`")
}

@Test func explainSaysWhatWhyAndHow() throws {
    let lines = try Sandbox().run("explain", "secret").output.split(separator: "\n").map { $0.prefix(4) }
    #expect(lines == ["secr", "An e", "Chec", "Why:", "Fix:"])
    #expect(try Sandbox().run("explain", "requird").errors.contains(#"did you mean "required"?"#))
}
