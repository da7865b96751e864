import Foundation
import Testing

private let contract = """
    openapi: 3.1.0
    servers:
      - url: "https://sam:hush1@{region}.shop.example/{key}?sig=hush2"
        variables: {region: {default: eu}, key: {default: hush3Zq8fK2mN7pL4xR9}}
      - url: "https://sam:{word}@b.shop.example"
        variables: {word: {default: hush4}}
    paths:
      /items:
        post:
          operationId: add
          description: Call it with \(Shop.token).
          parameters: [{name: api_key, in: query, schema: {type: string}, example: hush5}]
          requestBody:
            content:
              application/json:
                schema: {properties: {phrase: {format: password, example: hush6, default: hush7}, item: {example: Tea}}}
                examples: {one: {value: {phrase: hush8, password: hush9, item: Cake}}}
          responses:
            200: {description: Done, content: {application/json: {schema: {type: object}}}}
            201:
              description: Made
              content:
                application/json:
                  schema: {properties: {phrase: {format: password}}}
                  example: {phrase: hush10, access_token: made-up}

    """

@Test(arguments: ["urlprotocol", "ohhttpstubs"])
func generatedCodeHoldsNoSecretOfTheContract(backend: String) throws {
    let sandbox = try Sandbox(["contracts/shop.yaml": contract])
    #expect(try sandbox.run("generate", "--backend", backend, "--output", "A.swift").status == 0)
    let text = try sandbox.read("A.swift")
    #expect(!text.contains("hush") && !text.contains(Shop.token))
    #expect(
        ["Tea", "Cake", #""access_token": "made-up""#, "{region}.shop.example", "b.shop.example"].allSatisfy(
            text.contains))
}

@Test(arguments: [true, false])
func aTokenInAFixtureStopsWorkingInItsStub(isRuleOn: Bool) throws {
    let sandbox = try Sandbox([
        "contracts/shop.yaml": contract,
        "fixtures/shop/add/200.json": #"{"a": "\#(Shop.token)", "password": "made-up"}"#,
        "stubwright.yaml": isRuleOn ? "" : "rules: {secret: off}",
    ])
    let outcome = try sandbox.run("generate", "--output", "A.swift")
    let served = isRuleOn ? "ghp_" + String(repeating: "X", count: 36) : Shop.token
    #expect(try sandbox.read("A.swift").contains(#"{"a": "\#(served)", "password": "made-up"}"#))
    #expect(
        outcome.status == 0
            && outcome.output.contains("200.json:1:12: warning: this looks like a credential") == isRuleOn)
}

/// The pointers that a release wrote: a secret key as it was, and a token's mask with the rest of the pointer in it.
@Test func anEarlierBaselineStillAcceptsItsFindings() throws {
    let schema = "{additionalProperties: {additionalProperties: {type: integer}}, properties: {password: {}}}"
    let entry = #"{"file":"fixtures/shop/add/200.json","rule":"type","pointer":"#
    let sandbox = try Sandbox([
        "contracts/shop.yaml": contract.replacingOccurrences(of: "{type: object}", with: schema),
        "fixtures/shop/add/200.json":
            #"{"password": "Winter-2041", "Winter-2041": {"a": "x"}, "\#(Shop.token)": {"a": "x"}}"#,
        "stubwright-baseline.json": #"{"version": 1, "accepted": [\#(entry)"/Winter-2041/a"}, \#(entry)"/***"}]}"#,
    ])
    #expect(try sandbox.run("check", "--format", "json").report().summary["accepted"] == 2)
    try sandbox.write("rules: {secret: off}", to: "stubwright.yaml")
    #expect(try sandbox.run("baseline").status == 0)
    #expect(
        try sandbox.read("stubwright-baseline.json").components(separatedBy: #""/***/a","subject":"a string","digest""#)
            .count == 3)
    #expect(try sandbox.run("check", "--strict").status == 0)
}
