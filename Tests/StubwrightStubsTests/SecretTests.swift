import Foundation
import StubwrightTesting
import Testing

/// Put together here, so that no scanner takes this file for a leak.
private let token = "ghp_" + String(repeating: "q7Zk2Mw9x", count: 4)

private let login = Generated.contract(
    format: 1, name: "login",
    files: [
        .init(
            path: "login.yaml",
            json: #"""
                {"openapi": "3.1.0", "servers": [{"url": "https://one.example"}], "paths": {"/in/{ref}": {"post": {
                "parameters": [{"name": "ref", "in": "path", "required": true, "schema": {"format": "password"}}],
                "requestBody": {"content": {"application/json": {"schema": {"properties": {"phrase": {"writeOnly": true},
                "counts": {"additionalProperties": {"type": "integer"}}}}}}}, "responses": {"200": {}}}}}}
                """#)
    ])
private let signIn = Generated.Operation(login, name: "signIn", method: "POST", path: "/in/{ref}")

@Suite struct SecretTests {
    @Test func aFailureMasksATokenInItsPointer() async {
        let found = await failures(of: login) { stubs in
            stubs.add(signIn.stub("ok", status: 200))
            await stubs.send(post(#"{"counts": {"\#(token)": "x"}}"#, to: "https://one.example/in/a"))
        }
        #expect(rules(in: found) == ["type"])
        #expect(found.joined().contains("at /counts/***") && !found.joined().contains("q7Zk2Mw9x"))
    }

    @Test func aFailureHidesWhatAnotherRequestShowedToBeSecret() async {
        let found = await failures(of: login) { stubs in
            stubs.add(signIn.stub("ok", status: 200))
            await stubs.send(post(#"{"counts": {"a": "Winter-Lamp-2041", "b": 1}}"#, to: "https://one.example/in/a"))
            await stubs.send(post(#"{"phrase": "Winter-Lamp-2041"}"#, to: "https://one.example/in/a"))
            await stubs.send(get("https://other.example/feed/Winter-Lamp-2041"))
        }
        #expect(rules(in: found) == ["type", "no-stub"])
        #expect(!found.joined().contains("Winter"))
    }

    @Test func aRequestPrintsNoValueThatItsContractMarks() async throws {
        let stubs = Stubs(unreported: login)
        stubs.add(signIn.stub("ok", status: 200))
        await stubs.send(post(#"{"phrase": "hush", "\#(token)": "tea"}"#, to: "https://one.example/in/a"))
        let json = try #require(stubs.requests.first?.json)
        #expect("\(json)" == #"{"***":"tea","phrase":"***"}"#)
        #expect("\(try #require(json["/phrase"]))" == #""***""#)
        #expect(stubs.finish().isEmpty)
    }

    @Test func theHARHasNoSecretInAnyPathOrBody() async {
        let stubs = Stubs(unreported: login)
        stubs.forbidPlaintext("own words")
        stubs.add(signIn.stub("ok", status: 200, mediaType: "text/plain", text: "Hello Winter-Lamp-2041, use \(token)"))
        let body = #"{"phrase": "Winter-Lamp-2041", "note": "my own words", "item": "tea"}"#
        await stubs.send(post(body, to: "https://one.example/in/Autumn7?sig=9f8e7d"))
        await stubs.send(post(#"{"password": "hush""#, to: "https://one.example/in/a"))
        let text = String(decoding: stubs.har(), as: UTF8.self)
        for secret in ["Winter", "q7Zk2Mw9x", "Autumn7", "9f8e7d", "own words", "hush"] {
            #expect(!text.contains(secret))
        }
        #expect(
            text.contains("/in/REDACTED?sig=REDACTED") && text.contains("tea") && text.contains("Hello REDACTED, use"))
        _ = stubs.finish()
    }
}
