import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Text with `{variables}` in it: a host, a server's URL, or one segment of a path's template.
struct Template: Hashable, Sendable {
    /// What stands around the variables, so there is one more of these than of `variables`.
    let literals: [String]
    let variables: [TemplateVariable]
    /// Nil where the literals say all that there is to say about the text.
    private let expression: RouteExpression?
    /// How many segments of a URL's path this may take.
    let reach: ClosedRange<Int>

    private init(literals: [String], variables: [TemplateVariable]) {
        self.literals = literals
        self.variables = variables
        let isFree: Bool = variables.count == 1 && variables[0].values == .path
        let isPlain: Bool = variables.allSatisfy { $0.values == .segment }
        expression = isFree || isPlain ? nil : RouteExpression(Self.source(literals, variables))
        let slashes: Int = isFree ? PatternExtent.unbounded : expression?.extent.slashes.upperBound ?? 0
        reach = (literals == ["", ""] && variables[0].isOptional ? 0 : 1)...slashes + 1
    }

    init(_ text: String) {
        let (literals, variables): ([String], [TemplateVariable]) = Self.parse(text)
        self.init(literals: literals, variables: variables)
    }

    private static func parse(_ text: String) -> (literals: [String], variables: [TemplateVariable]) {
        let bytes: [UInt8] = Array(text.utf8)
        var literals: [String] = []
        var variables: [TemplateVariable] = []
        var start = 0
        while let open = bytes[start...].firstIndex(of: UInt8(ascii: "{")),
            let close = TemplateVariable.end(in: bytes, from: open)
        {
            // RFC 6570's `{/id}` brings its own slash.
            literals.append(String(decoding: bytes[start..<open], as: UTF8.self) + (bytes[open + 1] == "/" ? "/" : ""))
            variables.append(TemplateVariable(String(decoding: bytes[open + 1..<close], as: UTF8.self)))
            start = close + 1
        }
        return (literals + [String(decoding: bytes[start...], as: UTF8.self)], variables)
    }

    /// A path's segments, with the escapes in their literal text undone.
    static func segments(of path: String) -> [Template] {
        guard !path.isEmpty, path != "/" else { return [] }
        let whole: (literals: [String], variables: [TemplateVariable]) = parse(path)
        var segments: [Template] = []
        var literals: [String] = []
        var variables: [TemplateVariable] = []
        for (index, literal) in whole.literals.enumerated() {
            let pieces: [String] = literal.split(atEach: "/")
            for piece in pieces.dropLast() {
                segments.append(Template(literals: literals + [piece.percentDecoded], variables: variables))
                literals = []
                variables = []
            }
            literals.append(pieces[pieces.count - 1].percentDecoded)
            if index < whole.variables.count { variables.append(whole.variables[index]) }
        }
        segments.append(Template(literals: literals, variables: variables))
        return whole.literals[0].utf8.first == UInt8(ascii: "/") ? Array(segments.dropFirst()) : segments
    }

    func replacing(_ old: TemplateVariable, with new: TemplateVariable) -> Template {
        guard variables.contains(old) else { return self }
        return Template(literals: literals, variables: variables.map { $0 == old ? new : $0 })
    }

    /// With each variable as it was written.
    var text: String { filled { "{\($0.text)}" } }

    /// Nil where there is a variable.
    var plainText: String? { variables.isEmpty ? literals[0] : nil }

    var isOneSegment: Bool { reach == 1...1 }

    /// How many segments a value takes when its slashes are not escaped.
    var usualReach: ClosedRange<Int> {
        (reach.lowerBound == 0 ? 0 : 1 + (expression?.extent.slashes.lowerBound ?? 0))...reach.upperBound
    }

    /// A regular expression for the text, as `RoutePattern` describes it.
    var source: String { Self.source(literals, variables) }

    private static func source(_ literals: [String], _ variables: [TemplateVariable]) -> String {
        zip(literals.map(RouteExpression.escaped), variables.map(\.expression) + [""]).map { $0 + $1 }.joined()
    }

    /// Higher for a template that matches less. Plain text outranks everything. Then comes the text around the
    /// variables, then what kind of value they take, and then how much of it an expression spells out.
    var specificity: Int {
        guard !variables.isEmpty else { return .max }
        let around: Int = literals.reduce(0) { $0 + $1.utf8.count }
        let fixed: Int = max(0, (expression?.extent.fixedCharacters ?? 0) - around)
        let isBounded: Bool = reach.upperBound <= PatternExtent.unbounded
        let kind: Int = reach.lowerBound == 0 ? -2 : isBounded ? (expression == nil ? 0 : 2) : (fixed > 0 ? 1 : -1)
        return (around * 8 + kind) * 256 + min(fixed, 255)
    }

    func filled(_ value: (TemplateVariable) -> String) -> String {
        zip(literals, variables.map(value) + [""]).map { $0 + $1 }.joined()
    }

    /// Whether one segment, or a host, has the literals. What it holds between them is for `fits` to judge.
    func matches(_ text: String) -> Bool {
        variables.isEmpty ? literals[0] == text : captures(in: Array(text.utf8)) != nil
    }

    /// Whether this can stand for these of a path's segments, whose escapes are undone. Several must fit the expression.
    /// One need not, since a wrong value is a clearer finding than an unknown path.
    func takes(_ share: Range<Int>, of segments: [String]) -> Bool {
        guard let first = segments[share].first, let last = segments[share].last else { return true }
        guard share.count > 1 else {
            return matches(first) || (reach.lowerBound == 0 && first.isEmpty && share.upperBound == segments.count)
        }
        guard first.utf8.starts(with: literals[0].utf8),
            last.utf8.reversed().starts(with: literals[variables.count].utf8.reversed())
        else { return false }
        return usualReach.contains(share.count) && (expression?.matches(segments[share]) ?? true)
    }

    /// Whether a stretch of a URL's path is what the variables' expressions ask for.
    func fits(_ text: SourceSlice) -> Bool {
        expression?.matches(text.split(atEach: ["/"]).map { $0.decodedText(.percent) }[...]) ?? true
    }

    /// Where each variable's value lies. Earlier variables take all they can, so `{name}.{type}` splits `a.b.c` at
    /// its last dot. Nothing is tried twice, so the time is bounded.
    func captures(in text: [UInt8]) -> [Range<Int>]? {
        let start: Int = literals[0].utf8.count
        var end: Int = text.count - literals[variables.count].utf8.count
        guard start < end, text.starts(with: literals[0].utf8),
            text[end...].elementsEqual(literals[variables.count].utf8)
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

    /// Each variable's value as it is written in the stretch of a URL's path that this takes, escapes and all.
    func values(in segment: SourceSlice) -> [NamedSlice] {
        guard !variables.isEmpty else { return [] }
        let raw: [UInt8] = segment.bytes
        var offsets: [Int] = [0]
        while let index = offsets.last, index < raw.count {
            let isEscape: Bool = raw[index] == "%" && Array(raw[index...].prefix(3)).percentDecoded.count == 1
            offsets.append(min(raw.count, index + (isEscape ? 3 : 1)))
        }
        return zip(variables, captures(in: raw.percentDecoded) ?? []).map { variable, range in
            let value: SourceSlice = segment.part(offsets[range.lowerBound]..<offsets[range.upperBound])
            return NamedSlice(name: variable.name, key: value, value: value)
        }
    }
}
