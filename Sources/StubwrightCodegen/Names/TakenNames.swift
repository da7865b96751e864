import StubwrightContract
import StubwrightResponder

/// The members that one operation's fixtures have, so that a new file can be named to clash with none.
package struct TakenNames {
    /// By member.
    private let paths: [String: [String]]

    package init(by fixtures: [ResponseFixture]) {
        paths = Dictionary(grouping: fixtures) { MemberName.of($0) }.mapValues { $0.map(\.source.path) }
    }

    /// Whether a fixture's member is another file's, or one that every operation has.
    package func includes(_ fixture: ResponseFixture) -> Bool {
        let name: String = MemberName.of(fixture)
        return MemberName.reserved.contains(name) || paths[name, default: []].contains { $0 != fixture.source.path }
    }
}
