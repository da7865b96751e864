import StubwrightTesting

@Suite struct PreviewTests {
    @Test func oneLineGivesAPreviewTheWholeAPI() async throws {
        let session = Stubs(unreported: ReceiptsAPI.contract).addDefaults(for: ReceiptsAPI.contract).session
        let client = ReceiptClient(session: session, token: "preview")
        #expect(try await client.receipts(of: 42).count == 3)
        #expect(try await client.balance(of: 42) == Money(amount: 18.25, currency: "USD"))
    }
}
