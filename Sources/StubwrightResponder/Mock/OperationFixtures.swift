import StubwrightHTTP

/// The fixtures of one operation, as a mock gets them.
package struct OperationFixtures: Sendable {
    package struct Response: Sendable {
        package enum Standing: Sendable {
            case current
            /// The file now fails its check, and these are the bytes that last passed.
            case lastGood
            /// The file fails its check, and has never passed. It is kept only to say why it does not answer.
            case withheld
        }

        let fixture: ResponseFixture
        let name: String?
        /// Whether it takes its response's place, as `200.json` does.
        let isPlain: Bool
        let standing: Standing

        package init(_ fixture: ResponseFixture, name: String?, isPlain: Bool, standing: Standing) {
            self.fixture = fixture
            self.name = name
            self.isPlain = isPlain
            self.standing = standing
        }
    }

    package var responses: [Response] = []
    /// Those that have a name, by which an equal request asks for its response.
    package var requests: [(name: String, body: Body)] = []

    package init() {}
}
