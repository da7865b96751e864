import Foundation
import Testing

@Test(arguments: [".git/hooks", "tools/hooks"])
func anExistingHookKeepsRunning(folder: String) throws {
    let sandbox = try Sandbox.committed(Shop.files)
    let (hook, original) = ("\(folder)/pre-commit", "#!/usr/bin/env bash\nset -e\ntouch ran\nexit 0")
    try sandbox.write(original, to: hook)
    try sandbox.must("chmod +x \(hook)" + (folder == ".git/hooks" ? "" : " && git config core.hooksPath \(folder)"))
    try sandbox.must("stubwright hook install", in: "fixtures")
    #expect(try sandbox.shell("stubwright hook install").output.contains("already"))
    #expect(try sandbox.shell("echo '[1]' > \(Shop.fixture) && git commit -qam bad").status == 1)
    try sandbox.must("echo '[]' > \(Shop.fixture) && git commit -qam good && test -f ran && stubwright hook uninstall")
    #expect(try sandbox.read(hook) == original)
}

@Test(arguments: [
    "printf '#!/usr/bin/env python3\\n' > pre-commit && chmod +x pre-commit", "echo 'exit 1' > pre-commit",
    "echo true > shared && chmod +x shared && ln -s shared pre-commit",
])
func aHookThatCannotTakeALineIsLeftAlone(setUp: String) throws {
    let sandbox = try Sandbox.committed(Shop.files)
    try sandbox.must("mkdir -p .git/hooks && cd .git/hooks && " + setUp)
    let before = try sandbox.read(".git/hooks/pre-commit")
    let outcome = try sandbox.shell("stubwright hook install")
    #expect(outcome.status == 2 && outcome.errors.contains("stubwright lint --staged"))
    #expect(try sandbox.read(".git/hooks/pre-commit") == before)
}

@Test func theHookFindsTheToolWithoutThePath() throws {
    let sandbox = try Sandbox.committed(Shop.files)
    try sandbox.must("stubwright hook install && echo '[1]' > \(Shop.fixture)")
    #expect(try sandbox.shell("PATH=\"${PATH#*:}\" git commit -qam bad").errors.contains("(type)"))
    try sandbox.must("stubwright hook uninstall && test ! -e .git/hooks/pre-commit")
}

@Test(arguments: [
    ("stubwright li", "lint list"), ("stubwright lint --sta", "--staged"),
    ("stubwright check --format j", "json junit"),
    ("stubwright explain trail", "trailing-comma"), ("stubwright hook un", "uninstall"),
])
func bashCompletes(line: String, expected: String) throws {
    let script = """
        eval "$(stubwright completions bash)"; COMP_WORDS=(\(line)); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _stubwright; echo "${COMPREPLY[*]}"
        """
    #expect(try Sandbox(["try": script]).shell("bash try").output == expected + "\n")
}

private func project(in folder: String, _ more: [String: String] = [:]) throws -> Sandbox {
    try Sandbox.committed(Dictionary(uniqueKeysWithValues: Shop.files(more).map { (folder + "/" + $0, $1) }))
}

@Test(arguments: ["", "--config stubwright.yaml", "--config own.yaml"])
func aProjectThatHasMovedIsNotPassedOver(options: String) throws {
    let sandbox = try project(in: "ios", ["stubwright.yaml": "{}", "own.yaml": "{}"])
    try sandbox.must("stubwright hook install \(options)", in: "ios")
    try sandbox.must("git mv ios app && git commit -q --no-verify -m moved && echo '[1]' > app/\(Shop.fixture)")
    let outcome = try sandbox.shell("git commit -qam bad")
    #expect(outcome.status == 1 && outcome.errors.contains("ios is gone"))
    try sandbox.must("stubwright hook install \(options)", in: "app")
    #expect(try !sandbox.read(".git/hooks/pre-commit").contains("ios"))
    #expect(try sandbox.shell("git commit -qam bad").errors.contains("(type)"))
}

@Test(arguments: ["", "--config own.yaml"])
func aBranchWithoutTheProjectCanCommit(options: String) throws {
    let sandbox = try project(in: "ios", ["own.yaml": "{}"])
    try sandbox.must("stubwright hook install \(options)", in: "ios")
    try sandbox.must("git checkout -q --orphan pages && git rm -qrf ios && echo a > a && git add a && git commit -qm a")
}

@Test(arguments: ["ios", "old"])
func aLineThatTheReleaseWroteIsTakenOut(folder: String) throws {
    let sandbox = try project(in: "ios")
    let run = #""$(command -v stubwright || printf %s '/usr/local/bin/stubwright')" lint --staged"#
    let line = "[ ! -d './\(folder)' ] || (cd './\(folder)' && \(run)) || exit 1 # stubwright hook: \(folder)"
    try sandbox.write("#!/bin/sh\n\(line)\ntrue\n", to: ".git/hooks/pre-commit")
    try sandbox.must("chmod +x .git/hooks/pre-commit && cd ios && stubwright hook uninstall")
    #expect(try sandbox.read(".git/hooks/pre-commit") == "#!/bin/sh\ntrue\n")
}

@Test(arguments: [("$PWD/../shared", 2), ("~/shared", 2), (".githooks", 0)])
func aHookThatAllRepositoriesRunIsLeftAlone(setting: String, status: Int) throws {
    let sandbox = try Sandbox(["repository/a": ""])
    let user = "export HOME=\"$PWD/..\" GIT_CONFIG_GLOBAL=\"$PWD/../settings\"; "
    try sandbox.must(user + "git init -q && git config --global core.hooksPath \"\(setting)\"", in: "repository")
    #expect(try sandbox.shell(user + "stubwright hook install", in: "repository").status == status)
    try sandbox.must(
        user + "git config core.hooksPath .git/hooks && stubwright hook install && test ! -e ../shared",
        in: "repository")
}
