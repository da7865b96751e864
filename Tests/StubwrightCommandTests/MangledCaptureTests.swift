import Foundation
import Testing

private let contract = """
    openapi: 3.1.0
    info: {title: Shop, version: "1"}
    servers: [{url: "https://shop.example"}]
    paths:
      /item:
        get:
          operationId: getItem
          responses:
            "200": {description: Found, content: {"*/*": {}}}
            "204": {description: Nothing}

    """

private func har(_ responses: (headers: [String: String], content: [String: String])...) throws -> String {
    let entries: [[String: Any]] = responses.map { headers, content in
        [
            "request": ["method": "GET", "url": "https://shop.example/item"],
            "response": ["status": 200, "headers": headers.map { ["name": $0, "value": $1] }, "content": content],
        ]
    }
    return String(decoding: try JSONSerialization.data(withJSONObject: ["log": ["entries": entries]]), as: UTF8.self)
}

private let json = ["Content-Type": "application/json"]
private let latin1 = ["Content-Type": "text/plain; charset=ISO-8859-1"]

@Test(
    arguments: [
        (json, ["text": "\"Gr\u{FFFD}e\""], nil),
        (["Content-Type": "text/plain", "Content-Encoding": "br"], ["text": "iwCAe30D", "encoding": "base64"], nil),
        (["Content-Type": "image/png"], ["text": "\u{FFFD}PNG"], nil),
        (latin1, ["text": "R3L832U=", "encoding": "base64"], nil),
        (latin1, ["text": "Grüße"], "Grüße"),
        (["Content-Type": "text/plain", "Content-Length": "4"], ["text": "OlÃ¡"], "Olá"),
    ] as [([String: String], [String: String], String?)])
func importSavesNoMangledBody(headers: [String: String], content: [String: String], saved: String?) throws {
    let sandbox = try Sandbox(["contracts/shop.yaml": contract, "a.har": try har((headers, content))])
    let outcome = try sandbox.run("import", "a.har")
    let files = (try? FileManager.default.contentsOfDirectory(atPath: sandbox.url("fixtures/shop/getItem").path)) ?? []
    #expect(try files.map { try sandbox.read("fixtures/shop/getItem/\($0)") } == [saved].compactMap { $0 })
    #expect((outcome.output + outcome.errors).contains("not-saved") == (saved == nil))
}

@Test func aSecretOfAMangledBodyIsRedactedWhereItIsRepeated() throws {
    let capture = try har(
        (json, ["text": "{\"password\": \"Winter-Lamp-42\", \"name\": \"\u{FFFD}\"}"]),
        (json, ["text": #"{"echo": "Winter-Lamp-42"}"#]))
    let sandbox = try Sandbox(["contracts/shop.yaml": contract, "a.har": capture])
    _ = try sandbox.run("import", "a.har")
    #expect(try sandbox.read("fixtures/shop/getItem/200.json").contains("REDACTED"))
}

@Test func aLargeBodyWithAByteOrderMarkIsUnexpectedUnderA204() throws {
    let body = "\u{FEFF}[" + String(repeating: #"{"id": 1},"#, count: 90_000) + "1]"
    let sandbox = try Sandbox(["contracts/shop.yaml": contract, "big.json": body])
    let outcome = try sandbox.run(
        "validate", "big.json", "--contract", "shop", "--operation", "getItem", "--status", "204")
    #expect(outcome.status == 1)
    #expect(outcome.output.contains("unexpected-body"))
}
