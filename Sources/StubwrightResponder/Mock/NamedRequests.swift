import StubwrightDocument

/// The request fixtures of one operation, by their bodies.
struct NamedRequests {
    /// A request body as it is compared: by its value where it has one, and else by its bytes.
    struct Content {
        let value: Node?
        let bytes: ArraySlice<UInt8>

        fileprivate var valueHash: UInt64? { value.map { node in DeepStack.run(over: node) { node.cursor.valueHash } } }

        fileprivate func equals(_ other: Content) -> Bool {
            guard let value, let second = other.value else { return bytes == other.bytes }
            return value.isSameValue(as: second)
        }
    }

    private let requests: [(name: String, content: Content)]
    private let byValue: [UInt64?: [Int]]
    private let byBytes: [ArraySlice<UInt8>: [Int]]

    init(_ requests: [(name: String, content: Content)] = []) {
        self.requests = requests
        byValue = Dictionary(grouping: requests.indices) { requests[$0].content.valueHash }
        byBytes = Dictionary(grouping: requests.indices) { requests[$0].content.bytes }
    }

    var isEmpty: Bool { requests.isEmpty }

    /// The name of the first fixture with this body.
    func name(of sent: Content) -> String? {
        let candidates: [[Int]?] = [sent.valueHash.flatMap { byValue[$0] }, byBytes[sent.bytes]]
        return candidates.compactMap { $0?.first { requests[$0].content.equals(sent) } }.min().map { requests[$0].name }
    }
}
