import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import Testing

private let shop = """
    openapi: 3.1.0
    servers: [{url: 'https://shop.example'}]
    paths:
      /private:
        get:
          security: [{bearer: []}]
          parameters: [{name: cart, in: cookie, required: true}]
          responses: {204: {headers: {Set-Cookie: {required: true}}}}
      /keyed: {get: {security: [{bearer: [], key: []}], responses: {204: {}}}}
      /queried: {get: {security: [{query: []}], responses: {204: {}}}}
      /versioned:
        get:
          security: [{key: []}]
          parameters: [{name: X-Version, in: header, required: true, schema: {type: integer}}]
          responses: {200: {headers: {X-Total: {required: true}}, content: &bodies {
            application/json: &item {schema: {properties: {n: {type: integer}, word: &word {enum: [Grüße, hello]}}}},
            application/x-www-form-urlencoded: *item, multipart/form-data: *item,
            text/plain: {schema: *word}, application/octet-stream: {schema: {type: string, maxLength: 4}}}}}
      /items: {post: {requestBody: {content: *bodies}, responses: {200: {content: *bodies}}}}
      /socket: {get: {parameters: [{name: room, in: query, required: true}], responses: {101: {}}}}
    components:
      securitySchemes:
        bearer: {type: http, scheme: bearer}
        key: {type: apiKey, in: header, name: X-Key}
        query: {type: apiKey, in: query, name: key}
    """

private func list(_ pairs: [String: String]) -> JSON {
    .array(pairs.sorted { $0 < $1 }.map { ["name": .string($0), "value": .string($1)] })
}

private func get(
    _ path: String, _ headers: [String: String] = [:], status: Int = 204, text: String? = nil,
    change: (inout JSON, inout JSON, inout JSON) -> Void = { _, _, _ in }
) -> JSON {
    let url = path.hasPrefix("/") ? "https://shop.example" + path : path
    var request: JSON = ["method": "GET", "url": .string(url), "headers": list(headers)]
    var content: JSON = ["mimeType": "application/json", "size": JSON(text?.utf8.count ?? 0)]
    content["text"] = text.map(JSON.string)
    var response: JSON = ["status": JSON(status), "bodySize": 0, "content": content]
    var entry: JSON = [:]
    change(&entry, &request, &response)
    entry["request"] = request
    entry["response"] = response
    return entry
}

private func file(_ entries: [JSON], by creator: String) -> Source {
    let har: JSON = ["log": ["creator": ["name": .string(creator)], "entries": .array(entries)]]
    // A `JSON` cannot hold half a surrogate pair.
    return Source(path: "a.har", text: har.text().replacing(each: "<DC", with: "\\udc"))
}

private func verdict(_ entries: JSON..., by creator: String = "proxy") throws -> HARVerdict {
    try ExchangeAPI(shop).checker.check(har: file(entries, by: creator))
}

private let chrome = "WebInspector"
private let elsewhere = "https://ads.example/a"

private let onlyWhatASanitizedExportRemovesIsExcusedCases: [(String, JSON, JSON, [Rule])] = [
    (chrome, get("/private"), get("/private"), [.uncheckedBody]),
    (chrome, get("/keyed", ["X-Key": "a"]), get(elsewhere), [.uncheckedBody]),
    (chrome, get("/keyed"), get("/queried"), [.missingCredentials, .missingCredentials]),
    (chrome, get("/queried?key=a"), get(elsewhere), []),
    (chrome, get("/keyed", ["X-Key": "a"]), get(elsewhere, ["cookie": "a=b"]), [.missingCredentials]),
    (
        chrome, get("/private"), get(elsewhere) { $2["cookies"] = list(["a": "b"]) },
        [.missingParameter, .missingCredentials, .missingHeader]
    ),
    ("Firefox", get("/private"), get(elsewhere), [.missingParameter, .missingCredentials, .missingHeader]),
]

@Test(arguments: onlyWhatASanitizedExportRemovesIsExcusedCases)
func onlyWhatASanitizedExportRemovesIsExcused(creator: String, first: JSON, second: JSON, expected: [Rule]) throws {
    #expect(try verdict(first, second, by: creator).findings.map(\.rule) == expected)
}

private let aRequestThatNeverLeftNeedsNoHeadersCases: [(String, JSON, [Rule])] = [
    (chrome, get("/versioned", status: 200, text: "{}") { entry, _, _ in entry["_fromCache"] = "disk" }, []),
    (chrome, get("/versioned", status: 200, text: "{}") { $2["_fetchedViaServiceWorker"] = true }, []),
    (chrome, get("/versioned", status: 200) { entry, _, _ in entry["_fromCache"] = "memory" }, [.uncheckedBody]),
    (chrome, get("/versioned", status: 0), []),
    (chrome, get("/versioned", ["X-Version": "x"], status: 0), [.type]),
    (chrome, get("/queried", status: 0), [.missingCredentials]),
    (
        chrome, get("/versioned", status: 200, text: "{}") { $2["_fetchedViaServiceWorker"] = false },
        [.missingParameter, .missingCredentials, .missingHeader]
    ),
    (
        "WebKit Web Inspector",
        get("/versioned", status: 200, text: #"{"n": ""}"#) { entry, _, _ in entry["_fetchType"] = "Memory Cache" },
        [.type]
    ),
    ("Firefox", get("/versioned", status: 200, text: "{}") { _, sent, _ in sent["headersSize"] = JSON.null }, []),
    ("proxy", get("/versioned", status: 0), [.missingParameter, .missingCredentials]),
]

@Test(arguments: aRequestThatNeverLeftNeedsNoHeadersCases)
func aRequestThatNeverLeftNeedsNoHeaders(creator: String, entry: JSON, expected: [Rule]) throws {
    #expect(try verdict(entry, by: creator).findings.map(\.rule) == expected)
}

private let aHandshakeIsSkippedUnlessTheContractListsItCases: [(JSON, Int, [Rule])] = [
    (get("/live", status: 101), 1, []),
    (get("wss://shop.example/live", status: 0), 1, []),
    (get("/live", ["Upgrade": "WebSocket"], status: 403), 1, []),
    (get("/private", status: 101), 1, []),
    (get("/socket", status: 101), 0, [.missingParameter]),
    (get("/live", ["Upgrade": "websocket"], status: 200), 0, [.unknownOperation]),
    (
        get("http://shop.example/keyed", status: 307) {
            $2["headers"] = list(["Non-Authoritative-Reason": "HSTS"])
        },
        1, []
    ),
]

@Test(arguments: aHandshakeIsSkippedUnlessTheContractListsItCases)
func aHandshakeIsSkippedUnlessTheContractListsIt(entry: JSON, skipped: Int, expected: [Rule]) throws {
    let verdict = try verdict(get("/queried?key=a"), entry)
    #expect(verdict.skipped == skipped)
    #expect(verdict.findings.map(\.rule) == expected)
}

/// A body as an exporter wrote it, what is found in it, and what `import` gets of it.
private struct Recorded: CustomTestStringConvertible, Sendable {
    let type: String
    let text: String
    let headers: [String: String]
    let creator: String
    let isBase64: Bool
    let rules: [Rule]
    let kept: [UInt8]?

    /// `saved` is nil for the text itself, and empty for nothing.
    init(
        _ type: String, _ text: String, base64: Bool = false, coding: String? = nil, length: Int? = nil,
        by creator: String = "proxy", _ rules: [Rule], saved: [UInt8]? = nil
    ) {
        self.type = type
        self.text = text
        headers = ["Content-Type": type, "Content-Encoding": coding, "Content-Length": length.map { "\($0)" }]
            .compactMapValues { $0 }
        self.creator = creator
        isBase64 = base64
        self.rules = rules
        kept = saved == [] ? nil : saved ?? (base64 ? BinaryEncoding.base64.decode(Array(text.utf8)) : Array(text.utf8))
    }

    var testDescription: String { "\(type) \(text.quoted)" }
}

private let json = "application/json"
private let binary = "application/octet-stream"
private let form = "application/x-www-form-urlencoded"
private let latin1 = "text/plain; charset=ISO-8859-1"
private let multipart = "multipart/form-data; boundary=X"
private let padding = String(repeating: " ", count: 1 << 20)

private func part(_ name: String, _ content: String, end: String = "\r\n") -> String {
    ["--X", "Content-Disposition: form-data; name=\(name)", "", content, "--X--", ""].joined(separator: end)
}

private let compressed: [Recorded] = [
    Recorded(json, "\u{1F}\u{FFFD}\u{8}\u{0}", coding: "gzip", [.uncheckedBody], saved: []),
    Recorded(json, "KLUv/SACEQAAe30=", base64: true, coding: "zstd", [.uncheckedBody], saved: []),
    Recorded(json, "iwCAe30D", base64: true, coding: "br", [.uncheckedBody], saved: []),
    Recorded(json, "q64FAA==", base64: true, coding: "deflate", [.uncheckedBody], saved: []),
    Recorded(binary, "iwCAe30D", base64: true, coding: "br", length: 6, [.uncheckedBody], saved: []),
    Recorded(json, "iwCAe30D", base64: true, coding: "identity", [.syntax]),
    Recorded(json, #"{"n": "x"}"#, coding: "br", length: 10, [.type]),
    Recorded(json, "Bad Gateway", coding: "gzip", [.syntax]),
]

private let lossy: [Recorded] = [
    Recorded(json, "{\"word\": \"Gr\u{FFFD}\u{FFFD}e\"}", [.uncheckedBody], saved: []),
    Recorded(json, "{\"word\": \"\u{FFFD}\", \"n\": \"\u{FFFD}\"}", [.uncheckedBody, .type], saved: []),
    Recorded(json, "{\"word\": \"bye\", \"a\": \"\u{FFFD}\"}", [.uncheckedBody, .enum], saved: []),
    Recorded(json, "<p>\u{FFFD}", [.uncheckedBody, .syntax], saved: []),
    Recorded(json, "\u{FFFD}\u{FFFD}{\u{0}}\u{0}", [.uncheckedBody], saved: []),
    Recorded(json, "{\"word\": \"\u{FFFD}\"}", length: 15, [.enum]),
    Recorded(binary, "\u{FFFD}PNG\u{FFFD}", [.uncheckedBody], saved: []),
    Recorded(multipart, part("word; filename=a", "\u{FFFD}"), [.uncheckedBody]),
]

private let cut: [Recorded] = [
    Recorded(json, "{" + padding, length: 2 << 20, [.uncheckedBody], saved: []),
    Recorded(json, #"{"n": "x"}"# + padding, length: 2 << 20, [.type]),
    Recorded(json, "{" + padding, length: 1 + 1 << 20, [.syntax]),
    Recorded(json, "{", length: 20, [.syntax]),
]

private let charsets: [Recorded] = [
    Recorded(binary, "\u{0}ÿ\u{80}é", length: 4, [], saved: [0, 0xFF, 0x80, 0xE9]),
    Recorded(json, "<DCff<DC80", [.syntax], saved: [0xFF, 0x80]),
    Recorded("text/plain", "GrÃ¼Ã\u{9F}e", by: "mitmproxy", [], saved: Array("Grüße".utf8)),
    Recorded(json, #"{"word": "Grüße"}"#, length: 17, by: "mitmproxy", []),
    Recorded(latin1, "R3L832U=", base64: true, [.uncheckedBody]),
    Recorded(latin1, "Ynll", base64: true, [.enum]),
    Recorded(latin1, "Grüße", length: 5, []),
    Recorded(latin1, "Tschüß", length: 6, [.enum]),
    Recorded("text/plain; charset=utf-16le", "aABpAA==", base64: true, [.uncheckedBody]),
    Recorded("text/plain; charset=utf-16", "hello", length: 10, []),
    Recorded(json + "; charset=latin1", "eyJuIjogIsOpIn0=", base64: true, [.type]),
    Recorded(form + "; charset=latin1", "word=Gr%FC%DFe", [.uncheckedBody]),
    Recorded(form + "; charset=latin1", "word=bye", [.enum]),
]

private let lineEnds: [Recorded] = [
    Recorded(
        multipart, part("n", "1", end: "\n"), length: part("n", "1").utf8.count, [], saved: Array(part("n", "1").utf8)),
    Recorded(
        multipart, part("n", "x", end: "\n"), length: part("n", "x").utf8.count, [.type],
        saved: Array(part("n", "x").utf8)),
    Recorded(multipart, part("n", "1", end: "\n"), length: part("n", "1", end: "\n").utf8.count, [.syntax]),
    Recorded(multipart, part("n", "1", end: "\n"), [.syntax]),
]

@Test(arguments: compressed + lossy + cut + charsets + lineEnds, [true, false])
private func whatAnExporterManglesIsNoFault(body: Recorded, isRequest: Bool) throws {
    var content: JSON = ["text": .string(body.text)]
    content["encoding"] = body.isBase64 ? "base64" : nil
    var request: JSON = ["method": "POST", "url": "https://shop.example/items"]
    var entry: JSON = [:]
    if isRequest {
        request["headers"] = list(body.headers)
        request["postData"] = content
    } else {
        entry["response"] = ["status": 200, "headers": list(body.headers), "content": content]
    }
    entry["request"] = request
    #expect(try verdict(entry, by: body.creator).findings.map(\.rule) == body.rules)
    let exchange = try HARFile(file([entry], by: body.creator)).entries[0].exchange
    #expect((isRequest ? exchange.request.body : exchange.response?.body)?.bytes == body.kept)
}

@Test func theWarningNamesTheCharset() throws {
    var request = HTTPRequest.post("https://shop.example/items", "text/plain; charset=Shift_JIS", "")
    request.body = HTTPBody([0x82, 0xA0])
    #expect(
        try ExchangeAPI(shop).check(request).findings.map(\.message) == [
            "the body of the request of postItems is in the charset Shift_JIS, so it was not checked"
        ])
}

@Test(
    arguments: [
        (["mimeType": "multipart/form-data", "text": .string(part("n", "1"))], false, []),
        (["mimeType": "multipart/form-data", "text": .string(part("n", "1"))], true, [.syntax]),
        (["mimeType": "multipart/form-data", "params": list(["n": "1"])], true, []),
        (["mimeType": "multipart/form-data"], true, [.syntax]),
        (["mimeType": "multipart/form-data"], false, [.uncheckedBody]),
    ] as [(JSON, Bool, [Rule])])
func onlyAHeaderThatWasSentNeedsABoundary(data: JSON, hasHeader: Bool, expected: [Rule]) throws {
    let headers = list(hasHeader ? ["Content-Type": "multipart/form-data"] : [:])
    let request: JSON = ["method": "POST", "url": "https://shop.example/items", "headers": headers, "postData": data]
    #expect(try verdict(["request": request]).findings.map(\.rule) == expected)
}

@Test func eachFaultOfAHARFileHasItsOwnSubject() throws {
    let findings = try verdict(
        get("/private?a=1&b=1"), get("/versioned", ["X-Version": "x", "X-Key": "a"], status: 201), get("/nowhere")
    ).findings
    #expect(
        findings.map(\.subject) == [
            "GET /private request: cookie cart", "GET /private request: query a", "GET /private request: query b",
            "GET /private request: an Authorization header of the Bearer scheme", "GET /private 204: header set-cookie",
            "GET /versioned request: header x-version: a string",
            "GET /versioned 201: 201", "request: GET /nowhere",
        ])
}

private let aBodyThatWasStreamedOrKeptElsewhereIsUncheckedCases = [
    get("/versioned", ["X-Key": "a", "X-Version": "1"], status: 200, text: "") {
        $2["headers"] = list(["X-Total": "1", "Transfer-Encoding": "chunked"])
    },
    get("/versioned", ["X-Key": "a", "X-Version": "1"], status: 200, text: "H4sIAAAAAAAAA6uuBQBDv6ajAgAAAA==") {
        $2["headers"] = list(["X-Total": "1", "Content-Encoding": "gzip"])
    },
    get("/items", status: 0) { _, sent, _ in
        sent["method"] = "POST"
        sent["postData"] = ["mimeType": "application/json", "text": "", "_file": "a.json"]
    },
]

@Test(arguments: aBodyThatWasStreamedOrKeptElsewhereIsUncheckedCases)
func aBodyThatWasStreamedOrKeptElsewhereIsUnchecked(entry: JSON) throws {
    #expect(try verdict(entry).findings.map(\.rule) == [.uncheckedBody])
}

@Test func aHostHasOneOpenBasePath() throws {
    let api = try ExchangeAPI(
        "openapi: 3.1.0\nservers: [{url: '{{baseUrl}}'}]\npaths: {/posts: {get: {responses: {204: {}}}}}")
    let verdict = api.checker.check(har: file([get("/v1/user/1/posts"), get("/v1/posts")], by: "proxy"))
    #expect(verdict.findings.map(\.message) == ["entry 1: no operation matches GET /v1/user/1/posts"])
}
