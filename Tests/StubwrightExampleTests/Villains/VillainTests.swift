import StubwrightTesting
import XCTest

/// A response that the test releases, with XCTest and completion handlers.
final class VillainTests: XCTestCase {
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
        await waitFor(load().finished)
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
        await waitFor(requested)
        XCTAssertEqual(model.state, .loading)

        response.release()
        await waitFor(finished)
        guard case .loaded(let villains) = model.state else { return XCTFail("the state is \(model.state)") }
        XCTAssertEqual(villains.map(\.name), ["Doctor Deadlock", "The Null Pointer", "Baroness Race"])
    }

    @MainActor func testShowsEachFailure() async {
        for failure in VillainsAPI.fetchTeam.failures {
            stubs.add(failure)
            let (model, finished) = load()
            await waitFor(finished)
            XCTAssertEqual(model.state, .failed, "\(failure)")
        }
    }

    @MainActor func testCancels() async {
        let response = stubs.hold(VillainsAPI.fetchTeam.ok)
        let (model, finished) = load()
        await response.waitForRequest()
        model.cancel()
        await waitFor(finished)
        XCTAssertEqual(model.state, .cancelled)
        XCTAssertTrue(response.isCancelled)
    }
}

/// On Linux, Swift 6.0 does not let a test on the main actor call its own `fulfillment(of:)`.
private func waitFor(_ expectation: XCTestExpectation, line: UInt = #line) async {
    let result = await XCTWaiter.fulfillment(of: [expectation], timeout: 30)
    XCTAssertEqual(result, .completed, line: line)
}
