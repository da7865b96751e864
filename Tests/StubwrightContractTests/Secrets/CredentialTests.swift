import StubwrightContract
import StubwrightDocument
import Testing

/// Tokens are put together here, so that no scanner takes this file for a leak.
private func random(_ count: Int) -> String { String(String(repeating: "q7Zk2Mw9", count: 20).prefix(count)) }
private let pem = "-----BEGIN RSA " + "PRIVATE KEY-----"

private func found(in text: String) -> [String] {
    text.withUTF8Bytes { bytes in
        SecretPolicy().credentials(in: bytes).map { UnsafeBytes(rebasing: bytes[$0.range]).string }
    }
}

private let wellKnownTokensAreFoundAndMaskedCases = [
    "AKIA" + "Q7ZK2MW4Q7ZK2MW4", "ghp_" + random(36), "github_pat_" + random(60), "glpat-" + random(20),
    "sk_live_" + random(24), "xoxb-" + "1234-5678-" + random(24), "AIza" + random(35), "npm_" + random(36),
    "sk-proj-" + random(48), "eyJ\(random(20)).eyJ\(random(30)).\(random(43))",
    "\(pem)\\n\(random(64))\\n-----END RSA PRIVATE KEY-----",
]

@Test(arguments: wellKnownTokensAreFoundAndMaskedCases)
func wellKnownTokensAreFoundAndMasked(token: String) {
    for lead in ["use ", "first\\n", "key%3D"] {
        #expect(found(in: "\(lead)\(token) here") == [token])
        #expect(SecretPolicy().masking("\(lead)\(token) here") == "\(lead)*** here")
    }
}

private let lookalikesAreNoSecretsCases = [
    "Bearer REDACTED", "Bearer authentication-is-required", "ghp_" + String(repeating: "x", count: 36),
    "sk_live_REDACTED_0123456789", "ASIAPACIFICREGIONALOFFICE", "eyJ" + random(80), "pk_live_" + random(24),
    "eyJ\(random(40)).\(random(30)).\(random(16)).\(random(30)).\(random(22))", "\(pem)\\n...",
    "-----BEGIN CERTIFICATE-----\\n" + random(64), "task-" + random(48),
    "sk-hynix-announces-results-for-the-third-quarter-of-the-year",
]

@Test(arguments: lookalikesAreNoSecretsCases)
func lookalikesAreNoSecrets(text: String) {
    #expect(found(in: text).isEmpty)
}

private let credentialsInCapturesAreFoundByTheirPlaceCases: [(String, [String])] = [
    (#""headers": [{"name": "Authorization", "value": "Basic YTpi"}]"#, ["YTpi"]),
    (#""headers": [{"name": "authorization", "value": "Bearer \#(random(30))"}]"#, [random(30)]),
    (#""headers": [{"name": "Authorization", "value": "Bearer REDACTED"}]"#, []),
    (#""headers": [{"name": "X-Api-Key", "value": "{{key}}"}, {"name": "X-Shop", "value": "k1"}]"#, ["k1"]),
    (#""headers": [{"name": "Access-Control-Allow-Credentials", "value": "true"}]"#, []),
    (#""headers": [{"name": "Cookie", "value": "theme=dark; a=REDACTED; sid=abc"}]"#, ["abc"]),
    (#""headers": [{"name": "Set-Cookie", "value": "id=0123456789; Domain=shop.example"}]"#, ["0123456789"]),
    (#""headers": [{"name": "Set-Cookie", "value": "a=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT, sid=abc"}]"#, ["abc"]),
    (#""headers": [{"name": "Link", "value": "</a?pageToken=1>; rel=prev, </a?api_key=k3>; rel=next"}]"#, ["k3"]),
    (#""cookies": [{"name": "session", "value": "abc"}]"#, ["abc"]),
    (#""url": "https://me:pw@shop.example/a?pageToken=1&api_key=k2""#, ["pw", "k2"]),
    (#""key": {"kty": "EC", "x": "\#(random(30))", "d": "\#(random(42))"}"#, [random(42)]),
]

@Test(arguments: credentialsInCapturesAreFoundByTheirPlaceCases)
func credentialsInCapturesAreFoundByTheirPlace(request: String, expected: [String]) throws {
    let document = try Document.parse(json: #"{"log": {"entries": [{"request": {\#(request)}}]}}"#)
    let secrets = SecretPolicy(credentialNames: ["x-shop"]).credentials(in: document)
    #expect(secrets.map { UnsafeBytes(rebasing: $0.node.cursor.text[$0.secret.range]).string } == expected)

}

@Test func base64BodiesAreSearched() throws {
    let body = BinaryEncoding.base64.encode("ghp_\(random(36))".utf8)
    let document = try Document.parse(
        json: #"{"log": {"entries": [{"response": {"content": {"encoding": "base64", "text": "\#(body)"}}}]}}"#)
    #expect(SecretPolicy().credentials(in: document).map(\.secret.kind) == ["a GitHub token in base64"])
}

private let aDefusedCredentialKeepsItsFormCases = [
    ("sk_live_" + random(24), "sk_live_" + String(repeating: "X", count: 24)),
    ("Bearer eyJ\(random(20)).eyJ\(random(30)).a1-b2", "Bearer eyJ\(random(20)).eyJ\(random(30)).XX-XX"),
    (
        "\(pem)\\n\(random(20))\\n-----END RSA PRIVATE KEY-----",
        "\(pem)\\n\(String(repeating: "X", count: 20))\\n-----END RSA PRIVATE KEY-----"
    ),
    (#"{"kty": "oct", "k": "\#(random(20))"}"#, #"{"kty": "oct", "k": "\#(String(repeating: "X", count: 20))"}"#),
]

@Test(arguments: aDefusedCredentialKeepsItsFormCases)
func aDefusedCredentialKeepsItsForm(text: String, expected: String) {
    #expect(String(decoding: SecretPolicy().defusing(Array(text.utf8)), as: UTF8.self) == expected)
}

@Test(arguments: [
    ("X-API-KEY", true), ("private_key", true), ("password2", true), ("db.passwd", true), ("PIN", true),
    ("password_new", true), ("api_keys", true), ("page_access_token", true), ("nextcloud_password", true),
    ("sig", true),
    ("pageToken", false), ("next_token", false), ("price_per_token", false), ("spin", false), ("key", false),
    ("token_type", false), ("42", false), ("", false),
])
func aSecretNameIsKnownByAnyOfItsWords(name: String, expected: Bool) {
    #expect(SecretPolicy().isSecret(name: name) == expected)
}
