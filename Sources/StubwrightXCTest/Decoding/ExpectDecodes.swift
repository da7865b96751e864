import StubwrightStubs

/// Fails the XCTest case for each thing that the contract lets a response have, and that `type` cannot decode.
@_disfavoredOverload
public func expectDecodes<Model: Decodable>(
    _ type: Model.Type, from operation: some StubbedOperation, status: Int? = nil, mediaType: String? = nil,
    decoder: JSONDecoder = JSONDecoder(), except exemptions: [String] = [], example: Stub? = nil, limit: Int = 10_000,
    fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line
) {
    let trial = DecodingTrial(
        operation: operation._operation, status: status, mediaType: mediaType, exemptions: exemptions, example: example,
        limit: limit)
    trial.failures(of: type, decoder: decoder).report(at: CallSite(fileID, filePath, line), to: failXCTestOrStop)
}

/// As the form that takes a model, for hand-written parsing that throws, or returns nil or a failed `Result`.
@_disfavoredOverload
public func expectDecodes<Output>(
    from operation: some StubbedOperation, status: Int? = nil, mediaType: String? = nil,
    except exemptions: [String] = [], example: Stub? = nil, limit: Int = 10_000, fileID: StaticString = #fileID,
    filePath: StaticString = #filePath, line: UInt = #line, using parse: (Data) throws -> Output
) {
    let trial = DecodingTrial(
        operation: operation._operation, status: status, mediaType: mediaType, exemptions: exemptions, example: example,
        limit: limit)
    trial.failures(of: parse).report(at: CallSite(fileID, filePath, line), to: failXCTestOrStop)
}
