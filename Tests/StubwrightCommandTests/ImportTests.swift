import Foundation
import Testing

private func entry(
    _ line: String, _ status: Int = 200, _ body: String? = "{}", type: String = "application/json",
    sent: (type: String, text: String)? = nil, headers: [String: String] = [:],
    answered: [String: String] = [:]
) -> [String: Any] {
    let words = line.components(separatedBy: " ")
    var request: [String: Any] = [
        "method": words[0], "url": words[1], "headers": headers.map { ["name": $0, "value": $1] },
    ]
    request["postData"] = sent.map { ["mimeType": $0.type, "text": $0.text] }
    let content: [String: Any] = body.map { ["mimeType": type, "text": $0] } ?? ["mimeType": type, "size": 9]
    let fields = answered.map { ["name": $0, "value": $1] }
    return ["request": request, "response": ["status": status, "headers": fields, "content": content]]
}

private func har(_ entries: [String: Any]...) throws -> String {
    String(decoding: try JSONSerialization.data(withJSONObject: ["log": ["entries": entries]]), as: UTF8.self)
}

extension Sandbox {
    fileprivate var written: [String] {
        ((try? FileManager.default.subpathsOfDirectory(atPath: root.path)) ?? [])
            .filter { $0.contains("/") && $0.contains(".") }.sorted()
    }
}

private let api = "https://api.shop.example"

private let pagedContract = shopContract.replacingOccurrences(
    of: "description: Items\n",
    with: """
        description: Items
                  headers:
                    Link: {schema: {type: string}}
                    X-Total: {schema: {type: integer}}
                    X-Pin: {schema: {type: string, format: password, pattern: "^[0-9]+$"}}
                    X-Echo: {schema: {type: string, pattern: "^[a-z0-9]+$"}}
                    Content-Length: {schema: {type: integer}}

        """
).replacingOccurrences(of: "{description: Added}", with: "{description: Added, headers: {Location: {schema: {}}}}")

@Suite struct ImportTests {
    @Test func declaredHeadersReachStubsAndTheServer() throws {
        let key = "k3y0f7h3r3qu3s7"
        let answered = [
            "link": "<\(api)/items?page=2&access_token=Zq8wLk2Jx9>; rel=\"next\"\n<\(api)/items>; rel=\"first\"",
            "x-total": "41", "x-pin": "73914682", "x-echo": key, "content-length": "2", "server": "nginx",
        ]
        let box = try Sandbox([
            "contracts/shop.yaml": pagedContract,
            "a.har": try har(
                entry("GET \(api)/items", 200, "[]", headers: ["X-Api-Key": key], answered: answered),
                entry("POST \(api)/items", 204, "", answered: ["Location": "/items/7"])),
        ])
        let outcome = try box.run("import", "a.har")
        #expect(outcome.status == 0 && outcome.errors.contains("the header \"X-Echo\""))
        let next = "<\(api)/items?page=2&access_token=REDACTED>; rel=\"next\""
        #expect(
            try box.read("fixtures/shop/itemsList/200.headers")
                == "Link: \(next)\nLink: <\(api)/items>; rel=\"first\"\nX-Total: 41\nX-Pin: REDACTED\n")
        try box.must("stubwright lint --strict && stubwright generate --contract shop --output Shop.swift")
        #expect(try ["page=2&access_token=REDACTED", "/items/7"].allSatisfy(box.read("Shop.swift").contains))
        let served = try Served(in: box)
        #expect(try served.ask("GET /items").headers("Link") == ["\(next), <\(api)/items>; rel=\"first\""])
        #expect(try served.ask("POST /items", json: #"{"name": "A"}"#).headers("Location") == ["/items/7"])
        try box.write("X-Total: 42\n", to: "fixtures/shop/itemsList/200.headers")
        try served.wait { try served.ask("GET /items").headers("X-Total") == ["42"] }
    }

    @Test(
        arguments: [
            ("200.headers", "\u{FEFF}HTTP/2 200\r\nx-total: 3\r\ncontent-length: many\r\n\r\n", nil),
            ("200.headers", "Link: <a>\n\nX-Total: many\n", ":3 type"),
            ("200.headers", "Link: <a>\nno colon", ":2 syntax"),
            ("200.headers", "Link: a\rSet-Cookie: b", ":1 syntax"), ("200.other.headers", "", ":1 unbound-fixture"),
        ] as [(String, String, String?)])
    func aFileOfHeadersIsChecked(name: String, text: String, fault: String?) throws {
        let path = "fixtures/shop/itemsList/" + name
        let box = try Sandbox(Shop.files(["contracts/shop.yaml": pagedContract, path: text]))
        for command in [["check"], ["lint", path]] {
            #expect(
                try box.run(command + ["--format=json"]).report().digest == [fault].compactMap { $0 }.map { path + $0 })
        }
    }

    @Test(
        arguments: [
            ("theme=dark; Path=/, session=Gg12Hh34Jj56Kk78; HttpOnly", "theme=#; Path=/, session=#; HttpOnly"),
            ("a=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT,b[c]=2", "a=#; Expires=Fri, 01 Jan 2100 00:00:00 GMT,b[c]=#"),
            ("a=1, b=2, c=3", "a=#, b=#, c=#"), ("a=Gg12,Hh34Jj56==; Path=/", "a=#; Path=/"),
            ("a=\"Gg12, Hh34=1\", b=2", "a=\"#\", b=#"), ("a=1; Secure, Gg12Hh34Jj56Kk78", "a=#; Secure, #"),
        ] as [(String, String)])
    func everyCookieIsRedacted(sent: String, saved: String) throws {
        let box = try Sandbox([
            "contracts/shop.yaml": pagedContract.replacingOccurrences(of: "Link:", with: "Set-Cookie:"),
            "a.har": try har(entry("GET \(api)/items", 200, "[]", answered: ["Set-Cookie": sent])),
        ])
        try box.must("stubwright import a.har && stubwright lint --strict")
        #expect(
            try box.read("fixtures/shop/itemsList/200.headers")
                == "Set-Cookie: \(saved.replacingOccurrences(of: "#", with: "REDACTED"))\n")
    }

    @Test(arguments: ["ok", "variant"])
    func takesNoStubNameThatAnotherFixtureHas(name: String) throws {
        let box = try Sandbox([
            "contracts/shop.yaml": shopContract, "T/items.json": "[]",
            "stubwright.yaml": "fixtures: [{files: T/items.json, operation: itemsList, status: 200, name: \(name)}]",
            "a.har": try har(
                entry("GET \(api)/items", 200, Shop.good), entry("GET \(api)/items", 200, #"[{"name": "B"}]"#)),
        ])
        try box.must("stubwright import a.har && stubwright generate --output Shop.swift")
        #expect(
            box.written.filter { $0.hasPrefix("fixtures") }.map { $0.dropFirst(24) }
                == ["200.variant-2.json", name == "ok" ? "200.variant.json" : "200.json"].sorted())
        let again = try box.run("import", "a.har")
        #expect(again.status == 0 && !again.output.contains("wrote"))
    }

    @Test func forceRemovesTheHeadersOfAnEarlierResponse() throws {
        let (listed, added) = ("fixtures/shop/itemsList/200", "fixtures/shop/addItem/204")
        let box = try Sandbox([
            "contracts/shop.yaml": pagedContract, listed + ".headers": "X-Total: 3\n", added + ".json": "",
            added + ".headers": "Location: /items/7\n",
            "a.har": try har(entry("GET \(api)/items", 200, "[]"), entry("POST \(api)/items", 204, "")),
        ])
        let before = box.written
        #expect(try box.run("import", "a.har").errors.contains("200.headers"))
        #expect(
            try box.run("import", "a.har", "--force", "--dry-run").output.contains("would remove \(listed).headers"))
        #expect(box.written == before)
        #expect(try box.run("import", "a.har", "--force").output.contains("removed \(listed).headers"))
        #expect(box.written == ["contracts/shop.yaml", added + ".json", listed + ".json"])
        try box.write("X-Total: 0\n", to: listed + ".headers")
        try box.must("stubwright import a.har && test -f \(listed).headers")
    }

    @Test func oneBodyWithOtherHeadersIsSavedOrReported() throws {
        let answers = [
            ["X-Total": "1", "X-Request-Id": "1"], ["X-Total": "1", "X-Request-Id": "2"], ["X-Total": "1"],
            ["X-Total": "2"], ["X-Total": "3"], ["X-Total": "1", "Link": "</items>"],
        ]
        let entries = answers.enumerated().map { entry("GET \(api)/items?page=\($0 + 1)", 200, "[]", answered: $1) }
        let box = try Sandbox([
            "contracts/shop.yaml": pagedContract.replacingOccurrences(of: "X-Echo", with: "X-Request-Id")
        ])
        try box.write(try JSONSerialization.data(withJSONObject: ["log": ["entries": entries]]), to: "a.har")
        let outcome = try box.run("import", "a.har", "--verbose")
        #expect(outcome.status == 0 && outcome.errors.components(separatedBy: "(not-saved)").count == 2)
        #expect(outcome.errors.contains("entry 4") && outcome.errors.contains("differs from it in \"X-Total\""))
        #expect(box.written.count == 5)
        #expect(try box.read("fixtures/shop/itemsList/200.page-6.headers") == "Link: </items>\nX-Total: 1\n")
    }

    @Test(arguments: [true, false])
    func aRefusedRequestIsSavedOnlyIfItIsValid(hasContract: Bool) throws {
        let json = "application/json"
        let box = try Sandbox([
            "a.har": try har(
                entry("POST \(api)/items", 422, "", sent: (json, #"{"name": 1}"#)),
                entry("POST \(api)/items", 204, "", sent: (json, #"{"name": "A"}"#)),
                entry("POST \(api)/items", 409, "", sent: (json, #"{"name": "B"}"#)))
        ])
        if hasContract { try box.write(shopContract, to: "contracts/shop.yaml") }
        let outcome = try box.run("import", "a.har")
        #expect(outcome.status == 0 && outcome.errors.contains("the server refused it with 422"))
        #expect(
            try box.written.filter { $0.contains("request") }.map { try box.read($0).filter(\.isUppercase) } == [
                "A", "B",
            ])
        #expect(try box.run("check", "--strict").status == 0)
    }

    @Test func aNameBeforeAFinalSlashIsAVariable() throws {
        let box = try Sandbox(["a.har": try har(entry("GET \(api)/teams/blue/", 200, #"{"slug": "blue", "code": ""}"#))]
        )
        try box.must("stubwright import a.har && grep -F '/teams/{teamId}/:' contracts/shop.yaml")
    }

    @Test func makesAContractAndNamedFixtures() throws {
        let box = try Sandbox([
            "a.har": try har(
                entry("GET \(api)/v1/users/42", 200, #"{"id": 42, "name": "A"}"#),
                entry("GET \(api)/v1/users/97?full=true", 200, #"{"id": 97, "name": null}"#),
                entry("GET \(api)/v1/users/97", 200, #"{"id":97,"name":null}"#),
                entry("GET \(api)/v1/users/5", 502, "<html></html>", type: "text/html"),
                entry("GET \(api)/v1/users/me", 200, #"{"id": 1, "name": "me"}"#),
                entry("GET \(api)/v1/teams/blue", 200, #"{"slug": "blue"}"#),
                entry("GET \(api)/v1/teams/blue/members", 200, "[]"),
                entry("DELETE \(api)/v1/users/42", 204, ""),
                entry("GET \(api)/app.js", 200, "go()", type: "text/javascript"),
                entry("GET https://cdn.pictures.example/a.png", 200, nil, type: "image/png"))
        ])
        let outcome = try box.run("import", "a.har")
        #expect(outcome.status == 0)
        #expect(
            outcome.output.contains(
                "Imported 8 entries; left out 1 for cdn.pictures.example and 1 for pages, scripts or images."))
        #expect(
            box.written == [
                "contracts/shop.yaml", "fixtures/shop/getTeam/200.json", "fixtures/shop/getTeamMembers/200.json",
                "fixtures/shop/getUser/200.json", "fixtures/shop/getUser/200.user-97.json",
                "fixtures/shop/getUser/502.html",
                "fixtures/shop/getUsersMe/200.json",
            ])
        #expect(try box.read("contracts/shop.yaml").contains("  /v1/teams/{teamId}/members:\n"))
        #expect(try box.run("check", "--strict").status == 0)
        #expect(
            try box.run("validate", "a.har", "--format", "json").report().findings.map(\.rule) == ["unknown-operation"])
        #expect(try box.run("import", "a.har").output.contains("wrote") == false)
    }

    @Test func noSecretReachesAFileOrTheOutput() throws {
        let github = "ghp_" + String(repeating: "Zq8wLk2Jx9", count: 4)
        let secrets = [
            "hunter2hunter2", "Op4queBearer77x", "c00kieValue9871", "queryKey5511",
            "9f8e7d6c-1111-4222-8333-5a4b3c2d1e0f", github,
        ]
        let box = try Sandbox([
            "a.har": try har(
                entry(
                    "POST \(api)/login?api_key=\(secrets[3])", 200,
                    #"{"refresh_token": "\#(secrets[4])", "echo": "\#(secrets[1]) \#(secrets[2])", "keys": {"\#(github)": 1}}"#,
                    sent: ("application/x-www-form-urlencoded", "user=a&password=\(secrets[0])"),
                    headers: ["Authorization": "Bearer " + secrets[1], "Cookie": "sid=" + secrets[2]]),
                entry(
                    "GET \(api)/reset/\(github)", 200, "<r><token>\(secrets[0])</token></r>", type: "application/xml"),
                entry("GET \(api)/broken?api_key=\(secrets[3])", 200, #"{"password": "\#(secrets[0])"#))
        ])
        let outcome = try box.run("import", "a.har")
        #expect(outcome.status == 0)
        #expect(outcome.errors.contains("entry 3: the 200 response of getBroken was not saved"))
        #expect(box.written.count == 4)
        for text in try box.written.map(box.read) + [outcome.output, outcome.errors] {
            #expect(secrets.filter(text.contains).isEmpty, "\(text)")
        }
        #expect(try box.read("fixtures/shop/postLogin/request.form") == "user=a&password=REDACTED")
        #expect(try box.run("check", "--strict").status == 0)
        #expect(try box.run(["lint", "--strict"] + box.written).status == 0)
    }

    @Test func aDraftAcceptsBodiesOfMixedKindsAndCanBeGenerated() throws {
        let form = "application/x-www-form-urlencoded"
        let box = try Sandbox([
            "a.har": try har(
                entry("GET \(api)/a", 200, #"{"a": 1}"#, type: "text/plain"),
                entry("GET \(api)/a", 200, "Busy", type: "text/plain"),
                entry("GET \(api)/b", 400, #"{"a": 1}"#),
                entry("GET \(api)/b", 400, "[1]", type: "application/problem+json"),
                entry("POST \(api)/b", 204, nil, sent: (form, "a=1")),
                entry("POST \(api)/b", 302, nil, sent: (form, "b[c]=1")))
        ])
        #expect(try box.run("import", "a.har").errors == "")
        #expect(try box.run("check", "--strict").output == "Checked 1 contract and 6 files: no problems.\n")
        #expect(try box.run("generate", "--contract", "shop", "--output", "Shop.swift").status == 0)
    }

    @Test func overwritesNothingWithoutForce() throws {
        let path = "fixtures/shop/itemsList/200.json"
        let box = try Sandbox([
            "contracts/shop.yaml": shopContract, path: "[]",
            "a.har": try har(
                entry("POST \(api)/items", 204, "", sent: ("application/json", #"{"name": "B"}"#)),
                entry("GET \(api)/items", 200, #"[{"name": "A"}]"#), entry("GET \(api)/gone"),
                entry("GET https://ads.example/hit")),
        ])
        let refused = try box.run("import", "a.har")
        #expect(refused.status == 2)
        #expect(refused.errors.contains("--force") && refused.errors.contains("entry 3"))
        #expect(try box.run("import", "a.har", "--force", "--dry-run").status == 0)
        #expect(box.written == ["contracts/shop.yaml", path])
        #expect(try box.run("import", "a.har", "--name", "sale").status == 0)
        #expect(try box.read(path) == "[]")
        #expect(box.written.contains("fixtures/shop/itemsList/200.sale.json"))
        #expect(try box.run("import", "a.har", "--force").status == 0)
        #expect(try box.read(path).contains("\"A\""))
        #expect(try box.read("contracts/shop.yaml") == shopContract)
    }

    @Test(
        arguments: [
            ([], ["ads", "shop"]), (["--host", "api.shop.example"], ["shop"]),
            (["--host", "*.shop.example"], ["shop"]),
            (["--host", "ads.example", "--contract", "mine"], ["mine"]), (["--host", "other.example"], []),
        ] as [([String], [String])])
    func filtersByHost(options: [String], contracts: [String]) throws {
        let box = try Sandbox(["a.har": try har(entry("GET \(api)/a"), entry("GET https://ads.example/b"))])
        #expect(try box.run(["import", "a.har"] + options).status == (contracts.isEmpty ? 2 : 0))
        #expect(box.written.filter { $0.hasPrefix("contracts") } == contracts.map { "contracts/\($0).yaml" })
    }

    @Test func aStagingHostCanStandInForTheServer() throws {
        let box = try Sandbox([
            "contracts/shop.yaml": shopContract + "servers: [{url: \"\(api)/v1\"}]\n",
            "a.har": try har(entry("GET https://staging.shop.example/v1/items", 200, "[]")),
        ])
        #expect(try box.run("import", "a.har").errors.contains("--contract shop --host staging.shop.example"))
        #expect(try box.run("import", "a.har", "--contract", "shop", "--host", "staging.shop.example").status == 0)
        #expect(box.written == ["contracts/shop.yaml", "fixtures/shop/itemsList/200.json"])
    }

    @Test(arguments: ["", "{}", #"{"log": {"entries": []}}"#, #"{"log": {"entries": [1]}}"#])
    func refusesWhatIsNoCapture(text: String) throws {
        let box = try Sandbox(["a.har": text])
        #expect(try box.run("import", "a.har").status == 2)
        #expect(box.written.isEmpty)
    }
}
