import StubwrightDocument
import StubwrightHTTP

/// A key of `paths`. Publishers tell operations on one path apart with a suffix, which OpenAPI does not provide for:
/// `/files/{id}#add_shared_link`, `/responses?beta=true`.
struct PathTemplate: Sendable {
    /// Without the suffix.
    private(set) var segments: [Template]
    /// The suffix's query as written, if it has one.
    let query: String?
    /// What the suffix demands of a query. A nil value stands for any.
    let demands: [(name: String, value: String?)]
    let fragment: String?

    init(_ text: String) {
        let bytes: [UInt8] = Array(text.utf8)
        var end = 0
        // RFC 6570's `{?page,size}` only repeats the query parameters.
        while end < bytes.count, !bytes[end].isAny(of: "?#"),
            bytes[end] != "{" || !(bytes.dropFirst(end + 1).first?.isAny(of: "?#&") ?? false)
        {
            end = (bytes[end] == "{" ? TemplateVariable.end(in: bytes, from: end) ?? end : end) + 1
        }
        segments = Template.segments(of: String(decoding: bytes[..<end], as: UTF8.self))
        let suffix: (before: String, after: String?) = String(decoding: bytes[end...], as: UTF8.self)
            .split(atFirst: "#")
        query = suffix.before.hasPrefix("?") ? suffix.before.split(atFirst: "?").after : nil
        fragment = suffix.after
        demands = (query?.split(atEach: "&") ?? []).filter { !$0.isEmpty }.map { item in
            let (name, value): (String, String?) = item.split(atFirst: "=")
            return (name.percentDecoded, value.flatMap { $0.contains(substring: "{") ? nil : $0.percentDecoded })
        }
    }

    /// With what the operation's parameters say about slashes. A broken parameter says nothing.
    init(of operation: APIOperation, in contract: Contract) {
        self.init(operation.path)
        guard segments.contains(where: { !$0.variables.isEmpty }) else { return }
        for parameter in (try? contract.parameters(of: operation)) ?? []
        where parameter["in"]?.string?.lowercased() == "path" {
            guard let name = parameter["name"]?.scalarText, let plain = variable(forParameter: name) else { continue }
            var declared: TemplateVariable = plain
            declared.read(parameter, in: contract)
            if declared != plain { segments = segments.map { $0.replacing(plain, with: declared) } }
        }
    }

    /// One for each of the contract's operations. Few have a parameter that speaks of slashes, and most share theirs by
    /// reference, so each reference is followed once.
    static func all(in contract: Contract) -> [PathTemplate] {
        var known: [String: Bool] = [:]
        func speaksOfSlashes(_ written: Node) -> Bool {
            let reference: String? = written.document === contract.root.document ? written["$ref"]?.string : nil
            if let answer = reference.flatMap({ known[$0] }) { return answer }
            var variable = TemplateVariable("")
            if let parameter = try? contract.resolve(written), parameter["in"]?.string?.lowercased() == "path" {
                variable.read(parameter, in: contract)
            }
            if let reference { known[reference] = variable.values != .segment }
            return variable.values != .segment
        }
        return contract.operations.map { operation in
            let mayDiffer: Bool =
                operation.path.utf8.contains(UInt8(ascii: "{"))
                && [operation.node["parameters"], operation.pathItem["parameters"]].contains {
                    $0?.kind == .object || $0?.items.contains(where: speaksOfSlashes) == true
                }
            return mayDiffer ? PathTemplate(of: operation, in: contract) : PathTemplate(operation.path)
        }
    }

    var variables: [TemplateVariable] { segments.flatMap(\.variables) }

    /// How many segments a URL's path must have. Nil where that varies.
    var length: Int? { segments.allSatisfy(\.isOneSegment) ? segments.count : nil }

    /// Compared from the left, so that `/users/me` wins over `/users/{id}`, and `/a?beta=true` over `/a`.
    var rank: [Int] { segments.map(\.specificity) + [demands.count] }

    /// Generators spell a parameter in another letter case than its variable, or leave the router's syntax in its name.
    func variable(forParameter name: String) -> TemplateVariable? {
        let variables: [TemplateVariable] = variables
        return variables.first { $0.text == name } ?? variables.first { $0.name == name }
            ?? variables.first { $0.name.lowercased() == TemplateVariable(name).name.lowercased() }
    }

    func accepts(_ query: [NamedSlice]) -> Bool {
        demands.allSatisfy { name, value in
            query.contains { $0.name == name && (value == nil || value == $0.value.decodedText(.form)) }
        }
    }
}

/// Matching a whole path.
extension [Template] {
    /// Which of a path's segments each template takes. Earlier templates take all that they can.
    ///
    /// It works from the end, and keeps the places from which the remaining templates match. So no template is tried
    /// twice on the same segments, however many of them span slashes.
    func shares(of segments: [String]) -> [Range<Int>]? {
        var earliest: Int = reduce(0) { $0 + $1.reach.lowerBound }
        var latest: Int = reduce(0) { $0 + $1.reach.upperBound }
        guard (earliest...latest).contains(segments.count) else { return nil }
        var ends: [Int] = [segments.count]
        var choices: [[Range<Int>]] = []
        for template in reversed() {
            let reach: ClosedRange<Int> = template.reach
            earliest -= reach.lowerBound
            latest -= reach.upperBound
            var taken: [Range<Int>] = []
            for start in stride(from: earliest, through: Swift.min(latest, segments.count), by: 1) {
                let near: Int = ends.partitionPoint { $0 >= start + reach.lowerBound }
                let far: Int = ends.partitionPoint { $0 > start + reach.upperBound }
                if let end = ends[near..<far].last(where: { template.takes(start..<$0, of: segments) }) {
                    taken.append(start..<end)
                }
            }
            guard !taken.isEmpty else { return nil }
            ends = taken.map(\.lowerBound)
            choices.append(taken)
        }
        var shares: [Range<Int>] = []
        for taken in choices.reversed() {
            shares += taken.filter { $0.lowerBound == shares.last?.upperBound ?? 0 }
        }
        return shares
    }

    /// The text that each template with variables takes of a URL's path. In a path that does not match, each takes one
    /// segment.
    func stretches(of written: [SourceSlice]) -> [(template: Template, text: SourceSlice)] {
        let spanning: [Range<Int>]? =
            allSatisfy(\.isOneSegment) ? nil : shares(of: written.map { $0.decodedText(.percent) })
        return zip(self, spanning ?? written.indices.map { $0..<$0 + 1 }).compactMap { template, share in
            guard !template.variables.isEmpty, let first = written[share].first, let last = written[share].last,
                first.offset < last.range.upperBound
            else { return nil }
            return (template, SourceSlice(first.source, first.offset..<last.range.upperBound))
        }
    }
}

extension APIOperation {
    /// The path with only a name in each pair of braces, and no suffix: `/v1/{name}` for `/v1/{name=shelves/*}`.
    package var plainPath: String {
        "/" + PathTemplate(path).segments.map { $0.filled { "{\($0.name)}" } }.joined(separator: "/")
    }
}
