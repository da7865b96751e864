import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// The pairs of a query or of cookies, each given to the parameter that it belongs to: by its name, by the name before
/// its brackets or dots, or as a member of an exploded object.
struct ParameterShares {
    /// By the parameter's name.
    private(set) var pairs: [String: [NamedSlice]] = [:]
    /// Those of no parameter.
    private(set) var strays: [NamedSlice] = []

    init(_ all: [NamedSlice], among parameters: [Parameter], validator: Validator) {
        guard !all.isEmpty else { return }
        let names: Set<String> = Set(parameters.map(\.name))
        lazy var objects = ObjectParameters(parameters, validator: validator)
        for pair in all {
            if let name = names.contains(pair.name) ? pair.name : objects.owner(of: pair.name) {
                pairs[name, default: []].append(pair)
            } else {
                strays.append(pair)
            }
        }
    }
}

/// The parameters whose members travel under names of their own.
private struct ObjectParameters {
    /// Those whose name comes first, as in `filter[state]`.
    private var nested: [String: SchemaOutline] = [:]
    private var longestNested: Int = 0
    private var spread: [(name: String, outline: SchemaOutline)] = []

    init(_ parameters: [Parameter], validator: Validator) {
        for parameter in parameters where parameter.content == nil {
            let outline: SchemaOutline = validator.outline(at: parameter.schema)
            guard parameter.serialization.style == .deepObject || outline.expects(.object) else { continue }
            nested[parameter.name] = outline
            longestNested = max(longestNested, parameter.name.utf8.count)
            if parameter.serialization.spreads(outline) { spread.append((parameter.name, outline)) }
        }
    }

    func owner(of name: String) -> String? {
        let start: [UInt8] = Array(name.utf8.prefix(longestNested + 1))
        for end in start.indices.reversed() where start[end].isAny(of: "[.") {
            let stem = String(decoding: start[..<end], as: UTF8.self)
            if let outline = nested[stem], FieldTree.keys(in: name, after: stem, of: outline) != nil { return stem }
        }
        func key(in outline: SchemaOutline) -> String { FieldTree.keys(in: name, of: outline)[0] }
        return spread.first { key(in: $1).withUTF8Bytes($1.declares) }?.name
            ?? spread.first { $1.declaredKeys.isEmpty || !$1.property(key(in: $1)).schemas.isEmpty }?.name
    }
}
