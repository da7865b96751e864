import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Samples whose dates and times are written as the server writes them. Those of a request are the app's to write.
extension Sampler {
    /// The fullest sample that the media type can carry.
    package func body(as wanted: MediaType? = nil, indent: Int? = nil, dates: DateHabits = DateHabits()) throws(Finding)
        -> Body
    {
        if let body = try? body(of: respelled(try sample(), by: dates), as: wanted, indent: indent) { return body }
        let smallest: Sample = whole(try onDeepStack { () throws(Finding) in try self.smallest() }, label: "smallest")
        return try body(of: respelled(smallest, by: dates), as: wanted, indent: indent)
    }

    /// Those of the covering set that the media type can carry, and that the server may send.
    package func coveringBodies(as wanted: MediaType? = nil, limit: Int = Sampler.defaultLimit, dates: DateHabits)
        throws(Finding) -> CoveringBodies
    {
        var set: CoveringBodies = try everyCoveringBody(as: wanted, limit: limit)
        guard follows(dates) else { return set }
        let unsent: [String] = Solver.times.values.joined().filter { dates.spellings(of: $0) != [$0] }
            .map(Solver.claim(ofTime:))
        set.samples.removeAll { sample, _ in unsent.contains { sample.label.hasSuffix($0) } }
        for (index, original) in set.samples.enumerated() {
            let sample: Sample = respelled(original.sample, by: dates)
            if sample.value != original.sample.value { set.samples[index] = (sample, try body(of: sample, as: wanted)) }
        }
        return set
    }

    /// Any payload, valid or not, with each date and time respelled, unless its schema allows only another form.
    package func respelled(_ payload: JSON, by dates: DateHabits) -> JSON {
        guard follows(dates) else { return payload }
        return DeepStack.run { respelled(payload, in: solver.validator.outline(of: root.schemas), by: dates) }
    }

    private func follows(_ dates: DateHabits) -> Bool { dates != DateHabits() && solver.direction == .response }

    private func respelled(_ sample: Sample, by dates: DateHabits) -> Sample {
        let value: JSON = respelled(sample.value, by: dates)
        guard value != sample.value, solver.accepts(value, root.schemas) else { return sample }
        return Sample(value: value, label: sample.label, path: sample.path, location: sample.location)
    }

    private func respelled(_ value: JSON, in outline: SchemaOutline, by dates: DateHabits) -> JSON {
        switch value {
        case .array(let items):
            return .array(items.enumerated().map { respelled($1, in: outline.item(at: $0), by: dates) })
        case .object(let members):
            return .object(
                members.map { JSON.Member($0.key, respelled($0.value, in: outline.property($0.key), by: dates)) })
        case .string(let text):
            let inner: [Schema] = events == nil ? [] : outline.schemas.compactMap(\.content)
            if !inner.isEmpty, let json = try? Document.parse(json: text) {
                return .string(respelled(JSON(json.root), in: solver.validator.outline(of: inner), by: dates).text())
            }
            let spellings: [JSON] = dates.spellings(of: text).map(JSON.string)
            guard spellings != [value] else { return value }
            let met: [Schema] = outline.schemas.filter { solver.accepts(value, [$0]) }
            return spellings.first { solver.accepts($0, met) } ?? value
        default: return value
        }
    }
}
