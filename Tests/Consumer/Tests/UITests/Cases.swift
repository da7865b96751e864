// A comment "fails: RULE" marks each line at which the test that it stands in must fail. No other failure may appear.
import StubwrightXCTest
import XCTest

final class WithoutSwiftTesting: XCTestCase {
    func testAScopeOfItsOwn() async {
        let url = URL(string: "https://api.receipts.example/v1/users/1/balance")!
        await withStubs(ReceiptsAPI.contract) { _ = try? await $0.session.data(from: url) }  // fails: no-stub
    }

    func testStubsForTheCase() {
        makeStubs(ReceiptsAPI.contract).expectViolation(.maximum)  // fails: maximum
    }

    func testAModel() {
        expectDecodes([String].self, from: ReceiptsAPI.fetchBalance)  // fails: Array<String>
    }
}
