import StubwrightDocument

/// The wording of every fault.
extension Explainer {
    func findings(for fault: Fault) -> [Finding] {
        if case .nested(let findings) = fault.kind { return findings }
        var finding: Finding = finding(for: fault)
        if let branch = fault.branch {
            let name: String = branch.name.map { "\($0), " } ?? "this, "
            finding.notes.append(
                Note("checked against \(name)the closest of the alternatives", at: branch.node.location))
        }
        return [distinction(of: fault).map(finding.with(subject:)) ?? finding]
    }

    private func finding(for fault: Fault) -> Finding {
        let schema: Schema = fault.schema
        let keywords: UnsafePointer<Keywords> = schema.compiled
        let value: Node = node(fault.value)
        let subject: String = subject(value)
        let owner: String = owner(of: schema)
        /// `discreet` is the message for a secret value, where the usual one tells something of it.
        func says(_ rule: Rule, _ message: String, discreet: String? = nil, _ place: Location, hints: [Note] = [])
            -> Finding
        {
            var finding: Finding = finding(
                rule, "\(subject) \(message)", about: value, "\(owner) says so here", place, hints: hints)
            if let discreet, value.kind != .null, !value.cursor.isContainer {
                finding.disclosure.quotes =
                    [Quote(message, of: value, otherwise: discreet)]
                    + hints.map { Quote($0.message, of: value, otherwise: "") }
            }
            return finding
        }
        /// The expectation, then what was found.
        func must(_ rule: Rule, _ expectation: String, found: String? = nil, _ place: Location) -> Finding {
            says(
                rule, "must \(expectation), but is \(found ?? value.brief)",
                discreet: "must \(expectation), but is \(value.kind.noun)", place)
        }

        func counts(
            _ count: Int, _ range: CountRange, _ noun: (String, String), _ few: (Rule, Keyword),
            _ many: (Rule, Keyword)
        )
            -> Finding
        {
            let isShort: Bool = count < range.least
            let bound: String = (isShort ? range.least : range.most).counted(noun.0, noun.1)
            let demand = "must have \(isShort ? "at least" : "at most") \(bound)"
            return says(
                isShort ? few.0 : many.0, "\(demand), but has \(count)", discreet: demand,
                schema.location(of: isShort ? few.1 : many.1))
        }
        func place(_ cursor: Cursor?) -> Location { (cursor.map(schema.node.document.node) ?? schema.node).keyLocation }

        switch fault.kind {
        case .never, .nested: return says(.falseSchema, "is not allowed", schema.node.keyLocation)
        case .type(let types):
            let place: Location = schema.location(of: .type, .anyOf, .oneOf)
            let found: String = value.kind == .string ? "the string \(value.brief)" : value.brief
            return must(.type, "be \(types.phrase)", found: found + nullableHint(value), place)
        case .values(let allowed, _):
            let listing: Listing = listing(of: allowed)
            let near: String? = value.string.flatMap(listing.suggestion(for:))
            let isConstant: Bool = allowed.count == 1 && keywords.pointee.constant != nil
            let unlisted = "one of the values that are listed"
            let expectation: String = listing.text.isEmpty ? unlisted : listing.text
            let unquoted: Node? =
                value.kind != .string
                ? nil
                : allowed.lazy.flatMap(\.values).prefix(200).first {
                    $0.kind != .string && $0.scalarText == value.string
                }
            let hint: Note? =
                unquoted.map { Note("this is no string; put it in quotes if one is meant", at: $0.location) }
                ?? near.map { Note("did you mean \($0.quoted)?") }
            return says(
                isConstant ? .const : .enum, "must be \(expectation), but is \(value.brief)\(nullableHint(value))",
                discreet: "must be \(unlisted), but is \(value.kind.noun)",
                schema.location(of: isConstant ? .const : .enum, .oneOf, .anyOf),
                hints: hint.map { [$0] } ?? [])
        case .length:
            return counts(
                value.cursor.text.codePointCount, keywords.pointee.length,
                ("character", "characters"),
                (.minLength, .minLength), (.maxLength, .maxLength))
        case .pattern:
            let pattern: String = keywords.pointee.pattern?.takeUnretainedValue().source ?? ""
            let shown: String = pattern.count > 80 ? "its pattern" : "the pattern \(pattern)"
            return must(.pattern, "match \(shown)", schema.location(of: .pattern))
        case .format:
            let format: Format? = value.kind == .string ? keywords.pointee.format : nil
            let name: String = format?.rawValue ?? "int\(keywords.pointee.integerBits ?? 64)"
            let hint: String = format?.hint(for: value.cursor.text).map { ": \($0)" } ?? ""
            return must(.format, "be a valid \(name)", found: value.brief + hint, schema.location(of: .format))
        case .minimum:
            let bound: Keywords.Bound? = keywords.pointee.minimum
            let relation: String = bound?.isExclusive == true ? "greater than" : "at least"
            return must(.minimum, "be \(relation) \(bound?.text.string ?? "")", place(bound?.source))
        case .maximum:
            let bound: Keywords.Bound? = keywords.pointee.maximum
            let relation: String = bound?.isExclusive == true ? "less than" : "at most"
            return must(.maximum, "be \(relation) \(bound?.text.string ?? "")", place(bound?.source))
        case .multipleOf:
            let divisor: Keywords.Bound? = keywords.pointee.multipleOf
            return must(.multipleOf, "be a multiple of \(divisor?.text.string ?? "")", place(divisor?.source))
        case .itemCount:
            return counts(
                value.count, keywords.pointee.itemCount, ("item", "items"), (.minItems, .minItems),
                (.maxItems, .maxItems))
        case .extraItem: return says(.additionalItems, "is one item too many", schema.node.keyLocation)
        case .repeatedItem(let first):
            return says(
                .uniqueItems, "repeats item \(node(first).itemIndex ?? 0)", schema.location(of: .uniqueItems),
                hints: [Note("the first is here", at: node(first).location)])
        case .contains(let found):
            return counts(
                found, keywords.pointee.containsCount, ("item that fits \"contains\"", "items that fit \"contains\""),
                (.contains, .contains), (.contains, .maxContains))
        case .propertyCount:
            return counts(
                value.count, keywords.pointee.propertyCount, ("property", "properties"),
                (.minProperties, .minProperties),
                (.maxProperties, .maxProperties))
        case .missing(let name, let requirement):
            let hint: Note? = misspelling(of: name, in: fault.value).map(node).map {
                Note(MissingKeyWording.note(resembling: $0), at: $0.location)
            }
            // Swift's `JSONEncoder` leaves out nil, which is how such fixtures mostly come about.
            let property: SchemaOutline = validator.outline(of: describers[fault.value] ?? []).property(
                named: name.text)
            let types: TypeSet = property.types
            return finding(
                .required, MissingKeyWording.message(subject, lacks: name.text.string), about: value,
                MissingKeyWording.note(requiredBy: owner, isNullable: types.contains(.null) && types != .any),
                place(requirement), hints: hint.map { [$0] } ?? ignoredExcuse(in: property))
        case .missingDependent(let name, let trigger):
            return says(
                .dependentRequired, "has \(trigger.text.string.quoted), and so must have \(name.text.string.quoted)",
                place(name))
        case .extraProperty(let key): return extraProperty(node(key), of: value, forbiddenBy: schema)
        case .propertyName(let key):
            let reason: Fault? = validator.run(schema, node(key), nil, .explanation(branches: 1)).faults.first
            let inner: Finding? = reason.map(finding(for:))
            var finding: Finding = finding(
                .propertyNames, inner?.message ?? "the key \(node(key).brief) is not allowed", about: value,
                at: node(key).location, "\(owner) restricts the keys here", schema.node.keyLocation)
            finding.disclosure.quotes = (inner?.disclosure.quotes ?? []) + [Self.quote(key: node(key))]
            return finding
        case .noBranch(let keyword):
            let branches: [Schema] = Array(
                (keyword == .oneOf ? keywords.pointee.oneOf : keywords.pointee.anyOf) ?? .empty)
            let choices: [String] = branches.compactMap(Self.requiredNames)
            let isChoice: Bool = !choices.isEmpty && choices.count == branches.count
            return says(
                keyword == .oneOf ? .oneOf : .anyOf,
                isChoice ? "must have \(choices.listed("or"))" : "fits none of the alternatives",
                schema.location(of: keyword))
        case .severalBranches(let branches):
            return says(
                .oneOf, "must fit exactly one alternative, but fits \(Self.names(of: branches))",
                schema.location(of: .oneOf))
        case .not:
            let names: String? = keywords.pointee.not.flatMap(Self.requiredNames)
            return says(
                .not, names.map { "must not have \($0)" } ?? "is of a form that \"not\" rules out",
                schema.location(of: .not))
        }
    }

    private func listing(of allowed: [Fault.Allowed]) -> Listing {
        if let known = listings[allowed] { return known }
        let listing = Listing(allowed.flatMap(\.values))
        listings[allowed] = listing
        return listing
    }

    /// Where the contract's author meant to allow this null, and wrote it in a way that has no effect.
    private func nullableHint(_ value: Node) -> String {
        guard value.kind == .null, validator.registry.dialect.isOpenAPI else { return "" }
        let marks: [Node] = outline(of: value).schemas.map(\.node)
        let plain: Node? = marks.first { $0["nullable"]?.bool == true }
        let isExtended: Bool = marks.contains { $0["x-nullable"]?.bool == true }
        switch validator.registry.dialect {
        case .openAPI31 where plain != nil || isExtended:
            let keyword: String = plain == nil ? "x-nullable" : "nullable"
            return "; \(keyword.quoted) has no effect from OpenAPI 3.1 on, so list \"null\" under \"type\""
        case .swagger2 where plain != nil: return "; Swagger 2.0 has no \"nullable\", so write \"x-nullable\""
        case .openAPI30 where plain?.parent?.key?.string == "allOf":
            return "; \"nullable\" in one part of \"allOf\" does not speak for the others, so put it beside \"allOf\""
        case .openAPI30 where isExtended: return "; OpenAPI 3.0 has no \"x-nullable\", so write \"nullable\""
        default: return ""
        }
    }

    /// Where `readOnly` or `writeOnly` would excuse a missing property, but for the `$ref` beside it.
    private func ignoredExcuse(in property: SchemaOutline) -> [Note] {
        guard let direction else { return [] }
        let keyword: String = (direction == .request ? Keyword.readOnly : .writeOnly).rawValue
        return property.schemas.filter { !$0.keywords.isExcluded(from: direction) }
            .compactMap { $0.node[keyword] }.filter { $0.bool == true }.prefix(1).map {
                Note(
                    "\(keyword.quoted) has no effect beside a $ref in this version; put the $ref under allOf",
                    at: $0.keyLocation)
            }
    }

    /// For a schema that does nothing but require properties.
    private static func requiredNames(_ schema: Schema) -> String? {
        guard schema.keywords.requiredCount > 0, schema.keywords.declaredCount == 0, schema.keywords.work.isEmpty else {
            return nil
        }
        return schema.keywords.properties.map(\.name.text.string.quoted).joined(separator: " with ")
    }

    static func names(of branches: [Schema]) -> String {
        branches.map { $0.name ?? "the one at line \($0.node.location.position.line)" }.listed("and", most: 4)
    }
}
