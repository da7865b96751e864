import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import Testing

private func checker(_ schema: String) throws -> ContractChecker {
    let responses = #"{"200": {"description": "", "content": {"*/*": {"schema": \#(schema)}}}}"#
    let text = #"{"openapi": "3.1.0", "paths": {"/": {"get": {"responses": \#(responses)}}}}"#
    return ContractChecker(contract: try Contract(name: "t", document: try Document.parse(json: text, path: "")))
}

private func redact(_ text: String, schema: String = "{}", type: String = "application/json", saved: String? = nil)
    throws -> String
{
    let checker = try checker(schema)
    var policy = SecretPolicy()
    policy.learn(credential: "kn0wn/Secret")
    let expectation = checker.expectation(
        for: MediaType(type), as: .response(.exact(200)), of: checker.contract.operations[0])
    let bytes = try Redactor(policy).redacted(
        Body(bytes: text.utf8, mediaType: MediaType(type)), against: (checker, expectation),
        replacing: saved.map { Body(bytes: $0.utf8, mediaType: MediaType(type)) }
    ).bytes
    #expect(bytes.withUnsafeBufferPointer { policy.credentials(in: $0) }.isEmpty)
    return String(decoding: bytes, as: UTF8.self)
}

private let stripe = "sk_live_" + "Zq8wLk2Jx9Zq8wLk2Jx9"

private let redactsJSONCases = [
    (
        #"{"password":"a","n":1.50,"nextPageToken":"b","token":null}"#,
        #"{"password":"REDACTED","n":1.50,"nextPageToken":"b","token":null}"#
    ),
    (#"{"pin":4821,"secret":["a","b","a"]}"#, #"{"pin":0,"secret":["REDACTED-2","REDACTED-3","REDACTED-2"]}"#),
    (#"{"session":"a1b2c3d4e5f6a7b8c9","auth":"basic"}"#, #"{"session":"REDACTED","auth":"basic"}"#),
    (#"{"token":{"value":"a","kind":"b"}}"#, #"{"token":{"value":"REDACTED","kind":"b"}}"#),
    (#"{"note":"use \#(stripe) now","\#(stripe)":1}"#, #"{"note":"use REDACTED now","REDACTED":1}"#),
    (#"["kn0wn\/Secret","/a?b=kn0wn%2FSecret"]"#, #"["REDACTED","/a?b=REDACTED"]"#),
    (#"["https://s.example/a?X-Amz-Signature=9f8e&v=1"]"#, #"["https://s.example/a?X-Amz-Signature=REDACTED&v=1"]"#),
    (#"{"password":"пароль","secret":"!@$%^&"}"#, #"{"password":"REDACTED","secret":"REDACTED-2"}"#),
    (
        #"[{"name":"password","value":"a"},{"name":"colour","value":"b"}]"#,
        #"[{"name":"password","value":"REDACTED"},{"name":"colour","value":"b"}]"#
    ),
    (#"{"password":"Fake-St-9","secret":"changeme"}"#, #"{"password":"REDACTED","secret":"REDACTED-2"}"#),
    (#"{"password":"<j4!>","secret":"REDACTED-7"}"#, #"{"password":"REDACTED","secret":"REDACTED-7"}"#),
    (#"["access_token=a/b&scope=repo","a=1&b=2"]"#, #"["access_token=REDACTED&scope=repo","a=1&b=2"]"#),
    (#"["Open https://s.example/r?token=fake-1 now"]"#, #"["Open https://s.example/r?token=REDACTED now"]"#),
    (#"["<a href=\"/r?sig=9f\">a@b</a>"]"#, #"["<a href=\"/r?sig=REDACTED\">a@b</a>"]"#),
    (#"{"password":"••••","secret":"***"}"#, #"{"password":"••••","secret":"***"}"#),
    (
        #"{"data":"{\"password\": \"a\"}","list":"[1, 2]","text":"{a"}"#,
        #"{"data":"{\"password\": \"REDACTED\"}","list":"[1, 2]","text":"{a"}"#
    ),
]

@Test(arguments: redactsJSONCases)
func redactsJSON(text: String, expected: String) throws { #expect(try redact(text) == expected) }

@Test(
    arguments: [
        (#"{"format": "password"}"#, "open", "REDACTED"),
        (#"{"format": "password", "minLength": 10}"#, "opensesame", "xxxxxxxxxx"),
        (
            #"{"writeOnly": true, "format": "uuid"}"#, "9f8e7d6c-1111-4222-8333-5a4b3c2d1e0f",
            "00000000-0000-4000-8000-000000000001"
        ),
        (#"{"pattern": "^sk_live_\\w{20}$"}"#, stripe, "sk_live_" + String(repeating: "x", count: 20)),
        (#"{"format": "password", "pattern": "^A\\d$"}"#, "A7", nil),
        (#"{"format": "password", "enum": ["none"]}"#, "none", "none"),
    ] as [(String, String, String?)])
func aStandInSatisfiesItsSchema(schema: String, secret: String, expected: String?) throws {
    let result = try redact(#"{"v":"\#(secret)"}"#, schema: #"{"properties": {"v": \#(schema)}}"#)
    #expect(
        expected.map { result == #"{"v":"\#($0)"}"# }
            ?? (result.contains(substring: "\"A") && !result.contains(substring: secret)),
        "\(result)")
}

@Test(arguments: [
    ("application/x-www-form-urlencoded", "a=1&card%5Bcvc%5D=123&b=2", "a=1&card%5Bcvc%5D=REDACTED&b=2"),
    (
        "application/xml", #"<a token="t1"><Password>p</Password></a>"#,
        #"<a token="REDACTED"><Password>REDACTED</Password></a>"#
    ),
    ("application/x-www-form-urlencoded", "password=%D0%BF%D0%B0", "password=REDACTED"),
    ("text/plain", "password: dummy-7\nSee /a?sig=9f8e now", "password: REDACTED\nSee /a?sig=REDACTED now"),
    ("text/plain", "Bad key kn0wn/Secret.\n", "Bad key REDACTED.\n"),
    ("application/x-ndjson", "{\"a\":1}\n{\"token\":\"t\"}\n", "{\"a\":1}\n{\"token\":\"REDACTED\"}\n"),
])
func redactsOtherFormats(type: String, text: String, expected: String) throws {
    #expect(try redact(text, type: type) == expected)
}

private let aBodyThatCannotBeRedactedIsRefusedCases = [
    (#"{"v": "\#(stripe)"}"#, #"{"properties": {"v": {"const": "\#(stripe)"}}}"#, "application/json"),
    (#"{"token": "#, "{}", "application/json"), ("\0kn0wn/Secret", "{}", "image/png"),
    ("PK\u{3}\u{4}", "{}", "application/zip"),
    ("p\0w\0=\0a\0", "{}", "text/plain"),
    ("--b\nContent-Disposition: form-data; name=pw\n\nx", "{}", "multipart/form-data"),
    (#"{"pw": "a", "pw": "b"}"#, "{}", "application/json"),
    (#"{"user": "sam"}"#, #"{"x-encrypted": {"algorithm": "aes-gcm"}}"#, "application/json"),
]

@Test(arguments: aBodyThatCannotBeRedactedIsRefusedCases)
func aBodyThatCannotBeRedactedIsRefused(text: String, schema: String, type: String) {
    #expect {
        try redact(text, schema: schema, type: type)
    } throws: { error in
        (error as? Finding)?.rule == .notSaved
    }
}

/// Each secret is written as `«…»`. The result must be the same text with `REDACTED` in each of those places.
@Test(arguments: [
    ("text/csv", "id,Password,note\r\n1,«a;b»,x\r\n2,\"«c,\"\"d»\",y\r\n"),
    ("text/csv", "setting;value\ncolour;red\nAPI key;«abc»\n"),
    ("text/csv", "Report, 2026\n\nsep=;\nid;name;password\n1;sam;«abc»\n2;kim;«def»\n"),
    ("text/plain", "| user | password |\n|---|---|\n| sam | «abc» |\n"),
    (
        "text/html",
        "<table><tr><th>user</th><th>Password</th></tr><tr><td>sam</td><td><code>«abc»</code></td></tr></table>"
    ),
    (
        "text/html",
        "<p>Your password: <b>«abc»</b></p><p><strong>API key:</strong> «k1x»</p><span id=api-token>«a1b2»</span>"
    ),
    (
        "text/html",
        #"<label>Password</label><input id="pw" class="form-control1" maxlength="64"><a href=/a?token=«abc»>x</a>"#
    ),
    ("application/xml", "<r><link href='/a?token=«abc»'/><!--token=«def»--><b>1</b></r>"),
    ("application/xml", "<dict><key>Credentials</key><dict><key>main</key><string>«abc»</string></dict></dict>"),
    ("application/yaml", "token: &t «abc» # rotate\nagain: *t\nshared: &p «def»\npassword: *p\nsecret: !!str «ghi»\n"),
    ("application/yaml", "- value: «abc»\n  name: API_SECRET\n- value: fast\n  name: MODE\n"),
    ("text/plain", "See [it](https://a.example/?token=«abc»), or /a;jsessionid=«def»?page=2"),
    ("text/plain", "Invalid API key provided: «a1b2c3d4». API key «e5f6g7h8» is revoked"),
    ("text/plain", "curl -u sam:«abc» x, sam:«def»@tcp(db)/app jdbc:oracle:thin:sam/«ghi»@db"),
    ("text/plain", "«Zq8fK2mN7pL4xR9tV3wY»\n"),
    ("application/json", #"{"q": "mutation{verify(otp:«482193»){user{id name}}}"}"#),
    ("application/json", #"{"q": "INSERT INTO u (name, password) VALUES ('sam', '«a''b»'), (now(), '«a''b»')"}"#),
    (
        "application/json",
        #"{"error": {"otp": "«482193»", "request": {"password": "«482193»"}}, "tokens": {"sms": "«482193»"}}"#
    ),
    ("application/json", #"{"auth": {"access": "«Zq8fK2mN7pL4xR9tV3wY»", "mode": "basic"}}"#),
    ("application/json", #"{"stream_key": "«Zq8fK2mN7pL4xR9tV3wY»", "public_key": "Aq8fK2mN7pL4xR9tV3wZ"}"#),
    ("application/json", #"{"token": "«kqzmwvhtrplx»", "«kqzmwvhtrplx»": "/in/«kqzmwvhtrplx»"}"#),
    ("application/xml", "<e><value>«abc»</value><key>password</key></e>"),
    ("application/json", #"{"columns": ["name", "password"], "rows": [["sam", "«abc»"]]}"#),
    ("application/json", #"{"values": [["id", "name", "token"], ["1", "sam", "«abc»"]]}"#),
    ("application/json", #"{"password": "«1234.5678»", "go": "{User:sam Password:«1234.5678»}"}"#),
    ("application/json", #"{"password": "«!@#»", "pin": "****"}"#),
    ("application/json", #"{"password_reset_url": "«https://a.example/r/a8Kd93Lm»"}"#),
    ("text/csv", "Values,,\nPeople,,Login\nid,name,password\n1,sam,«abc»\n"),
    ("text/plain", "user\ttoken\nsam\t«abc»\n"),
    (
        "application/xml",
        "<dict><key>Name</key><string>Tea</string><key>APIKey</key>\n<string>«abc»</string><key>Size</key><string>S</string></dict>"
    ),
    ("application/xml", "<p><Name>password</Name><Value>«a&amp;b»</Value></p><p><Name>size</Name><Value>S</Value></p>"),
    (
        "application/xml",
        "<credentials type='basic'><user>sam</user><main><![CDATA[«a<b»]]></main></credentials><a>b</a>"
    ),
    ("application/xml", "<feed><next>https://a.example/i?page=2&amp;token=«abc»&amp;n=1</next><item>Tea</item></feed>"),
    ("application/xml", "<log>{&quot;password&quot;: &quot;«abc»&quot;, &quot;n&quot;: 1}</log>"),
    (
        "text/html",
        #"<form><input type=hidden name="csrf_token" value="«abc»"><input name="q" value="tea"><p>Hello</p></form>"#
    ),
    ("text/html", #"<meta content="«abc»" name="csrf-token"><input type="password" value='«d e»'/><b>Password</b>"#),
    ("application/yaml", "name: Tea\nprivate_key: |\n  «line one\n  line two»\nsize: 2\n"),
    ("application/yaml", "credentials:\n  user: sam\n  main: «abc»\npasswords:\n- «one»\n- '«t''wo»'\nsize: 2\n"),
    ("application/yaml", "env:\n  - name: DB_PASSWORD\n    value: «open sesame»\n  - name: MODE\n    value: fast\n"),
    ("application/yaml", "login: {user: sam, password: «abc», keep: true}\npassword:\n  «on the next line»\n"),
    ("text/plain", "DB_HOST=db\nexport DB_PASS=«a#b&c»\nAPI Key: «abc»\n"),
    ("text/plain", "Your password is «Winter-Lamp-2041». Keep it safe."),
    ("text/plain", "GET /a HTTP/1.1\r\nAuthorization: Bearer «abc»\r\nAccept: */*\r\n"),
    ("text/plain", "use Basic «c2FtOmh1c2g=» there"),
    ("application/json", #"{"db": "Server=db;User Id=sam;Password=«a b»;Encrypt=true"}"#),
    ("application/json", #"{"db": "postgres://sam:«p@ss»@db.example:5432/shop"}"#),
    ("application/json", #"{"db": "postgres://sam:«p/s#s»@db.example/shop"}"#),
    ("application/json", #"{"sql": "CREATE USER sam WITH PASSWORD '«letmein»';"}"#),
    ("application/json", #"{"query": "mutation { login(user: \"sam\", password: \"«a\\\"b»\") { id token } }"}"#),
    (
        "application/json",
        #"{"variables": {"p": "«abc»", "u": "sam"}, "query": "mutation($p: String!) { login(password: $p) }"}"#
    ),
    ("application/json", #"{"next": "/in?to=%2Fa%3Ftoken%3D«abc»%26n%3D1&page=2"}"#),
    ("application/json", #"{"link": "https://a.example/reset-password/«Zq8fK2mN7pL4xR9tV3wY»/done"}"#),
    ("application/json", #"{"state": "«eyJwYXNzd29yZCI6ICJodXNoIn0=»"}"#),
    ("application/json", #"[{"Name": "password", "Value": "«abc»"}, {"Name": "size", "Value": "S"}]"#),
    ("application/json", #"{"detail": [{"loc": ["body", "password"], "msg": "too short", "input": "«abc»"}]}"#),
    ("application/json", "{ \"a\" :1.50e0,\r\n\t\"api_keys\":[ \"«\\u0061bc»\" ] ,\"b\":\"\\u00e9\\/\"}"),
    ("application/json", #"{"password": "«Winter Lamp»", "hint": "«Winter Lamp»"}"#),
    ("text/plain", "password: «Winter Lamp»\nSee /a?b=«Winter+Lamp»&c=«57696e746572204c616d70»\n"),
    ("application/x-www-form-urlencoded", "user%5Bname%5D=sam&user%5Bpassword%5D=«a%26b»&n=1"),
    ("application/x-www-form-urlencoded", "data=%7B%22password%22%3A+%22«abc»%22%7D&n=1"),
    ("application/x-www-form-urlencoded", #"{"user": "sam", "password": "«a&b=c»"}"#),
    (
        "multipart/form-data",
        "--b\r\nContent-Disposition: form-data; name=\"pw\"\r\n\r\n«abc»\r\n--b\r\nContent-Disposition: form-data; name=\"n\"\r\n\r\n1\r\n--b--\r\n"
    ),
])
func redactionTakesTheSecretAndNothingElse(type: String, marked: String) throws {
    let pieces = marked.split(omittingEmptySubsequences: false) { $0 == "«" || $0 == "»" }
    let expected = pieces.enumerated().map { $0 % 2 == 0 ? $1 : "REDACTED" }.joined()
    #expect(try redact(pieces.joined(), schema: "true", type: type) == expected)
}

@Test(arguments: [
    #"{"price_per_token": 0.00002, "max_tokens": 4096, "usage": {"prompt_tokens": 12, "token_count": 7}}"#,
    #"{"errors": {"password": ["is too short (minimum is 8 characters)"], "token": "expired"}}"#,
    #"{"password": ["is too short"], "has_password": true, "password_changed_at": "2026-01-02T03:04:05Z"}"#,
    #"{"fields": {"password": "required"}, "cvc_check": "pass", "password_retries": 3, "otp_digits": 6}"#,
    #"{"token_type": "Bearer", "token_url": "https://a.example/oauth2/token", "token_expires_in": 3600}"#,
    #"{"pageToken": "Zq8fK2mN7pL4xR9tV3wY", "next_token": "Zq8fK2mN7pL4xR9tV3wY", "next": "/a?page_token=Zq8fK2mN7"}"#,
    #"{"password": "<your password>", "secret": "{{secret}}", "token": "$TOKEN", "api_key": "[FILTERED]"}"#,
    #"{"message": "Invalid token: the signature has expired", "scope": "secrets:read tokens:write"}"#,
    #"{"key": "uploads/a1b2c3d4e5f6a7b8c9.png", "code": "not_found", "boarding_pass": "A12", "secretary": "Sam"}"#,
    #"{"session": {"user": {"id": "9f8e7d6c-1111-4222-8333-5a4b3c2d1e0f"}}, "author": "a1b2c3d4e5f6a7b8c9"}"#,
    #"{"query": "mutation($password: String!) { login(password: $password) { token } }"}"#,
])
func whatIsPlainlyNoSecretIsKept(text: String) throws { #expect(try redact(text) == text) }

@Test(
    arguments: [
        (
            #"{"key": "<mine>", "n": 1}"#, #"{"key": "abc12", "copy": "abc12"}"#,
            #"{"key": "<mine>", "copy": "REDACTED"}"#
        ),
        (#"[{"a": "REDACTED"}]"#, #"[{"a": "b"}, {"a": "c"}]"#, #"[{"a": "REDACTED"}, {"a": "REDACTED-2"}]"#),
        (#"{"a": "/feed/REDACTED/rss"}"#, #"{"a": "/feed/b/rss"}"#, #"{"a": "/feed/REDACTED/rss"}"#),
        (#"{"a": "REDACTED"}"#, #"{"b": "Zq8fK2mN7pL4xR9tV3wY"}"#, nil), ("a REDACTED", "a b", nil),
        (#"{"a": "removed", "b": "{id}"}"#, #"{"a": "active", "b": "c"}"#, #"{"a": "active", "b": "c"}"#),
    ] as [(String, String, String?)])
func whatWasRedactedByHandStaysSo(saved: String, live: String, expected: String?) {
    #expect(
        (try? redact(live, type: saved.hasPrefix("a") ? "text/plain" : "application/json", saved: saved)) == expected)
}

@Test func textInTooManyLayersIsSecretWhole() throws {
    let wrapped = (0..<12).reduce("tea & cake") { text, _ in text.percentEncoded() }
    #expect(try redact(#"["\#(wrapped)"]"#) == #"["REDACTED"]"#)
}
