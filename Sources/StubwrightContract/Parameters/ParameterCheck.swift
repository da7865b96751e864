import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// A parameter's value with the types that its schema gives it: `?ids=1,2` may be `[1, 2]`.
package struct DecodedParameter: Sendable {
    package let name: String
    package let place: Parameter.Place
    package let value: Node
}

/// Reads and validates the parameters of one request, or the headers of one response.
struct ParameterCheck {
    private let validator: Validator
    private let security: Security
    private let message: MessageText
    private let direction: Direction
    /// What notes call the operation or response that declares the parameters.
    private let owner: String
    private(set) var values: [DecodedParameter] = []
    private(set) var findings: [Finding] = []
    /// Whether something required was absent that the message's recorder may have dropped.
    private(set) var excusedAbsence: Bool = false
    private var headers: [String: [NamedSlice]]?
    /// The names that a missing parameter may be hiding under, in each place that has many.
    private var nearNames: [Parameter.Place: NearNames] = [:]

    /// Among more names than this, the closest is offered as a misspelling, and not the first that is near.
    private static let mostCompared: Int = 32

    init(_ message: MessageText, direction: Direction, owner: String, validator: Validator, security: Security) {
        self.validator = validator
        self.security = security
        self.message = message
        self.direction = direction
        self.owner = owner
    }

    mutating func check(_ parameters: [Parameter], route: Route, url: URLParts) {
        let declared: [Parameter] = parameters.filter { $0.place == .query }
        lazy var names: Set<String> = Set(declared.map(\.name))
        var pairs: [NamedSlice] = []
        for pair in url.query {
            let isForOthers: Bool =
                security.declares(inQuery: pair.name) || route.template.demands.contains { $0.name == pair.name }
            if !isForOthers || names.contains(pair.name) { pairs.append(pair) }
        }
        let query = ParameterShares(pairs, among: declared, validator: validator)
        let cookies = ParameterShares(
            message.cookies, among: parameters.filter { $0.place == .cookie }, validator: validator)

        for parameter in parameters {
            switch parameter.place {
            case .path:
                // One that the path has no variable for is the contract's slip, and no client could send it.
                guard let variable = route.template.variable(forParameter: parameter.name) else { continue }
                // A variable for the rest of the path has a value even where nothing is left.
                let nothing = NamedSlice(name: variable.name, key: url.rawPath.end, value: url.rawPath.end)
                guard
                    let pair = route.values.first(where: { $0.name == variable.name })
                        ?? (variable.values == .path ? nothing : nil)
                else { continue }
                check(parameter, in: [NamedSlice(name: parameter.name, key: pair.key, value: pair.value)])
                // A test may call it by either spelling.
                if pair.name != parameter.name, let last = values.last, last.name == parameter.name {
                    values.append(DecodedParameter(name: pair.name, place: .path, value: last.value))
                }
            case .query: check(parameter, in: query.pairs[parameter.name] ?? [], strays: query.strays)
            case .querystring:
                let whole: [NamedSlice] =
                    url.rawQuery.map { [NamedSlice(name: parameter.name, key: $0, value: $0)] } ?? []
                check(parameter, in: whole.filter { !$0.value.isEmpty })
            case .header: check(header: parameter)
            case .cookie: check(parameter, in: cookies.pairs[parameter.name] ?? [])
            }
        }
        for (template, text) in route.misfits { check(text, thatDoesNotFit: template, of: route.operation) }
        guard !query.strays.isEmpty, !parameters.contains(where: { $0.place == .querystring }) else { return }
        report(straysOf: query, beside: declared)
    }

    private mutating func report(straysOf query: ParameterShares, beside declared: [Parameter]) {
        let names = NearNames(declared.map(\.name))
        var reported: Set<String> = []
        for pair in query.strays where reported.insert(pair.name).inserted {
            let meant: Parameter? = names.position(nearest: pair.name).map { declared[$0] }
            // The missing parameter's finding has already offered this one as its misspelling.
            if let meant, meant.isRequired, query.pairs[meant.name] == nil { continue }
            let hint: Note? = meant.map { Note("did you mean \($0.name.quoted)?", at: $0.node["name"]?.location) }
            var finding = Finding(
                .undeclaredParameter, "\(owner) declares no query parameter \(pair.name.quoted)",
                at: pair.key.location, notes: hint.map { [$0] } ?? [])
            // A bare value in a query is read as a name, and may be a token.
            finding.disclosure.quotes = [pair.key.quote(pair.name.quoted, otherwise: "of this name")]
            findings.append(finding.with(subject: "query \(pair.name)"))
        }
    }

    /// The router's own syntax counts too, unless a schema has already refused the value.
    private mutating func check(_ text: SourceSlice, thatDoesNotFit template: Template, of operation: APIOperation) {
        let isRefused: Bool = findings.contains {
            $0.severity == .error && $0.location?.source === text.source
                && text.range.contains($0.location?.offset ?? 0)
        }
        let isRouted: Bool = template.variables.contains { if case .routed = $0.values { true } else { false } }
        guard isRouted, !isRefused, !text.text.contains(substring: Placeholder.word) else { return }
        findings.append(
            Finding(
                .invalidParameter, "this part of the path does not fit \(template.text.printable)", at: text.location,
                notes: [Note("\(owner) has it in its path", at: operation.location)]
            ).with(subject: "path \(template.variables[0].name)"))
    }

    mutating func check(header parameter: Parameter) {
        if headers == nil { headers = Dictionary(grouping: message.headers, by: \.name) }
        let fields: [NamedSlice] = (headers?[parameter.name.lowercased()] ?? []).flatMap { field in
            // Safari and Charles put several of `Set-Cookie` in one, a line each.
            (parameter.setsCookies ? field.value.trimmed.split(atEach: ["\n"]) : [field.value]).map {
                NamedSlice(name: parameter.name, key: field.key, value: $0.trimmed)
            }
        }
        check(parameter, in: fields)
    }

    private func outline(of parameter: Parameter) -> SchemaOutline { validator.outline(at: parameter.schema) }

    private mutating func check(_ parameter: Parameter, in pairs: [NamedSlice], strays: [NamedSlice] = []) {
        guard let first = pairs.first else {
            guard parameter.isRequired, !mayBeEmpty(parameter) else { return }
            if message.recording.mayHaveDropped(parameter.name, in: parameter.place) {
                excusedAbsence = true
            } else {
                let stray: NamedSlice? = misspelling(
                    of: parameter, among: parameter.place == .header ? message.headers : strays)
                findings.append(absence(of: parameter, stray: stray).within(parameter.subject))
            }
            return
        }
        let outline: SchemaOutline = outline(of: parameter)
        // A credential that was redacted counts as present.
        if first.value.range.count >= Placeholder.word.utf8.count,
            first.value.text.split(atEach: " ").last == Placeholder.word,
            outline.isSecret || parameter.place == .cookie || security.policy.isSecret(name: parameter.name)
        {
            return
        }
        if pairs.count == 1, first.value.isEmpty, parameter.node["allowEmptyValue"]?.bool == true { return }
        // A header that is sent twice is one list, but if it holds no list, each line stands alone.
        let isList: Bool = outline.expectsContainer
        for group in parameter.place == .header && !isList ? pairs.map({ [$0] }) : [pairs] {
            do {
                let (value, faults): (Node, [Finding]) = try Interpretation.best { interpretation throws(Finding) in
                    let value: Node = try read(parameter, in: group, outline: outline, interpretation: interpretation)
                    return (value, parameter.schema.map { validate(value, against: $0, for: parameter) } ?? [])
                } isSound: {
                    !$1.hasErrors
                }

                values.append(DecodedParameter(name: parameter.name, place: parameter.place, value: value))
                findings += faults.map { Self.hinting($0, parameter, group).within(parameter.subject) }
            } catch {
                let note = Note("\(owner) describes \(parameter.title) here", at: parameter.node.location)
                findings.append(error.noting(note).within(parameter.subject))
            }
        }
    }

    private func validate(_ value: Node, against schema: Node, for parameter: Parameter) -> [Finding] {
        validator.validate(value, against: schema, direction: direction, subject: parameter.title).map { original in
            var finding: Finding = original
            if !finding.isFatal, !finding.message.contains(substring: parameter.title) {
                finding.message = "in \(parameter.title), \(finding.message)"
            }
            return finding
        }
    }

    private func read(
        _ parameter: Parameter, in pairs: [NamedSlice], outline: SchemaOutline, interpretation: Interpretation
    )
        throws(Finding) -> Node
    {
        let reader = StyleReader(
            name: parameter.name, serialization: parameter.serialization, escaping: parameter.escaping,
            outline: outline, interpretation: interpretation, splitsText: !parameter.setsCookies)
        let isList: Bool = parameter.content == nil && (outline.expects(.array) || outline.isOpen)
        let repeats: [NamedSlice] = pairs.filter { $0.name == parameter.name }
        if repeats.count > 1, !isList, parameter.place == .query || parameter.content != nil {
            throw Finding(
                .invalidParameter, "\(parameter.title) is given \(repeats.count) times, but takes one value",
                at: repeats[1].key.location)
        }
        let tree: FieldTree
        if let content = parameter.content {
            if content.type.format == .form, parameter.place == .querystring {
                let form = FormBody(
                    schema: parameter.schema, layout: content.node, validator: validator)
                tree = try form.tree(
                    of: NamedSlice.form(pairs[0].value), at: pairs[0].value.offset, interpretation: interpretation)
            } else {
                tree = FieldTree(
                    pairs[0].value, escaping: parameter.escaping, form: content.type.isJSON ? .json : .text)
            }
        } else if parameter.place == .query || parameter.place == .cookie {
            // A browser sends the cookie of the closest path first, and others of that name after it.
            tree = try reader.tree(
                from: parameter.place == .cookie && !isList && repeats.count > 1 ? [repeats[0]] : pairs)
        } else {
            tree = try reader.tree(from: pairs.map(\.value))
        }
        let typing = FieldTyping(source: message.head, interpretation: interpretation)
        try typing.write(tree, as: outline)
        return typing.builder.finish().root
    }

    /// Names the two slips that a wrong type or format in a query mostly comes from.
    private static func hinting(_ finding: Finding, _ parameter: Parameter, _ pairs: [NamedSlice]) -> Finding {
        guard parameter.place == .query, parameter.content == nil, finding.severity == .error,
            let offset = finding.location?.offset,
            let pair = pairs.dropFirst(pairs.partitionPoint(where: { $0.value.offset >= offset })).first,
            pair.value.offset == offset
        else { return finding }
        if finding.rule == .format || finding.rule == .pattern, pair.value.bytes.contains(UInt8(ascii: "+")) {
            return finding.noting(Note("in a query, \"+\" stands for a space; a plus sign is written \"%2B\""))
        }
        guard parameter.serialization.explodes, finding.pointer == "/0",
            pair.value.decodedText(.form).contains(substring: ",")
        else {
            return finding
        }
        let name: String = parameter.name.printable
        return finding.noting(Note("the contract has the name repeated for each item, as in \(name)=1&\(name)=2"))
    }

    /// An object whose members are spread over the query leaves no trace when it has none.
    private func mayBeEmpty(_ parameter: Parameter) -> Bool {
        guard parameter.place == .query, parameter.content == nil,
            parameter.serialization.spreads(outline(of: parameter)),
            let schema = parameter.schema, let empty = try? Document.parse(json: "{}")
        else { return false }
        return validator.accepts(empty.root, under: schema, direction: direction)
    }

    private mutating func misspelling(of parameter: Parameter, among others: [NamedSlice]) -> NamedSlice? {
        guard others.count > Self.mostCompared else {
            let own = NearNames([parameter.name])
            return others.first { own.position(nearest: $0.name) != nil }
        }
        let names: NearNames = nearNames[parameter.place] ?? NearNames(others.map(\.name))
        nearNames[parameter.place] = names
        return names.position(nearest: parameter.name).map { others[$0] }
    }

    private func absence(of parameter: Parameter, stray: NamedSlice?) -> Finding {
        let hint: [Note] =
            stray.map { [Note("is \($0.key.text.quoted) a misspelling of it?", at: $0.key.location)] } ?? []
        return Finding(
            direction == .response ? .missingHeader : .missingParameter,
            "the \(direction == .response ? "response" : "request") lacks \(parameter.title)",
            at: message.subject.location,
            notes: [Note("\(owner) requires it here", at: parameter.node["required"]?.keyLocation)] + hint)
    }
}

extension Parameter {
    /// What tells this parameter's findings from another's.
    fileprivate var subject: String { "\(place.rawValue) \(place == .header ? name.lowercased() : name)" }

    /// A cookie's date has a comma in it, so each cookie has a header of its own.
    fileprivate var setsCookies: Bool { place == .header && name.lowercased() == "set-cookie" }
}

extension Recording {
    func mayHaveDropped(_ name: String, in place: Parameter.Place) -> Bool {
        place == .cookie ? mayHaveDropped(header: "cookie") : place == .header && mayHaveDropped(header: name)
    }
}
