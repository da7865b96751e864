import Foundation
import Testing

private let entry = """
    openapi: 3.1.0
    paths:
      /books:
        get:
          operationId: books
          responses:
            "200": {description: Books, content: {application/json: {schema: {$ref: ../api/book.yaml}}}}
      /ping:
        get: {operationId: ping, responses: {"204": {description: Up}}}

    """
private let book = "type: object\nrequired: [title]\nproperties:\n  title: {type: string}\n"
private let looseBook = book.replacingOccurrences(of: "type: string", with: #"type: [string, "null"]"#)
private let files = ["contracts/shop.yaml": entry, "api/book.yaml": book]

private func changed(_ more: [String: String] = [:]) throws -> Sandbox {
    let sandbox = try Sandbox.committed(files.merging(more) { $1 })
    try sandbox.write(looseBook, to: "api/book.yaml")
    return sandbox
}

@Test func diffLocatesBothVersionsAndShowsTheWitness() throws {
    let result = try changed().shell("stubwright diff --base HEAD")
    #expect(result.status == 1)
    #expect(
        result.output == """
            api/book.yaml:4:11: error: book.title may now be null (breaking-response)
              4 |   title: {type: [string, "null"]}
                |           ^
            HEAD:api/book.yaml:4:11: note: the old version is here
            api/book.yaml:4:11: note: it reaches GET /books
            api/book.yaml:4:11: note: the old version refuses this as the 200 response of GET /books: {"title":null}

            Compared 2 operations: 1 error.

            """)
}

private let waysToNameTheVersions = [
    "stubwright diff HEAD:contracts/shop.yaml contracts/shop.yaml", "stubwright diff HEAD:shop shop",
    "cd contracts && stubwright diff HEAD:./shop.yaml shop.yaml",
    "cd api && stubwright diff HEAD:contracts/shop.yaml shop",
    "git commit -qam next && rm -r api && stubwright diff HEAD~1:shop HEAD:shop",
    "git commit -qam next && git mv contracts/shop.yaml contracts/store.yaml && stubwright diff --base HEAD~1",
]

@Test(arguments: waysToNameTheVersions)
func diffReadsEveryFileOfAVersionFromItsRevision(command: String) throws {
    let result = try changed().shell(command + " --format json")
    #expect(try result.status == 1 && result.report().findings.map(\.rule) == ["breaking-response"])
}

@Test func diffReadsASubmoduleAtTheCommitThatARevisionHas() throws {
    let sandbox = try Sandbox(["app/contracts/shop.yaml": entry, "spec/book.yaml": book])
    try sandbox.must("cd spec && git init -q && git add -A && git commit -qm first")
    try sandbox.must(
        "cd app && git init -q && git -c protocol.file.allow=always submodule -q add ../spec api && git add -A && git commit -qm first"
    )
    try sandbox.write(looseBook, to: "app/api/book.yaml")
    try sandbox.must("cd app/api && git commit -qam next")
    #expect(try sandbox.shell("cd app && stubwright diff --base HEAD").output.contains("book.title may now be null"))
}

@Test func diffAppliesEachVersionsOverlays() throws {
    let overlay =
        "overlay: 1.0.0\ninfo: {title: x, version: '1'}\nactions: [{target: \"$.paths['/ping']\", remove: true}]\n"
    let sandbox = try Sandbox.committed(files)
    try sandbox.write(overlay, to: "fix.yaml")
    try sandbox.write("contracts: {shop: {file: contracts/shop.yaml, overlays: [fix.yaml]}}", to: "stubwright.yaml")
    #expect(try sandbox.shell("stubwright diff --base HEAD").output.contains("GET /ping is gone"))
}

@Test func diffGivesOperationsAndTheWitnessInJSON() throws {
    let output = try changed().shell("stubwright diff --base HEAD --format json").output.filter { !$0.isWhitespace }
    #expect(
        output.contains(
            #""operations":["GET/books"],"witness":{"operation":"GET/books","part":"response","status":200,"mediaType":"application/json","body":{"title":null}}"#
        ))
}

@Test(arguments: [("ping", 0), ("books", 1), ("listBooks", 1), ("nothing", 2)])
func diffKeepsToTheOperationsThatTheAppCalls(name: String, status: Int) throws {
    let sandbox = try changed()
    try sandbox.write(entry.replacingOccurrences(of: "Id: books", with: "Id: listBooks"), to: "contracts/shop.yaml")
    try sandbox.write("contracts: {shop: {operations: [\(name)]}}", to: "stubwright.yaml")
    #expect(try sandbox.shell("stubwright diff --base HEAD").status == status)
}

@Test func diffFollowsTheProjectsRules() throws {
    let sandbox = try changed(["stubwright.yaml": "rules: {breaking-response: warning}"])
    #expect(try sandbox.shell("stubwright diff --base HEAD").status == 0)
    #expect(try sandbox.shell("stubwright diff --base HEAD --strict").status == 1)
}

@Test func diffCountsHarmlessChangesAndListsThemOnRequest() throws {
    let sandbox = try Sandbox.committed(files)
    try sandbox.write(book + "  pages: {type: integer}\n", to: "api/book.yaml")
    let brief = try sandbox.shell("stubwright diff --base HEAD")
    #expect(
        brief.status == 0
            && brief.output == "Compared 2 operations: 1 harmless change. --verbose lists the harmless ones.\n")
    #expect(
        try sandbox.shell("stubwright diff --base HEAD --verbose").output.hasPrefix(
            "api/book.yaml:5:3: note: harmless: book.pages is new\n"))
}

@Test func markdownKeepsAContractsTextAsText() throws {
    let sandbox = try Sandbox.committed(["contracts/shop.yaml": entry, "api/book.yaml": "enum: [a]"])
    try sandbox.write(#"enum: [a, "<b>@team [x](https://a.example)\n# `y`"]"#, to: "api/book.yaml")
    let lines = try sandbox.shell("stubwright diff --base HEAD --format markdown").output.components(separatedBy: "\n")
    #expect(lines.prefix(4) == ["**Compared 2 operations: 1 error.**", "", "### Errors", ""])
    #expect(
        lines[4]
            == #"- **book may now be "\<b\>@&#8203;team \[x\](https:/&#8203;/a.example)\\n#&#8203; \`y\`"** (`breaking-response`) at `api/book.yaml:1`"#
    )
}

private let secretsInAContract = [
    ("k: {const: \(Shop.token)}, n: {type: string}", "type: string", "type: integer", Shop.token),
    ("k: {const: 'postgres://app:hunter2x@db/app'}, n: {type: string}", "type: string", "type: integer", "hunter2x"),
    ("k: {format: password, enum: [hunter2x]}, n: {type: string}", "type: string", "type: integer", "hunter2x"),
    ("k: {}, client_secret: {enum: [keep-this1]}", "keep-this1", "keep-this1, hunter2x", "hunter2x"),
    ("k: {}, api_key: {example: hunter2x, maxLength: 30}", "30", "40", "hunter2x"),
]

@Test(arguments: secretsInAContract)
func diffRepeatsNoSecretOfAContract(properties: String, old: String, new: String, secret: String) throws {
    let schema = "required: [k]\nproperties:\n  {" + properties.replacingOccurrences(of: "}, ", with: "},\n  ") + "}"
    let sandbox = try Sandbox.committed(["contracts/shop.yaml": entry, "api/book.yaml": schema])
    try sandbox.write(schema.replacingOccurrences(of: old, with: new), to: "api/book.yaml")
    for format in ["text", "json", "markdown", "sarif", "junit", "github"] {
        let result = try sandbox.shell("stubwright diff --base HEAD --verbose --format " + format)
        #expect(result.status == 1 && !result.output.contains(secret), "\(result.output)")
    }
}

private let comparisonsThatCannotBeMade = [
    ("shop", "give either OLD and NEW"), ("--base HEAD shop shop", "give either OLD and NEW"),
    ("--base nowhere", #"git has no revision "nowhere""#), ("--base=--output=x", "git has no revision"),
    ("HEAD:lost.yaml shop", "at HEAD, there is no contract or file"),
    ("shop api/book.yaml", "not an OpenAPI description"),
    ("https://a.example/api.yaml shop", "diff reads no URL"), ("empty.yaml shop", "no operation to compare"),
]

@Test(arguments: comparisonsThatCannotBeMade)
func diffNeverPassesWhatItCouldNotCompare(arguments: String, message: String) throws {
    let result = try changed(["empty.yaml": "openapi: 3.1.0\npaths: {}"]).shell("stubwright diff " + arguments)
    #expect(result.status == 2 && (result.output + result.errors).contains(message), "\(result.output)\(result.errors)")
}

@Test func diffReportsAContractThatIsGone() throws {
    let sandbox = try Sandbox.committed(files)
    let result = try sandbox.shell("rm contracts/shop.yaml && stubwright diff --base HEAD")
    #expect(result.status == 1 && result.output.contains(#"the contract "shop" is gone"#))
}

@Test func diffStopsAtARevisionsFaultyConfigurationAndNamesTheWayRound() throws {
    let sandbox = try Sandbox.committed(["api.yaml": shopContract, "stubwright.yaml": "contrcts: {shop: api.yaml}"])
    try sandbox.write("contracts: {shop: api.yaml}", to: "stubwright.yaml")
    let result = try sandbox.shell("stubwright diff HEAD:api.yaml shop")
    #expect(result.status == 2 && (result.output + result.errors).contains("`git show HEAD:api.yaml`"))
    try sandbox.must("git show HEAD:api.yaml > old.yaml && stubwright diff old.yaml shop")
}
