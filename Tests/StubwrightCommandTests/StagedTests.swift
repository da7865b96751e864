import Foundation
import Testing

private let required = ["\(Shop.fixture):1 required"]
private let splitContract = shopContract.replacingOccurrences(of: "#/components/schemas/Item", with: "../api/item.yaml")

@Test(arguments: [(Shop.bad, Shop.good, false), ("[]", Shop.bad, true)])
func theIndexDecidesWhetherACommitPasses(staged: String, working: String, passes: Bool) throws {
    let sandbox = try Sandbox.committed(Shop.files)
    try sandbox.write(staged, to: Shop.fixture)
    try sandbox.must("stubwright hook install && git add -A")
    try sandbox.write(working, to: Shop.fixture)
    let commit = try sandbox.shell("git commit -qm second")
    #expect((commit.status == 0) == passes)
    #expect(passes ? commit.errors.isEmpty : commit.errors.contains("(required)"))
    #expect(try sandbox.shell("git rev-list --count HEAD").output == (passes ? "2\n" : "1\n"))
}

private let aCommitThatMakesItsOwnIndexIsLintedCases = [
    "git commit -qam second", "git commit -qm second \(Shop.fixture)",
]

@Test(arguments: aCommitThatMakesItsOwnIndexIsLintedCases)
func aCommitThatMakesItsOwnIndexIsLinted(command: String) throws {
    let sandbox = try Sandbox.committed(Shop.files)
    try sandbox.write(Shop.bad, to: Shop.fixture)
    #expect(try sandbox.shell("stubwright hook install && \(command)").errors.contains("(required)"))
}

@Test(arguments: ["", "--object-format=sha256"])
func aFirstCommitIsLinted(options: String) throws {
    let sandbox = try Sandbox(Shop.files([Shop.fixture: Shop.bad]))
    try sandbox.must("git init -q \(options) && git add -A")
    #expect(try sandbox.staged().digest == required)
    #expect(try sandbox.staged(in: "fixtures/shop").digest == ["itemsList/200.json:1 required"])
}

@Test func onlyWhatChangedIsChecked() throws {
    let sandbox = try Sandbox.committed(Shop.files([Shop.fixture: Shop.bad]))
    try sandbox.must("echo x > App.swift && echo '{' > Contents.json && git add -A")
    let unrelated = try sandbox.shell("stubwright lint --staged")
    #expect(unrelated.status == 0 && unrelated.output.isEmpty && unrelated.errors.isEmpty)
    try sandbox.must("echo '[]' > fixtures/shop/itemsList/200.empty.json && git add -A")
    #expect(try sandbox.staged().summary == ["files": 1, "errors": 0, "warnings": 0])
    try sandbox.must("echo '# note' >> contracts/shop.yaml && git add -A && git checkout -q HEAD -- fixtures")
    #expect(try sandbox.staged().digest == required)
}

private let aChangeIsFollowedToWhatDependsOnItCases = [
    ("echo 'required: [price]' > api/item.yaml", "required"), ("echo '{a' > api/item.yaml", "unresolved-reference"),
    ("rm api/item.yaml", "unresolved-reference"), ("rm contracts/shop.yaml", "unbound-fixture"),
    ("echo 'rules: {undeclared-property: error}' > stubwright.yaml", "undeclared-property"),
    ("git mv \(Shop.fixture) fixtures/shop/itemsList/201.json", "undeclared-status"),
    ("git mv \(Shop.fixture) fixtures/shop/ok.json", "unbound-fixture"),
]

@Test(arguments: aChangeIsFollowedToWhatDependsOnItCases)
func aChangeIsFollowedToWhatDependsOnIt(change: String, rule: String) throws {
    let sandbox = try Sandbox.committed(
        Shop.files(["contracts/shop.yaml": splitContract, "api/item.yaml": "properties: {price: {}}"]))
    // The working copy goes back to how it was, so that only the index has the change.
    try sandbox.must("\(change) && git add -A && git restore --source HEAD --worktree .")
    #expect(try sandbox.staged().findings.map(\.rule).contains(rule))
}

@Test func deletingAFixtureFailsOnlyWhereAnEntryNeedsIt() throws {
    let entry = "fixtures: [{files: JSON/items*.json, operation: itemsList, status: 200}]"
    let sandbox = try Sandbox.committed(Shop.files(["stubwright.yaml": entry, "JSON/items.json": "[]"]))
    try sandbox.must("git rm -q \(Shop.fixture)")
    #expect(try sandbox.staged().digest == [])
    try sandbox.must("echo '[1]' > JSON/items2.json && git add -A")
    #expect(try sandbox.staged().digest == ["JSON/items2.json:1 type"])
    try sandbox.must("git rm -qrf JSON")
    #expect(try sandbox.staged().digest == ["stubwright.yaml:1 configuration"])
}

@Test(arguments: ["two words", "línea 東京", "a\"b'c", "line\nbreak", "tab\t*[x]", "$(id)"])
func oddNamesAreRead(name: String) throws {
    let sandbox = try Sandbox.committed(Shop.files)
    let path = "fixtures/shop/itemsList/200.\(name).json"
    try sandbox.write(Shop.bad, to: path)
    try sandbox.must("git add -A && rm -r fixtures")
    #expect(try sandbox.staged().digest == ["\(path):1 required"])
}

@Test func aNameThatIsNotUTF8IsRead() throws {
    let sandbox = try Sandbox.committed(Shop.files(["fixtures/shop/itemsList/200.caf\u{E000}.json": "[]"]))
    // Straight into the index, since some file systems refuse such a name.
    try sandbox.must(
        #"""
        git update-index --add --cacheinfo 100644 $(echo '[{}]' | git hash-object -w --stdin) \
          "$(printf 'fixtures/shop/itemsList/200.caf\351.json')"
        """#)
    #expect(try sandbox.staged().digest == ["fixtures/shop/itemsList/200.caf\u{FFFD}.json:1 required"])
}

@Test func aProjectInASubfolderOfALinkedWorkTreeIsLinted() throws {
    let files = Dictionary(uniqueKeysWithValues: Shop.files.map { ("it's ios/" + $0, $1) })
    let sandbox = try Sandbox.committed(files)
    try sandbox.must("stubwright hook install", in: "it's ios")
    try sandbox.must("git worktree add -q linked")
    try sandbox.write(Shop.bad, to: "linked/it's ios/" + Shop.fixture)
    #expect(try sandbox.shell("git commit -qam second", in: "linked").errors.contains("(required)"))
    try sandbox.must("git add -A", in: "linked")
    #expect(try sandbox.staged(in: "linked").digest == required.map { "it's ios/" + $0 })
    #expect(try sandbox.staged().digest == [])
}

@Test func aLinkIsFollowedInTheIndex() throws {
    let sandbox = try Sandbox(["contracts/shop.yaml": shopContract, "shared/items/200.json": Shop.good])
    try sandbox.must(
        """
        mkdir -p fixtures/shop && ln -s ../../shared/items fixtures/shop/itemsList && git init -q && git add -A &&
        git commit -qm first && echo '[{}]' > shared/items/200.json && git add -A && echo '[]' > shared/items/200.json
        """)
    #expect(try sandbox.staged().digest == required)
}

@Test func aContractInASubmoduleIsReadFromDisk() throws {
    let sandbox = try Sandbox([
        "api/shop.yaml": shopContract, "stubwright.yaml": "contracts: {shop: api/shop.yaml}", Shop.fixture: Shop.good,
    ])
    try sandbox.must("git init -q && git add -A && git commit -qm api", in: "api")
    try sandbox.must("git init -q && git add -A && git commit -qm first")
    try sandbox.write(shopContract.replacingOccurrences(of: "[name]", with: "[added]"), to: "api/shop.yaml")
    try sandbox.must("git -C api commit -qam change && git add api")
    #expect(try sandbox.staged().digest == required)
}

@Test func aFileThatWillNotBeCommittedIsNotRead() throws {
    let sandbox = try Sandbox.committed(Shop.files)
    try sandbox.write(Shop.bad, to: "fixtures/shop/itemsList/200.draft.json")
    try sandbox.must("git add -N fixtures && echo '# note' >> contracts/shop.yaml && git add contracts")
    #expect(try sandbox.staged().summary == ["files": 1, "errors": 0, "warnings": 0])
}

@Test func whatAFilterHasReplacedIsReadThroughIt() throws {
    let sandbox = try Sandbox(Shop.files([Shop.fixture: Shop.bad, ".gitattributes": "*.json filter=store"]))
    try sandbox.must(
        """
        git init -q && git config filter.store.clean 'echo version https://git-lfs; cat' &&
        git config filter.store.smudge 'sed 1d' && git add -A
        """)
    #expect(try sandbox.staged().digest == required)
}

@Test func gitIsStartedThreeTimesHoweverMuchChanged() throws {
    let many = Dictionary(uniqueKeysWithValues: (0..<60).map { ("fixtures/shop/itemsList/200.n\($0).json", "[]") })
    let sandbox = try Sandbox(Shop.files(many))
    try sandbox.must("git init -q && git add -A && GIT_TRACE=\"$PWD/trace\" stubwright lint --staged")
    #expect(try sandbox.read("trace").components(separatedBy: "built-in: git").count - 1 == 3)
    #expect(try sandbox.staged().summary["files"] == 61)
}

@Test func outsideARepositoryNothingPasses() throws {
    let outcome = try Sandbox(Shop.files).shell("stubwright lint --staged")
    #expect(outcome.status == 2 && outcome.errors.contains("git says"))
}

@Test func mendingLeavesTheIndexAlone() throws {
    let sandbox = try Sandbox.committed(Shop.files)
    try sandbox.must("echo '[] // none' > \(Shop.fixture) && git add -A")
    let outcome = try sandbox.shell("stubwright lint --staged --fix")
    #expect(outcome.status == 1 && outcome.errors.contains("stage it with git add"))
    #expect(try sandbox.read(Shop.fixture) == "[]\n")
}
