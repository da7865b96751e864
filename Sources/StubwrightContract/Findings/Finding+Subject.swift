import StubwrightDocument

extension Finding {
    /// For a finding that becomes one of a larger whole's, as a parameter's does of its request. Its own subject stays.
    func within(_ place: String) -> Finding { with(subject: subject.map { "\(place): \($0)" } ?? place) }
}
