import StubwrightContract
import StubwrightResponder

/// One operation's member in generated code and the stubs under it, whatever the back end.
struct OperationMember {
    let operation: APIOperation
    let name: String
    let stubs: [StubMember]
    /// The error statuses that the contract declares, with or without a stub.
    let errorStatuses: [Int]

    /// Of the stubs with the lowest status that is no error, the one that is named for it, such as `ok`, or else the first.
    var firstSuccess: StubMember? {
        let successes: [StubMember] = stubs.filter {
            (200..<400).contains($0.entry.status) && !$0.entry.response.isBrokenOnPurpose
        }
        let lowest: [StubMember] = successes.filter { $0.entry.status == successes[0].entry.status }
        return lowest.first { $0.name == MemberName.of($0.entry.key) } ?? lowest.first
    }
}

/// An entry of a catalogue, and its name in generated code.
struct StubMember {
    let name: String
    let entry: ResponseCatalog.Entry

    init(_ entry: ResponseCatalog.Entry) {
        name = entry.fixture.map { MemberName.of($0) } ?? MemberName.of(entry.key)
        self.entry = entry
    }

    /// The order of the members. Of several with one status, `failures` takes the first: the plain fixture, then any
    /// other, then the contract's own response.
    var sortKey: (status: Int, precedence: Int, name: String) {
        (entry.status, entry.fixture == nil ? 2 : name == MemberName.of(entry.key) ? 0 : 1, name)
    }
}
