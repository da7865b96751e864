import StubwrightTesting
import XCTest

/// A response that the test releases, with XCTest and completion handlers.
///
/// On Linux, Swift 6.0 runs async tests on the main actor only if their class is `Sendable`.
final class VillainTests: XCTestCase, @unchecked Sendable {
    private var stubs: Stubs!

    override func setUp() { stubs = makeStubs(VillainsAPI.contract) }

    @MainActor private func load() -> (model: TeamViewModel, finished: XCTestExpectation) {
        let model = TeamViewModel(session: stubs.session)
        let finished = expectation(description: "the view model finishes")
        model.load { finished.fulfill() }
        return (model, finished)
    }

    @MainActor func testAsksForTheTeam() async throws {
        stubs.add(VillainsAPI.fetchTeam.ok)
        await fulfillment(of: [load().finished], timeout: 30)
        let request = try XCTUnwrap(stubs.requests.first)
        XCTAssertEqual(request.url.scheme, "https")
        XCTAssertEqual(request.url.host, "api.villains.example")
        XCTAssertEqual(request.url.path, "/team")
        XCTAssertEqual(request.method, "GET")
    }

    @MainActor func testIsLoadingUntilTheResponseComes() async {
        let response = stubs.hold(VillainsAPI.fetchTeam.ok)
        let requested = expectation(description: "the request is sent")
        response.onRequest { requested.fulfill() }
        let (model, finished) = load()
        await fulfillment(of: [requested], timeout: 30)
        XCTAssertEqual(model.state, .loading)

        response.release()
        await fulfillment(of: [finished], timeout: 30)
        guard case .loaded(let villains) = model.state else { return XCTFail("the state is \(model.state)") }
        XCTAssertEqual(villains.map(\.name), ["Doctor Deadlock", "The Null Pointer", "Baroness Race"])
    }

    @MainActor func testShowsEachFailure() async {
        for failure in VillainsAPI.fetchTeam.failures {
            stubs.add(failure)
            let (model, finished) = load()
            await fulfillment(of: [finished], timeout: 30)
            XCTAssertEqual(model.state, .failed, "\(failure)")
        }
    }

    @MainActor func testCancels() async {
        let response = stubs.hold(VillainsAPI.fetchTeam.ok)
        let (model, finished) = load()
        await response.waitForRequest()
        model.cancel()
        await fulfillment(of: [finished], timeout: 30)
        XCTAssertEqual(model.state, .cancelled)
        XCTAssertTrue(response.isCancelled)
    }
}
