import Foundation
import StubwrightResponder
import Testing

import class StubwrightLoopback.RawClient

private let contract = """
    openapi: 3.1.0
    info: {title: Shop, version: "1"}
    servers: [{url: "https://api.shop.example/v1"}]
    security: [{bearer: []}]
    paths:
      /items/{id}:
        get:
          operationId: getItem
          parameters: [{name: id, in: path, required: true, schema: {type: integer}, example: 7}]
          responses:
            "200": {description: An item, content: {application/json: {schema: {$ref: "#/components/schemas/Item"}}}}
        delete:
          operationId: deleteItem
          parameters: [{name: id, in: path, required: true, schema: {type: integer}, example: 7}]
          responses: {"204": {description: Gone}}
    components:
      securitySchemes:
        bearer: {type: http, scheme: bearer}
        key: {type: apiKey, in: query, name: api_key}
      schemas:
        Item:
          type: object
          required: [name]
          properties: {name: {type: string}, session_token: {type: string, pattern: "^[0-9a-f]{12}$"}}

    """

/// The contract with more paths.
private func adding(_ paths: String) -> String {
    contract.replacingOccurrences(of: "\ncomponents:", with: "\n\(paths)\ncomponents:")
}

private let search = """
      /search:
        get:
          operationId: search
          security: [{key: []}]
          parameters: [{name: q, in: query, required: true, schema: {type: string}}]
          responses: {"204": {description: Nothing}}
    """
private let fixture = "fixtures/shop/getItem/200.json"
private let saved = #"{"name": "Lamp"}"#
private let token = "s3cr3t-Zq8/w+Lk2Jx9"

private func shop(_ files: [String: String] = [:]) throws -> Sandbox {
    try Sandbox(["contracts/shop.yaml": contract, fixture: saved].merging(files) { $1 })
}

extension Sandbox {
    fileprivate func verify(_ server: LoopbackServer, _ more: String..., environment: [String: String] = [:]) throws
        -> Outcome
    {
        try run(["verify", "--base-url", server.url + "/staging/"] + more, environment: environment)
    }
}

@Suite struct VerifyTests {
    @Test func aFaithfulServerPassesAndGetsOnlyGET() throws {
        try LoopbackServer.run { _ in
            .answer(200, #"{"name": "Desk"}"#)
        } during: { server throws in
            let outcome = try shop().verify(server)
            #expect(outcome.status == 0)
            #expect(outcome.output == "Checked 1 response: no problems.\n")
            #expect(outcome.errors.contains("[1/1] GET /items/{id} ... 200, ok\n"))
            #expect(server.requests.map(\.line) == ["GET /staging/items/7"])
        }
    }

    @Test func interimHeadsAndTrailersAreNoPartOfTheBody() throws {
        let lines = [
            "HTTP/1.1 103 Early Hints", "Link: </a>", "", "HTTP/1.1 200 OK", "Content-Type: application/json",
            "Transfer-Encoding: chunked", "", String(saved.utf8.count, radix: 16), saved, "0",
            "Server-Timing: db;dur=5",
            "", "",
        ]
        try LoopbackServer.run { _ in
            .raw(lines.joined(separator: "\r\n"))
        } during: { server throws in
            #expect(try shop().verify(server).output == "Checked 1 response: no problems.\n")
        }
    }

    @Test func anAnswerThatBreaksTheContractIsAnErrorAndIsNotSaved() throws {
        try LoopbackServer.run { _ in
            .answer(200, #"{"name": 5}"#)
        } during: { server throws in
            let box = try shop()
            let outcome = try box.verify(server, "--update", "--format", "json")
            #expect(outcome.status == 1)
            #expect(try outcome.report().digest == ["live/getItem/200:1 type"])
            #expect(try box.read(fixture) == saved)
        }
    }

    @Test func aStaleCoinsFixtureIsFoundAndRefreshed() throws {
        let box = try Sandbox()
        try box.write(
            try Data(contentsOf: repository.appendingPathComponent("contracts/coins.yaml")), to: "contracts/coins.yaml")
        for name in ["200.json", "200.empty.json", "500.txt"] {
            let path = "fixtures/coins/coinList/" + name
            try box.write(try Data(contentsOf: repository.appendingPathComponent(path)), to: path)
        }
        let empty = try box.read("fixtures/coins/coinList/200.empty.json")
        let live = """
            {"Response":"Success","Message":"","BaseImageUrl":"https://i.coins.example","BaseLinkUrl":"https://coins.example",
            "Data":{"NEW":{"CoinName":"Newcoin","Symbol":"NEW","ImageUrl":"/new.png","Algorithm":"Scrypt"}}}
            """
        try LoopbackServer.run { _ in
            .answer(200, live)
        } during: { server throws in
            let before = try box.verify(server, "--format", "json")
            #expect(before.status == 0)
            #expect(try before.report().digest == ["fixtures/coins/coinList/200.json:7 stale-fixture"])
            #expect(
                try before.report().findings.first?.message
                    == #"the live answer has "Data.*.Algorithm", which this fixture lacks"#)
            #expect(try box.verify(server, "--strict").status == 1)
            #expect(try box.verify(server, "--update", "--strict").status == 0)
            #expect(try box.verify(server, "--strict").status == 0)
        }
        #expect(try box.read("fixtures/coins/coinList/200.json").contains("      \"Algorithm\": \"Scrypt\"\n"))
        #expect(try box.read("fixtures/coins/coinList/200.empty.json") == empty)
        #expect(try box.run("check").status == 0)
    }

    @Test func aNamedFixtureIsRefreshedOnlyOnRequest() throws {
        let named = "fixtures/shop/getItem/200.lamp.json"
        let box = try shop([named: saved])
        try LoopbackServer.run { _ in
            .answer(200, #"{"name":"Desk","legs":4}"#)
        } during: { server throws in
            #expect(try box.verify(server, "--update", named).status == 0)
        }
        #expect(try box.read(named) == "{\n  \"name\": \"Desk\",\n  \"legs\": 4\n}\n")
        #expect(try box.read(fixture) == saved)
    }

    @Test func aFileThatServesTwoOperationsMustStillSatisfyBoth() throws {
        let strict =
            #"  /one: {put: {responses: {"200": {description: x, content: {application/json: {schema: {maxProperties: 1}}}}}}}"#
        let box = try shop([
            "contracts/shop.yaml": adding(strict),
            "stubwright.yaml": "fixtures: [{files: \(fixture), operation: [getItem, PUT /one], status: 200}]",
        ])
        try LoopbackServer.run { _ in
            .answer(200, #"{"name": "Desk", "legs": 4}"#)
        } during: { server throws in
            let report = try box.verify(server, "--update", "--format", "json").report()
            #expect(Set(report.findings.map(\.rule)) == ["stale-fixture", "not-saved"])
        }
        #expect(try box.read(fixture) == saved)
    }

    @Test(arguments: [
        ("keys: {k: {env: UNSET_TEST_KEY}}", false), ("{}", false), ("rules: {not-decrypted: off}", true),
    ])
    func aValueThatWasNotDecryptedIsSavedOnlyByChoice(configuration: String, isSaved: Bool) throws {
        let sealed = "DpkUc4BQy4YCLkPXuN+J4A7V3p4IbsIOv+6d9q76x27IiwkGs8ad+yISsLV7ugp+"
        let box = try shop([
            "contracts/shop.yaml": contract.replacingOccurrences(
                of: "session_token:", with: "blob: {x-encrypted: {algorithm: aes-gcm, key: k}}, session_token:"),
            "stubwright.yaml": configuration,
        ])
        try LoopbackServer.run { _ in
            .answer(200, #"{"name": "Desk", "blob": "\#(sealed)"}"#)
        } during: { server throws in
            let report = try box.verify(server, "--update", "--format", "json").report()
            #expect(
                Set(report.findings.map(\.rule)) == (isSaved ? [] : ["not-decrypted", "not-saved", "stale-fixture"]))
        }
        #expect(try box.read(fixture).contains(sealed) == isSaved)
    }

    static let failures: [(LoopbackServer.Reply, String, String)] = [
        (.silence, "1", "no answer came in 1 s"),
        (.endless("1,", pause: 50_000), "3", "had not ended after 3 s"),
        (.endless(String(repeating: "1,", count: 1 << 15), pause: 0), "30", "larger than 1 MB, or never ends"),
        (.answer(502, "<!DOCTYPE html><title>Bad Gateway</title>", type: "text/html"), "30", "502 with an HTML page"),
        (.answer(200, "<html>Sign in</html>"), "30", "200 with an HTML page"),
        (.answer(500, saved), "30", "the server answered 500"),
        (.answer(401, "{}"), "30", "credentials are missing or not accepted"),
        (.raw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{}"), "30", "closed the connection"),
        (.raw("SSH-2.0\r\n"), "30", "not HTTP"),
        (.answer(200, saved, headers: ["X-Padding": String(repeating: "x", count: 70_000)]), "30", "too long"),
        (.answer(302, "", headers: ["Location": "search"]), "30", "redirects more than 5 times"),
        (.answer(302, "", headers: ["Location": "ftp://127.0.0.1/x"]), "30", "which is not followed"),
    ]

    /// The first operation succeeds, so there is an update for the failure to hold back.
    @Test(arguments: failures)
    func aBrokenServerGetsAClearMessageAndChangesNothing(reply: LoopbackServer.Reply, seconds: String, message: String)
        throws
    {
        let box = try shop([
            "contracts/shop.yaml": adding(search), "stubwright.yaml": "verify: {shop: {parameters: {q: a}}}",
        ])
        try LoopbackServer.run {
            $0.line.contains("search") ? reply : .answer(200, #"{"name": "Desk", "legs": 4}"#)
        } during: { server throws in
            let outcome = try box.verify(server, "--update", "--timeout", seconds, "--max-size", "1")
            #expect(outcome.status == 2)
            #expect(outcome.output.contains(message))
        }
        #expect(try box.read(fixture) == saved)
    }

    @Test func aRefusedConnectionAndAMissingCurlAreNamed() throws {
        // The near end of a connection holds a port on which nothing listens.
        let other = try HTTPServer { _, _ in }
        let client = try #require(RawClient(port: other.port))
        defer { withExtendedLifetime((other, client)) {} }
        let (box, server) = (try shop(), LoopbackServer(port: client.localPort))
        for (environment, message) in [
            ([:], "was refused"), (["PATH": box.root.path], "cannot run curl: it is not installed"),
        ] {
            let outcome = try box.verify(server, "--update", environment: environment)
            #expect(outcome.status == 2)
            #expect(outcome.output.contains(message))
        }
        #expect(try box.read(fixture) == saved)
    }

    @Test(arguments: [(404, 2, "unexpected-status"), (405, 1, "unexpected-status"), (201, 1, "undeclared-status")])
    func anotherStatusIsNeverAPass(status: Int, exit: Int, rule: String) throws {
        try LoopbackServer.run { _ in
            .answer(status, saved)
        } during: { server throws in
            let outcome = try shop().verify(server, "--format", "json")
            #expect(outcome.status == exit)
            #expect(try outcome.report().findings.map(\.rule).contains(rule))
        }
    }

    @Test func followsARedirectOnlyAtTheSameOrigin() throws {
        try LoopbackServer.run {
            $0.line == "GET /moved" ? .answer(200, saved) : .answer(301, "", headers: ["Location": "/moved"])
        } during: { server throws in
            let outcome = try shop().verify(server)
            #expect(outcome.status == 0)
        }
        try LoopbackServer.run { _ in
            .answer(200, saved)
        } during: { other in
            // Neither curl's own settings nor a proxy may take a request there either.
            let box = try shop([".curlrc": "location\nurl = \"\(other.url)\"\n"])
            let environment = [
                "HOME": box.root.path, "CURL_HOME": box.root.path, "http_proxy": other.url, "no_proxy": "",
                "NO_PROXY": "",
            ]
            try LoopbackServer.run { _ in
                .answer(302, "", headers: ["Location": other.url + "/items/7"])
            } during: { server throws in
                let outcome = try box.verify(server, environment: environment)
                #expect(outcome.status == 2)
                #expect(outcome.output.contains("redirects to \(other.url), which is not followed"))
                #expect(server.requests.count == 1)
            }
            #expect(other.requests.isEmpty)
        }
    }

    @Test func parametersComeFromTheConfigurationOrTheOperationIsSkipped() throws {
        let box = try shop(["contracts/shop.yaml": adding(search)])
        try LoopbackServer.run {
            $0.line.contains("search") ? .answer(204, "") : .answer(200, saved)
        } during: { server throws in
            let skipped = try box.verify(server, "--format", "json")
            #expect(skipped.status == 0)
            #expect(
                try skipped.report().findings.map(\.message) == [#"GET /search was skipped: there is no value for "q""#]
            )
            try box.write(
                """
                verify:
                  shop:
                    credentials: {key: {env: SHOP_KEY}}
                    headers: {X-App: "say \\"hi\\""}
                    parameters: {q: "{a,b}[1-9]"}
                    operations: {getItem: {id: 9}}
                """, to: "stubwright.yaml")
            #expect(try box.verify(server, "--strict", environment: ["SHOP_KEY": "k&1"]).status == 0)
            #expect(
                server.requests.dropFirst().map(\.line) == [
                    "GET /staging/items/9", "GET /staging/search?q=%7Ba%2Cb%7D%5B1-9%5D&api_key=k%261",
                ])
            #expect(server.requests.last?.text.contains("X-App: say \"hi\"\r\n") == true)
        }
    }

    @Test func anotherMethodIsSentOnlyWhenNamedWithItsFixtureAsBody() throws {
        let post =
            #"  /notes: {post: {requestBody: {required: true, content: {text/plain: {}}}, responses: {"204": {description: x}}}}"#
        let box = try shop([
            "contracts/shop.yaml": adding(post), "fixtures/shop/postNotes/request.txt": "@\(fixture)\n\"a\\b\"",
        ])
        try LoopbackServer.run { _ in
            .answer(204, "")
        } during: { server throws in
            #expect(try box.verify(server, "--operation", "deleteItem", "--operation", "POST /notes").status == 0)
            #expect(server.requests.map(\.line) == ["DELETE /staging/items/7", "POST /staging/notes"])
            #expect(server.requests.last?.text.hasSuffix("\r\n\r\n@\(fixture)\n\"a\\b\"") == true)
        }
    }

    @Test(arguments: [
        #"{"name": "You sent s3cr3t-Zq8\/w+Lk2Jx9", "session_token": "5f3a9c01be77"}"#,
        #"{"name": ["s3cr3t-Zq8/w+Lk2Jx9"], "session_token": "5f3a9c01be77"}"#,
    ])
    func aCredentialReachesTheServerAndNothingElse(answer: String) throws {
        let box = try shop(["bin/curl": "#!/bin/sh\n{ echo \"$@\"; env; } > seen\nPATH=${PATH#*:} exec curl \"$@\"\n"])
        try FileManager.default.setAttributes([.posixPermissions: 0o755], ofItemAtPath: box.url("bin/curl").path)
        let path = box.url("bin").path + ":" + (ProcessInfo.processInfo.environment["PATH"] ?? "")
        try LoopbackServer.run { _ in
            .answer(200, answer)
        } during: { server throws in
            let outcome = try box.verify(server, "--update", environment: ["STUBWRIGHT_TOKEN": token, "PATH": path])
            #expect(server.requests.first?.text.contains("Authorization: Bearer \(token)\r\n") == true)
            let isChanged = try box.read(fixture) != saved
            #expect(isChanged == (outcome.status == 0))
            for text in [outcome.output, outcome.errors, try box.read("seen"), try box.read(fixture)] {
                #expect(!text.contains("s3cr3t") && !text.contains("5f3a9c01be77"))
            }
        }
        #expect(try box.run("check").status == 0)
        #expect(try box.run("lint", fixture).status == 0)
    }

    @Test(arguments: [
        ("{shop: {credentials: {bearer: hunter2hunter2}}}", "does not belong in this file"),
        ("{shop: {headers: {Authorization: hunter2hunter2}}}", "does not belong in this file"),
        ("{shop: {credentials: {bearer: {env: hunter2hunter2}}}}", "the environment variable is not set"),
        ("{shop: {credentials: {baerer: {env: HOME}}}}", "did you mean \"bearer\""),
        ("{shop: {parameters: {idd: 1}}}", "unknown parameter"),
        ("{shop: {skip: [getItme]}}", "no operation"),
        ("{shpo: {}}", "unknown contract"),
    ])
    func aSlipInTheConfigurationStopsTheRunBeforeAnyRequest(settings: String, message: String) throws {
        try LoopbackServer.run { _ in
            .answer(200, saved)
        } during: { server throws in
            let outcome = try shop(["stubwright.yaml": "verify: " + settings]).verify(server)
            #expect(outcome.status == 2)
            #expect(outcome.errors.contains(message) && !outcome.errors.contains("hunter2"))
            #expect(server.requests.isEmpty)
        }
    }

    @Test(arguments: [
        "127.0.0.1:PORT", "ftp://127.0.0.1:PORT", "http://u:hunter2@127.0.0.1:PORT",
        "http://127.0.0.1:PORT?key=hunter2",
    ])
    func theBaseURLIsPlainHTTP(url: String) throws {
        try LoopbackServer.run { _ in
            .answer(200, saved)
        } during: { server throws in
            let outcome = try shop().run(
                "verify", "--base-url", url.replacingOccurrences(of: "PORT", with: "\(server.port)"))
            #expect(outcome.status == 2)
            #expect(outcome.errors.contains("--base-url takes") && !outcome.errors.contains("hunter2"))
            #expect(server.requests.isEmpty)
        }
    }
}
