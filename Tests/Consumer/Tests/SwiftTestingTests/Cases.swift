// A comment "fails: RULE" marks each line at which the test that it stands in must fail. No other failure may appear.
import StubwrightTesting

func balance(of user: Int) -> URLRequest {
    URLRequest(url: URL(string: "https://api.receipts.example/v1/users/\(user)/balance")!)
}

@Test(arguments: 1...50) func goodRequests(user: Int) async throws {
    try await withStubs(ReceiptsAPI.contract) { stubs in
        stubs.add(ReceiptsAPI.fetchBalance.ok.setting("/amount", to: user))
        let (data, _) = try await stubs.session.data(for: balance(of: user))
        #expect(JSONBody(data)["/amount"] == "\(user)")
    }
}

@Test(arguments: 0...50) func oneBadCaseAmongMany(user: Int) async throws {
    try await withStubs(ReceiptsAPI.contract) { stubs in  // fails: minimum
        stubs.add(ReceiptsAPI.fetchBalance.ok)
        let session = stubs.session
        _ = try await Task.detached { try await session.data(for: balance(of: user)) }.value
    }
}

@Test func swallowedError() async {
    await withStubs(ReceiptsAPI.contract) { stubs in  // fails: no-stub
        _ = try? await stubs.session.data(for: balance(of: 1))
    }
}

@Test func neverAwaited() {
    withStubs(ReceiptsAPI.contract) { stubs in  // fails: no-stub
        stubs.session.dataTask(with: balance(of: 1)) { _, _, _ in }.resume()
    }
}

@Test func leakedSecret() throws {
    try withStubs(ReceiptsAPI.contract) { stubs in  // fails: forbidden-plaintext
        stubs.add(ReceiptsAPI.fetchBalance.ok)
        stubs.forbidPlaintext("73519246")
        _ = try stubs.respond(to: balance(of: 73_519_246))
    }
}

@Test func impossibleResponse() {
    withStubs(ReceiptsAPI.contract) { stubs in
        stubs.add(ReceiptsAPI.fetchBalance.ok.removing("/currency"))  // fails: required
    }
}

@Test func violationThatNeverCame() {
    withStubs(ReceiptsAPI.contract) { stubs in
        stubs.expectViolation(.maximum)  // fails: maximum
    }
}

@Test func stubThatNoRequestUsed() {
    withStubs(ReceiptsAPI.contract) { stubs in
        stubs.enforce(.unusedStub)
        stubs.add(ReceiptsAPI.fetchBalance.ok)  // fails: unused-stub
    }
}

@Test func sharedSession() async throws {
    try await withStubs(ReceiptsAPI.contract, sharedSession: true) { stubs in  // fails: minimum
        stubs.add(ReceiptsAPI.fetchBalance.ok)
        _ = try await URLSession.shared.data(for: balance(of: 0))
    }
}

@Test func escapedRequest() async {
    await withStubs(ReceiptsAPI.contract.at("http://127.0.0.1:1")) { _ in  // fails: sharedSession:
        _ = try? await URLSession.shared.data(from: URL(string: "http://127.0.0.1:1/users/1/balance")!)
    }
}

@Suite(.stubs(ReceiptsAPI.contract)) struct WithTheTrait {
    @Test(arguments: 0...5) func oneBadCaseUnderTheTrait(user: Int) async throws {
        Stubs.current().add(ReceiptsAPI.fetchBalance.ok)  // fails: minimum
        _ = try await Stubs.current().session.data(for: balance(of: user))
    }
}

/// No test can be named for a scope in a detached task, so this one is run alone, and must fail the run.
@Test func detachedScope() async {
    await Task.detached { withStubs(ReceiptsAPI.contract) { _ = try? $0.respond(to: balance(of: 1)) } }.value
}
