import StubwrightCodegen
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

extension ResponseFixture {
    init(_ fixture: Fixture, holding source: Source, operation: APIOperation, key: ResponseKey) {
        self.init(source: source, operation: operation, key: key)
        if fixture.binding.location != nil, let given = fixture.name {
            name = .configured(given)
        } else {
            name = fixture.ownName.map(Name.file) ?? .status
        }
        mediaType = fixture.binding.mediaType
        isMediaTypeExact = mediaType != MediaType(fileExtension: Path.fileExtension(of: fixture.path))
        headers = fixture.headers
        isInvalid = fixture.isInvalid
    }
}

extension Fixture {
    /// Whether its entry names it as its status is named, as `init` does a response's only fixture.
    var hasStatusName: Bool {
        guard binding.location != nil, case .body(_, .response(let key)) = binding.subject else { return false }
        return name == FixtureNamer.statusName(of: key)
    }

    /// Its `name`, or for a file that the configuration binds without one, the file's stem.
    var ownName: String? {
        name == nil && binding.location != nil ? FixtureName.unmarkedStem(of: path) : name
    }
}
