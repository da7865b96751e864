import StubwrightDocument
import StubwrightTesting

private let secret = "s3 cr&t/é?>"
private let escaped = "s3%20cr%26t%2F%C3%A9%3F%3E"
private let form = "application/x-www-form-urlencoded"
private func base64(_ text: String) -> String { Data(text.utf8).base64EncodedString() }
private func note(_ json: String) -> URLRequest { post(#"{"item": "tea", "note": \#(json)}"#) }

@Suite struct PlaintextTests {
    func leaks(in request: URLRequest, of secret: String = secret) async -> [String] {
        await failures { stubs in
            stubs.add(.unchecked(matching: { _ in true }))
            await stubs.send(request)
            stubs.forbidPlaintext(secret)
        }
    }

    private static let aSecretIsFoundAndItsFieldNamedCases: [(URLRequest, String, String)] = [
        (note(#"["\#(secret)"]"#), #"the body's field "/note/0""#, "in clear"),
        (note(#""s3 cr\u0026t\/\u00e9?>""#), #"the body's field "/note""#, "in clear"),
        (note(#""s3 cr&t/e\u0301?>""#), #"the body's field "/note""#, "in clear"),
        (note(#"{"s3 cr&t\/é?>": 1}"#), "the body", "only escaped in JSON"),
        (note(#""\#(base64(secret))""#), #"the body's field "/note""#, "only base64-encoded"),
        (note(#""v1_\#(base64("x" + secret + "y"))""#), #"the body's field "/note""#, "only base64-encoded"),
        (
            note(#""\#(BinaryEncoding.base64url.encode(Array(secret.utf8)))""#), #"the body's field "/note""#,
            "only base64-encoded"
        ),
        (
            note(#""0x\#(BinaryEncoding.hex.encode(Array(secret.utf8)).uppercased())""#),
            #"the body's field "/note""#, "only hex-encoded"
        ),
        (
            note(#""\#(base64(base64(secret)))""#), #"the body's field "/note""#,
            "only base64-encoded and base64-encoded"
        ),
        (
            note(#""\#(secret.data(using: .utf16)!.base64EncodedString())""#), #"the body's field "/note""#,
            "only base64-encoded"
        ),
        (
            note(#""\#(base64(#"{"p":"s3 cr&t\/é?>"}"#))""#), #"the body's field "/note""#,
            "only escaped in JSON and base64-encoded"
        ),
        (get("/orders/7?a=1&pw=\(escaped)"), #"the query parameter "pw""#, "in clear"),
        (get("/reset/\(escaped)/now"), "the URL", "only percent-encoded"),
        (get("https://ada:\(escaped)@else.example/"), "the URL", "only percent-encoded"),
        (
            get("/", headers: ["Authorization": "Basic \(base64("ada:" + secret))"]),
            #"the header "Authorization""#, "only base64-encoded"
        ),
        (post("a=1&pw=s3+cr%26t%2F%C3%A9%3F%3E", type: form), #"the form field "pw""#, "in clear"),
        (post("pw=s3+cr%26t%2F%C3%A9%3F%3E", type: "text/plain"), "the body", "only form-encoded"),
        (post("<p>s3 cr&amp;t/é?&gt;</p>", type: "text/xml"), "the body", "only escaped in XML"),
        (
            post("<p>s3 cr&#38;t&#x2F;&#233;?&gt; &no; &#xD800;</p>", type: "text/xml"), "the body",
            "only escaped in XML"
        ),
        (
            post(#"{}\#n{"p":"s3 cr&t\/\u00E9?>"}\#n\u12"#, type: "application/x-ndjson"), "the body",
            "only escaped in JSON"
        ),
        (
            get("/", headers: ["X-Args": #"{"p":"s3 cr&t\/\u00e9?>"}"#]), #"the header "X-Args""#,
            "only escaped in JSON"
        ),
        (
            post(
                #"--b\#r\#nContent-Disposition: form-data; name="meta"\#r\#n\#r\#n["s3 cr&t\/é?>"]\#r\#n--b--"#,
                type: "multipart/form-data; boundary=b"),
            #"the form field "meta""#, "only escaped in JSON"
        ),
        (
            post(
                "--b\r\nContent-Disposition: form-data; name=\"pw\"\r\n\r\n\(secret)\r\n--b--",
                type: "multipart/form-data; boundary=b"),
            #"the form field "pw""#, "in clear"
        ),
    ]

    @Test(arguments: aSecretIsFoundAndItsFieldNamedCases)
    func aSecretIsFoundAndItsFieldNamed(request: URLRequest, field: String, how: String) async throws {
        let found = await leaks(in: request)
        try #require(found.count == 1)
        #expect(found[0].hasSuffix(": \(field) holds a forbidden secret, \(how) (forbidden-plaintext)"))
        #expect(!found[0].contains(substring: secret) && !found[0].contains(substring: escaped))
    }

    @Test func layersAreUndoneInTextOfAnyScript() async {
        let inner = base64(String(repeating: "привет ", count: 20) + escaped)
        for text in [inner, "v1_" + inner] {
            #expect(rules(in: await leaks(in: note(#""\#(text)""#))) == ["forbidden-plaintext"])
        }
    }

    @Test func aNumberCanBeASecret() async {
        #expect(rules(in: await leaks(in: note("4821"), of: "4821")) == ["forbidden-plaintext"])
    }

    @Test func aSurrogatePairIsOneCharacter() async {
        let request = post(#"key=ab\ud83d\udd11cd \ud83d"#, type: "text/plain")
        #expect(rules(in: await leaks(in: request, of: "ab🔑cd")) == ["forbidden-plaintext"])
    }

    @Test func ciphertextAndNearMissesPass() async {
        let noise = Data((0..<3000).map { UInt8(truncatingIfNeeded: $0 &* $0 &* 31 &+ $0 / 7) }).base64EncodedString()
        #expect(await leaks(in: note(#"["\#(noise)", "s3 cr&t/e?>", "100%", "\#(base64("s3 cr&t"))"]"#)) == [])
    }

    @Test func otherFailuresDoNotPrintTheSecret() async {
        let found = await failures { stubs in
            stubs.add(ShopAPI.getOrder.ok)
            stubs.forbidPlaintext("abcd1234")
            for id in ["abcd1234", base64("abcd1234"), "abcd1234/x"] { await stubs.send(get("/orders/\(id)")) }
        }
        #expect(rules(in: found).contains("type"))
        #expect(!found.joined().contains(substring: "abcd1234") && !found.joined().contains(substring: "YWJjZDEyMzQ"))
    }

    @Test func aClippedValueDoesNotShowTheStartOfALongSecret() async {
        let long = String(repeating: "open sesame ", count: 10) + "now"
        let found = await failures { stubs in
            stubs.add(ShopAPI.getOrder.ok)
            stubs.forbidPlaintext(long)
            await stubs.send(get("/orders/7", headers: ["X-Page": "page " + long]))
        }
        #expect(rules(in: found) == ["forbidden-plaintext", "type"])
        #expect(!found.joined().contains(substring: "sesame"))
    }

    @Test func aSearchThatCouldNotFailSaysSo() async {
        var compressed = note("1")
        compressed.setValue("gzip", forHTTPHeaderField: "Content-Encoding")
        #expect(rules(in: await leaks(in: compressed)) == ["unchecked-body"])
        #expect(await leaks(in: note("1"), of: "") == ["forbidPlaintext was given an empty secret"])
    }
}
