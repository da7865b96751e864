import StubwrightDocument
import StubwrightHTTP

/// Text with `{variables}` in it: a path, one of its segments, or a host.
struct Template: Hashable, Sendable {
    /// What stands around the variables, so there is one more of these than of `names`.
    private(set) var literals: [String] = []
    private(set) var names: [String] = []

    init(_ text: String) {
        var rest: String = text
        while case (let before, let opened?) = rest.split(atFirst: "{"),
            case (let name, let after?) = opened.split(atFirst: "}")
        {
            literals.append(before)
            names.append(name)
            rest = after
        }
        literals.append(rest)
    }

    /// A path's segments, with the escapes in their literal text undone.
    static func segments(of path: String) -> [Template] {
        let inner: String = path.utf8.first == UInt8(ascii: "/") ? path.split(atFirst: "/").after ?? "" : path
        guard !inner.isEmpty else { return [] }
        return inner.split(atEach: "/").map { text in
            var segment = Template(text)
            segment.literals = segment.literals.map(\.percentDecoded)
            return segment
        }
    }

    var text: String { filled { "{\($0)}" } }

    /// Higher for a template that matches less. Plain text outranks everything.
    var specificity: Int { names.isEmpty ? .max : literals.reduce(0) { $0 + $1.utf8.count } }

    func filled<Failure: Error>(_ value: (String) throws(Failure) -> String) throws(Failure) -> String {
        var text: String = literals[0]
        for (name, literal) in zip(names, literals.dropFirst()) { text += try value(name) + literal }
        return text
    }

    func matches(_ text: String) -> Bool {
        names.isEmpty ? literals[0] == text : captures(in: Array(text.utf8)) != nil
    }

    /// Where each variable's value lies. Earlier variables take all they can, so `{name}.{type}` splits `a.b.c` at
    /// its last dot. Nothing is tried twice, so the time is bounded.
    func captures(in text: [UInt8]) -> [Range<Int>]? {
        let start: Int = literals[0].utf8.count
        var end: Int = text.count - literals[names.count].utf8.count
        guard start < end, text.starts(with: literals[0].utf8), text[end...].elementsEqual(literals[names.count].utf8)
        else { return nil }
        var ranges: [Range<Int>] = []
        for literal in literals.dropFirst().dropLast().reversed() {
            let length: Int = literal.utf8.count
            let places: StrideTo<Int> = stride(from: end - length - 1, to: start, by: -1)
            // Two variables can only touch where the second has the label or matrix style, which marks its start.
            let place: Int? =
                length == 0
                ? places.reversed().first { text[$0] == ";" || text[$0] == "." } ?? end
                : places.first { text[$0...].starts(with: literal.utf8) }
            guard let place else { return nil }
            ranges.append(place + length..<end)
            end = place
        }
        return [start..<end] + ranges.reversed()
    }

    /// Each variable's value as it is written in a URL's `segment`, escapes and all.
    func values(in segment: SourceSlice) -> [NamedSlice] {
        guard !names.isEmpty else { return [] }
        let raw: [UInt8] = segment.bytes
        var offsets: [Int] = [0]
        while let index = offsets.last, index < raw.count {
            let isEscape: Bool = raw[index] == "%" && Array(raw[index...].prefix(3)).percentDecoded.count == 1
            offsets.append(min(raw.count, index + (isEscape ? 3 : 1)))
        }
        return zip(names, captures(in: raw.percentDecoded) ?? []).map { name, range in
            let value: SourceSlice = segment.part(offsets[range.lowerBound]..<offsets[range.upperBound])
            return NamedSlice(name: name, key: value, value: value)
        }
    }
}

/// A key of `paths`. Publishers tell operations on one path apart with a suffix, which OpenAPI does not provide for:
/// `/files/{id}#add_shared_link`, `/responses?beta=true`.
struct PathTemplate: Sendable {
    /// Without the suffix.
    let path: String
    let segments: [Template]
    /// The suffix's query as written, if it has one.
    let query: String?
    /// What the suffix demands of a query. A nil value stands for any.
    let demands: [(name: String, value: String?)]
    let fragment: String?

    init(_ text: String) {
        let (located, fragment): (String, String?) = text.split(atFirst: "#")
        var (path, query): (String, String?) = located.split(atFirst: "?")
        // RFC 6570's `{?page,size}` only repeats the query parameters.
        if path.utf8.last == UInt8(ascii: "{") {
            path = String(path.dropLast())
            query = nil
        }
        self.path = path
        self.query = query
        self.fragment = fragment
        segments = Template.segments(of: path)
        demands = (query?.split(atEach: "&") ?? []).filter { !$0.isEmpty }.map { item in
            let (name, value): (String, String?) = item.split(atFirst: "=")
            return (name.percentDecoded, value.flatMap { $0.contains(substring: "{") ? nil : $0.percentDecoded })
        }
    }

    func accepts(_ query: [NamedSlice]) -> Bool {
        demands.allSatisfy { name, value in
            query.contains { $0.name == name && (value == nil || value == $0.value.decodedText(.form)) }
        }
    }
}
