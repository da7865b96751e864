import StubwrightStubs
import StubwrightXCTest

/// Fails the test for each thing that the contract lets a response have, and that `type` cannot decode.
///
/// - Parameters:
///   - type: The app's model of the whole body.
///   - operation: A generated operation, such as `CoinsAPI.coinList`.
///   - status: By default, the first success status that has a body.
///   - mediaType: For a response with several. By default, JSON.
///   - decoder: Set up as the app's own is.
///   - exemptions: Paths to leave alone, with all that is under them, as failures spell them: `Data.*.ImageUrl`.
///   - example: A stub to take values from, for a model that needs more of a string than the contract says.
///   - limit: The most variations to try. A body that has more fails the test.
///   - fileID: The test's own.
///   - filePath: The test's own.
///   - line: The test's own.
public func expectDecodes<Model: Decodable>(
    _ type: Model.Type, from operation: some StubbedOperation, status: Int? = nil, mediaType: String? = nil,
    decoder: JSONDecoder = JSONDecoder(), except exemptions: [String] = [], example: Stub? = nil, limit: Int = 10_000,
    fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line
) {
    let trial = DecodingTrial(
        operation: operation._operation, status: status, mediaType: mediaType, exemptions: exemptions, example: example,
        limit: limit)
    trial.failures(of: type, decoder: decoder).report(at: CallSite(fileID, filePath, line), to: failRunningTest)
}

/// As the form that takes a model, for hand-written parsing. `parse` refuses a body by throwing, or by returning nil
/// or a failed `Result`. It is called many times, on the test's own thread.
public func expectDecodes<Output>(
    from operation: some StubbedOperation, status: Int? = nil, mediaType: String? = nil,
    except exemptions: [String] = [], example: Stub? = nil, limit: Int = 10_000, fileID: StaticString = #fileID,
    filePath: StaticString = #filePath, line: UInt = #line, using parse: (Data) throws -> Output
) {
    let trial = DecodingTrial(
        operation: operation._operation, status: status, mediaType: mediaType, exemptions: exemptions, example: example,
        limit: limit)
    trial.failures(of: parse).report(at: CallSite(fileID, filePath, line), to: failRunningTest)
}
