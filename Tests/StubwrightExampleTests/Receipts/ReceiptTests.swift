import StubwrightTesting

#if compiler(>=6.1)
    /// Every service against every failure. A status added to the contract joins both tables.
    @Suite(.stubs(ReceiptsAPI.contract)) struct ReceiptTests {
        let stubs = Stubs.current()
        var client: ReceiptClient { ReceiptClient(session: stubs.session, token: "test") }

        @Test func listsAUsersReceipts() async throws {
            stubs.enforce(.missingCredentials)
            stubs.add(ReceiptsAPI.listReceipts.empty)
            stubs.add(ReceiptsAPI.listReceipts.ok.matching(["userId": 42]))
            #expect(
                try await client.receipts(of: 42).map(\.store) == ["Corner Grocer", "Café Lumière", "Hardware Depot"])
            #expect(try await client.receipts(of: 7).isEmpty)
        }

        @Test func readsTheBalance() async throws {
            stubs.add(ReceiptsAPI.fetchBalance.ok)
            #expect(try await client.balance(of: 42) == Money(amount: 18.25, currency: "USD"))
        }

        @Test func oneStubAnswersTheWholeHost() async {
            stubs.answer(host: "api.receipts.example", status: 503)
            await #expect(throws: ServiceError.serverDown) { try await client.receipts(of: 42) }
            await #expect(throws: ServiceError.serverDown) { try await client.balance(of: 42) }
        }

        @Test(arguments: ReceiptsAPI.listReceipts.failures)
        func receiptsReportEachFailure(_ failure: Stub) async {
            stubs.add(failure)
            await #expect(throws: error(for: failure)) { try await client.receipts(of: 42) }
        }

        @Test(arguments: ReceiptsAPI.fetchBalance.failures)
        func theBalanceReportsEachFailure(_ failure: Stub) async {
            stubs.add(failure)
            await #expect(throws: error(for: failure)) { try await client.balance(of: 42) }
        }

        func error(for failure: Stub) -> ServiceError {
            switch failure.outcome {
            case .status(400): .badRequest
            case .status(401): .signedOut
            case .status(403): .forbidden
            case .status(404): .notFound
            case .status(504), .transport(.timedOut): .timedOut
            case .status(500...): .serverDown
            case .status(let status): .unexpected(status: status)
            case .transport: .offline
            }
        }
    }
#endif
