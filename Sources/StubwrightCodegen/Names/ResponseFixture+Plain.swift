import StubwrightResponder

extension ResponseFixture {
    /// Whether the fixture is named as its status is, and so takes that response's place.
    package var isPlain: Bool { MemberName.of(self) == MemberName.of(key) }
}
