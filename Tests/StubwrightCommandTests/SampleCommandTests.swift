import Foundation
import Testing

private let item = ["sample", "--operation", "addItem", "--request"]

@Test func samplePrintsABodyThatValidates() throws {
    let box = try Sandbox(["contracts/shop.yaml": shopContract])
    let sample = try box.run(item)
    #expect(sample.output == "{\n  \"name\": \"Sample item\",\n  \"added\": \"2025-01-15\"\n}\n")
    #expect(try box.run("validate", "-", "--operation", "addItem", "--request", input: sample.output).status == 0)
    #expect(try box.run(item + ["--seed", "3"]).output != sample.output)
}

@Test func sampleAllPrintsEachPayloadOnceAndReportsItsCap() throws {
    let box = try Sandbox(["contracts/shop.yaml": shopContract])
    #expect(
        try box.run(item + ["--all"]).output == #"{"name":"name-1","added":"2025-01-15"}"# + "\n{\"name\":\"name-1\"}\n"
    )
    #expect(
        try box.run(item + ["--all", "--labels"]).output.hasSuffix(
            #"{"label":"added may be absent","path":"added","file":"contracts/shop.yaml","line":28,"body":{"name":"name-1"}}"#
                + "\n"))
    let capped = try box.run(item + ["--all", "--limit", "2"])
    #expect(capped.status == 0 && capped.errors.contains("(samples-capped)"))
}

@Test(arguments: [
    (["--operation", "addItem", "--status", "204"], "has no body in the contract"),
    (["--operation", "addItem", "--status", "404"], "declares no 404 response"),
    (["--operation", "addItem", "--request", "--media-type", "text/csv"], "cannot be text/csv"),
    (["--operation", "addItem", "--request", "--seed", "x"], "--seed takes a whole number"),
    (["--write", "--all"], "--all does not go with --write"),
])
func sampleRefuses(arguments: [String], words: String) throws {
    let outcome = try Sandbox(["contracts/shop.yaml": shopContract]).run(["sample"] + arguments)
    #expect(outcome.status == 2 && outcome.output.isEmpty)
    #expect(outcome.errors.contains(words))
}

@Test func sampleWriteFillsGapsAndReplacesNothing() throws {
    let box = try Sandbox(["contracts/shop.yaml": shopContract, "fixtures/shop/itemsList/200.empty.json": "[]"])
    #expect(try box.run("sample", "--write").output == "wrote fixtures/shop/addItem/request.json\n")
    #expect(try box.run("check", "--strict").status == 0)
    try box.write("mine", to: "fixtures/shop/addItem/request.json")
    #expect(try box.run("sample", "--write").output == "no fixture is missing\n")
    #expect(try box.read("fixtures/shop/addItem/request.json") == "mine")
}

@Test func aSampledSecretDecryptsUnderTheTestKeyAlone() throws {
    let contract = shopContract.replacingOccurrences(
        of: "name: {type: string}",
        with: "name: {type: string, x-encrypted: {algorithm: aes-gcm, key: names, plaintext: {minLength: 20}}}")
    let box = try Sandbox(["contracts/shop.yaml": contract, "stubwright.yaml": "keys: {names: {env: NAMES_KEY}}"])
    let (key, other) = (
        ["NAMES_KEY": String(repeating: "a1", count: 32)], ["NAMES_KEY": String(repeating: "b2", count: 32)]
    )
    #expect(try box.run("sample", "--write", environment: key).status == 0)
    #expect(try box.run("check", "--strict", environment: key).status == 0)
    #expect(try box.run("check", environment: other).status == 1)
    #expect(try box.run(item, environment: ["NAMES_KEY": "short"]).status == 2)
}
