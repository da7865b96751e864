import Foundation
import Testing

private let contract = """
    openapi: 3.1.0
    info: {title: Shop, version: "1"}
    paths:
      /items:
        get:
          operationId: list
          parameters: [{name: sort, in: query, schema: {enum: [name]}}]
          responses:
            200:
              description: Items
              headers:
                X-Total: {required: true, schema: {const: 7}}
                X-Page: {required: true, content: {application/json: {schema: {type: integer}}}}
                Content-Length: {required: true, schema: {type: integer}}
              content: {application/json: {schema: {type: array}}}
            404: {description: Gone, content: {application/json: {schema: {}}}}
            4XX: {description: Refused, content: {application/json: {schema: {}}}}
    components:
      securitySchemes:
        key: {type: apiKey, in: header, name: X-Shop}

    """

/// A project with one fixture, by the folder convention or bound in its configuration, and the path of its headers.
private func project(isBound: Bool, status: String = "200", headers: String) throws -> (box: Sandbox, path: String) {
    let stem = isBound ? "T/items" : "fixtures/shop/list/\(status)"
    let box = try Sandbox([
        "contracts/shop.yaml": contract, stem + ".json": "[]\n", stem + ".headers": headers,
        "stubwright.yaml": isBound ? "fixtures: [{files: 'T/*', operation: list, status: \(status), name: own}]\n" : "",
    ])
    return (box, stem + ".headers")
}

@Suite struct HeaderFileTests {
    @Test(
        arguments: [
            ("200", "HTTP/1.1 302 Found\n\nHTTP/2 200\nX-Page: 1\n", nil), ("200", "", ":1 missing-header"),
            ("200", "X-Page: 1\nX-Total: 8\n", ":2 const"), ("200", "HTTP/2 404\nX-Page: 1\n", ":1 undeclared-status"),
            ("200", "HTTP/2\nX-Page: 1\n", ":1 syntax"), ("4XX", "HTTP/2 409\n", nil),
            ("4XX", "HTTP/2 404\n", ":1 undeclared-status"),
        ] as [(String, String, String?)], [true, false])
    func isHeldToItsResponse(row: (status: String, text: String, fault: String?), isBound: Bool) throws {
        let (box, path) = try project(isBound: isBound, status: row.status, headers: row.text)
        for command in [["check"], ["check", path], ["lint", path]] {
            let digest = try box.run(command + ["--format=json"]).report().digest
            #expect(digest == (row.fault.map { [path + $0] } ?? []))
        }
        #expect(try (box.run("generate", "--output", "A.swift").status == 0) == (row.fault == nil))
    }

    @Test(arguments: [true, false])
    func reachesStubsAndTheServerWithTheHeadersThatItMayLack(isBound: Bool) throws {
        let (box, path) = try project(isBound: isBound, headers: "X-Page: 31\n")
        try box.must("stubwright generate --output A.swift")
        #expect(try box.read("A.swift").contains(#""X-Page": "31", "X-Total": "7""#))
        let served = try Served(in: box)
        let answer = try served.ask("GET /items")
        #expect(answer.headers("X-Page") == ["31"] && answer.headers("X-Total") == ["7"])
        try box.write("HTTP/2 404\nX-Page: 32\n", to: path)
        try served.wait { served.log.contains("undeclared-status") }
        #expect(try served.ask("GET /items").headers("X-Page") == ["31"])
    }

    @Test func anEntryMayGiveARequiredHeader() throws {
        let (box, _) = try project(isBound: true, headers: "Link: <a>\n")
        let entry = "fixtures: [{files: T/items.json, %@}]\n"
        for (binding, digest) in [
            ("operation: list, status: 200, headers: {x-page: '1'}", []),
            (
                "schema: '#/paths/~1items/get/responses/404/content/application~1json/schema'",
                ["T/items.headers:1 unbound-fixture"]
            ),
        ] {
            try box.write(entry.replacingOccurrences(of: "%@", with: binding), to: "stubwright.yaml")
            #expect(try box.run("check", "--format=json").report().digest == digest)
        }
    }

    @Test(arguments: [true, false])
    func itsCredentialsAreReportedAndStayOutOfStubsAndTheLog(isBound: Bool) throws {
        let lines = [
            "HTTP/2 302", "set-cookie: sid=Qq7hush1Zk", "", "HTTP/2 200", "X-Page: 1",
            "Set-Cookie: theme=dark; Path=/, sid=Qq7hush2Zk; HttpOnly", "X-Auth-Token: Qq7hush3Zk",
            "X-Shop: Qq7hush4Zk",
            "Link: <https://shop.example/items?page=2&access_token=Qq7hush5%2B>; rel=\"next\"", "X-Api-Key: REDACTED",
        ]
        let (box, path) = try project(isBound: isBound, headers: "\u{FEFF}" + lines.joined(separator: "\r\n"))
        let linted = try box.run("lint", path, "--format=json")
        #expect(try linted.report().digest == [2, 6, 7, 8, 9].map { "\(path):\($0) secret" })
        let generated = try box.run("generate", "--output", "A.swift")
        #expect(generated.status == 0 && generated.output.contains("\(path):2:17: warning"))
        let code = try box.read("A.swift")
        #expect(["theme=dark; Path=/, sid=XXXXXXXXXX;", "page=2&access_token=XXXXXXXXXXX>"].allSatisfy(code.contains))
        let served = try Served(in: box)
        #expect(try served.ask("GET /items").headers("X-Auth-Token") == ["Qq7hush3Zk"])
        for number in 2...4 { try served.ask("GET /items?sort=Qq7hush\(number)Zk") }
        served.stop()
        #expect(served.log.contains("sort=***"))
        for text in [linted.output, generated.output, code, served.log] { #expect(!text.contains("hush"), "\(text)") }
    }

    @Test(arguments: ["200.headers", "200.a.invalid.headers", "200.alone.headers", "200.headers~"])
    func isSearchedEvenIfItIsNotUsed(name: String) throws {
        let (box, _) = try project(isBound: false, headers: "X-Page: 1\n")
        try box.write("{", to: "fixtures/shop/list/200.a.invalid.json")
        try box.write("no colon\n< X-Api-Key: Qq7hush1Zk\n", to: "fixtures/shop/list/" + name)
        #expect(try box.run("lint", "--format=json").report().digest.contains("fixtures/shop/list/\(name):2 secret"))
    }
}
