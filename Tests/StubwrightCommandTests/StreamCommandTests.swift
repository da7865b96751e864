import Foundation
import Testing

private let fixture = "fixtures/chat/reply/200.sse"

/// The first block of the manual's page that is in this language.
private func block(_ language: String) throws -> String {
    let page = try String(contentsOf: repository.appendingPathComponent("docs/streams.md"), encoding: .utf8)
    return page.components(separatedBy: "```\(language)\n")[1].components(separatedBy: "```")[0]
}

private func project(_ files: [String: String] = [:], adding media: String = "") throws -> Sandbox {
    let content = (try block("yaml") + "    " + media).replacingOccurrences(of: "\n", with: "\n          ")
    let contract = """
        openapi: 3.1.0
        servers: [{url: "https://api.chat.example"}]
        paths:
          /reply:
            get:
              operationId: reply
              responses:
                "200":
                  \(content)
        """
    return try Sandbox(files.merging(["contracts/chat.yaml": contract]) { $1 })
}

private func capture(of streams: String?...) throws -> String {
    let entries: [[String: Any]] = streams.map { text in
        [
            "request": ["method": "GET", "url": "https://api.chat.example/reply"],
            "response": [
                "status": 200, "headers": [["name": "Content-Type", "value": "text/event-stream; charset=utf-8"]],
                "content": text.map { ["text": $0] } ?? [:],
            ] as [String: Any],
        ]
    }
    return String(decoding: try JSONSerialization.data(withJSONObject: ["log": ["entries": entries]]), as: UTF8.self)
}

@Test func theManualsStreamGetsTheFindingThatItShows() throws {
    #expect(try project([fixture: block("sse")]).run("check").output.hasPrefix(try block("text")))
}

@Test func aCapturedStreamIsCheckedOrSaidToBeMissing() throws {
    let box = try project(["a.har": capture(of: block("sse"), nil)])
    let findings = try box.run("validate", "a.har", "--format", "json").report().findings
    #expect(findings.map(\.rule).sorted() == ["type", "unchecked-body"])
}

@Test func importDescribesTheEventsAndKeepsTheirBytes() throws {
    let stream =
        ": hi\r\ndata: {\"id\": 1}\r\n\r\ndata: {\"id\": 2, \"password\": \"plum\"}\r\n\r\ndata: [DONE]\r\n\r\n"
    let box = try Sandbox(["a.har": capture(of: stream, nil)])
    #expect(try box.run("import", "a.har").status == 0)
    let saved = "fixtures/chat/getReply/200.sse"
    #expect(try box.read(saved) == stream.replacingOccurrences(of: "plum", with: "REDACTED"))
    #expect(try box.run("lint", "--strict").status == 0)
    try box.write("data: {\"id\": \"a\"}\n\n", to: saved)
    #expect(try box.run("check", "--format", "json").report().digest == ["\(saved):1 type"])
}

@Test(arguments: [("data: {\"id\": 1}\n\n", "required: [id]"), ("data: {\"id\": 1}\n\ndata: a\n\n", "type: string")])
func inferDescribesAStream(stream: String, expected: String) throws {
    let output = try Sandbox(["a.sse": stream]).run("infer", "a.sse", "--operation", "GET /reply").output
    #expect(output.contains("text/event-stream:") && output.contains(expected), "\(output)")
}

@Test func verifyRefreshesAStaleStream() throws {
    let live = "data: {\"id\": 2, \"text\": \"b\", \"isLast\": true}\n\n"
    let box = try project([fixture: "data: {\"id\": 1, \"text\": \"a\"}\n\n"])
    try LoopbackServer.run { _ in
        .answer(200, live, type: "text/event-stream")
    } during: { server in
        let report = try box.run("verify", "--base-url", server.url, "--format", "json").report()
        #expect(report.digest == ["\(fixture):1 stale-fixture"])
        #expect(try box.run("verify", "--base-url", server.url, "--update").status == 0)
    }
    #expect(try box.read(fixture) == live)
}

@Test func verifyChecksTheEventsOfAStreamThatDoesNotEnd() throws {
    let head = "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n"
    try LoopbackServer.run { _ in
        .endless("data: {\"id\": 1}\n\n", pause: 50_000, after: head)
    } during: { server in
        let outcome = try project().run("verify", "--base-url", server.url, "--timeout", "2", "--format", "json")
        #expect(Set(try outcome.report().findings.map(\.rule)) == ["required"])
    }
}

@Test(arguments: [
    "example: {id: 42, text: a}", "example: [{id: 42, text: a}]", #"example: "data: {\"id\":42,\"text\":\"a\"}\n""#,
])
func aGeneratedStubHasTheExampleAsAnEvent(example: String) throws {
    let box = try project(adding: example)
    #expect(try box.run("generate", "--output", "API.swift").status == 0)
    #expect(try box.read("API.swift").contains("data: {\"id\":42,\"text\":\"a\"}\n\n"))
}

@Test(arguments: ["data: total garbage\n", "data: {\"id\": \"a\", \"text\": \"a\"}", "data: {\"id\": "])
func acceptingAMissingBlankLineAcceptsNoOtherData(stream: String) throws {
    let box = try project([fixture: "data: {\"id\": 1, \"text\": \"a\"}\n"])
    #expect(try box.run("baseline").status == 0)
    #expect(try box.run("check").status == 0)
    try box.write(stream, to: fixture)
    #expect(try box.run("check").status == 1)
}

private let streamHead = "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n"

@Test(arguments: [("", []), (", \"new\": 1", ["not-saved", "stale-fixture"])] as [(String, [String])])
func aStreamThatTheTimeoutCutReplacesNoFixture(extra: String, expected: [String]) throws {
    let saved = "data: {\"id\": 1, \"text\": \"a\"}\n\ndata: {\"id\": 2, \"text\": \"b\", \"isLast\": true}\n\n"
    let box = try project([fixture: saved])
    try LoopbackServer.run { _ in
        .endless(": beat\n\n", pause: 50_000, after: streamHead + "data: {\"id\": 1, \"text\": \"a\"\(extra)}\n\n")
    } during: { server in
        let outcome = try box.run("verify", "--base-url", server.url, "--timeout", "2", "--update", "--format", "json")
        #expect(try outcome.report().findings.map(\.rule).sorted() == expected)
        #expect(outcome.errors.contains("--timeout cut the stream"))
    }
    #expect(try box.read(fixture) == saved)
}

@Test(arguments: [true, false]) func aLiveStreamWithNoEventGetsAWarning(isEndless: Bool) throws {
    try LoopbackServer.run { _ in
        isEndless
            ? .endless(": beat\n\n", pause: 50_000, after: streamHead) : .answer(200, "", type: "text/event-stream")
    } during: { server in
        let outcome = try project().run("verify", "--base-url", server.url, "--timeout", "2", "--format", "json")
        #expect(try outcome.report().findings.map(\.rule) == ["unchecked-body"])
        #expect(outcome.status == 0)
    }
}

@Test(
    arguments: [
        (#"example: "data: {\"id\": \"bad\", \"text\": \"a\"}\n\n""#, ["invalid-example"]),
        (#"  example: "data: {\"id\": 1}\n\n""#, ["invalid-example"]), ("example: [{id: 1}]", ["invalid-example"]),
        (#"example: "data: {\"id\": 1, \"text\": \"a\"}""#, []),
        (#"  example: "data: {\"id\": 1, \"text\": \"a\"}""#, []),
    ] as [(String, [String])])
func anExampleIsCheckedAsAStream(example: String, expected: [String]) throws {
    let box = try project([fixture: "data: {\"id\": 1, \"text\": \"a\"}\n\n"], adding: example)
    #expect(try box.run("check", "--format", "json").report().findings.map(\.rule) == expected)
}

@Test func aStreamExampleLosesOnlyItsSecret() throws {
    let media = #"""
          additionalProperties: {type: string, format: password}
            example: "id: 9\ndata: {\"id\":42,\"text\":\"a\",\"word\":\"plum-pie\"}\n\n"
        """#
    let box = try project(adding: media)
    #expect(try box.run("generate", "--output", "API.swift").status == 0)
    let code = try box.read("API.swift")
    #expect(code.contains("data: {\"id\":42,\"text\":\"a\",\"word\":\"REDACTED\"}\n\n") && !code.contains("plum-pie"))
}

@Test func anInferredContractAcceptsJSONWithTheKeysOfAnEvent() throws {
    let box = try Sandbox(["a.sse": "event: up\ndata: {\"data\":{\"a\":1}}\n\nevent: hb\ndata: {\"event\":\"hb\"}\n\n"])
    #expect(try box.run("infer", "a.sse", "--operation", "GET /reply", "--output", "contracts/chat.yaml").status == 0)
    try box.write(box.read("a.sse"), to: "fixtures/chat/getReply/200.sse")
    #expect(try box.run("check", "--strict").status == 0)
    try box.write("event: up\ndata: {\"data\":{\"a\":true}}\n\n", to: "fixtures/chat/getReply/200.sse")
    #expect(try box.run("check", "--format", "json").report().findings.map(\.rule) == ["type"])
}

@Test(arguments: [
    ("data: {\"n\":1}\n", "unfinished-event"), ("data: {\"n\":1}\n\ndata: {\"n\":\n\n", "syntax"),
    ("{\"n\":1}\n", "syntax"),
])
func inferReportsABrokenStream(stream: String, rule: String) throws {
    let outcome = try Sandbox(["a.sse": stream]).run("infer", "a.sse", "--operation", "GET /reply")
    #expect(outcome.status == 2 && outcome.output.isEmpty && outcome.errors.contains("(\(rule))"))
}
