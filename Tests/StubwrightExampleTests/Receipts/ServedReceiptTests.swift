import StubwrightTesting
import XCTest

// Only these systems let a test start a process.
#if os(macOS) || os(Linux)
    /// A UI test in all but the screen: the client is another process, which is told only the base URL.
    final class ServedReceiptTests: XCTestCase {
        /// Runs a client that prints a user's receipts and then the balance.
        private func launch(with url: URL, user: Int) throws -> Data {
            let (app, output) = (Process(), Pipe())
            app.executableURL = URL(fileURLWithPath: "/bin/sh")
            app.arguments = ["-c", #"curl -q -s -m 60 "$API_URL/users/$ID/receipts" "$API_URL/users/$ID/balance""#]
            app.environment = [
                "API_URL": url.absoluteString, "ID": String(user),
                "PATH": ProcessInfo.processInfo.environment["PATH"] ?? "",
            ]
            app.standardOutput = output
            try app.run()
            defer { app.waitUntilExit() }
            return output.fileHandleForReading.readDataToEndOfFile()
        }

        func testAnotherProcessGetsTheStubs() throws {
            let stubs = makeStubs(ReceiptsAPI.contract)
            stubs.addDefaults(for: ReceiptsAPI.contract)
            stubs.answer(ReceiptsAPI.listReceipts) { request in
                request.parameter("userId") == "42" ? ReceiptsAPI.listReceipts.ok : ReceiptsAPI.listReceipts.empty
            }
            let url = try stubs.serve(ReceiptsAPI.contract)
            let balance = ReceiptsAPI.fetchBalance.ok.body
            XCTAssertEqual(try launch(with: url, user: 42), ReceiptsAPI.listReceipts.ok.body + balance)
            XCTAssertEqual(try launch(with: url, user: 7), ReceiptsAPI.listReceipts.empty.body + balance)
            XCTAssertEqual(stubs.requests(to: ReceiptsAPI.fetchBalance).map { $0.parameter("userId") }, ["42", "7"])
        }

        func testItsBadRequestIsAFailure() throws {
            let stubs = Stubs(unreported: ReceiptsAPI.contract)
            stubs.add(ReceiptsAPI.listReceipts.ok)
            _ = try launch(with: stubs.serve(ReceiptsAPI.contract), user: 0)
            let failures = stubs.finish().joined(separator: "\n")
            XCTAssert(failures.contains(#"receipts: the path parameter "userId" must be at least 1"#), failures)
            XCTAssert(failures.contains("balance: no stub answers this request"), failures)
        }
    }
#endif
