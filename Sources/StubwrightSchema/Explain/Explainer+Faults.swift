import StubwrightDocument

/// The wording of every fault.
extension Explainer {
    /// - Parameter misspelling: the key that may have been meant as a missing one.
    func findings(for fault: Fault, misspelling: Cursor? = nil) -> [Finding] {
        if case .nested(let findings) = fault.kind { return findings }
        var finding: Finding = finding(for: fault, misspelling: misspelling)
        if let branch = fault.branch {
            let name: String = branch.name.map { "\($0), " } ?? "this, "
            finding.notes.append(
                Note("checked against \(name)the closest of the alternatives", at: branch.node.location))
        }
        return [distinction(of: fault).map(finding.with(subject:)) ?? finding]
    }

    private func finding(for fault: Fault, misspelling: Cursor?) -> Finding {
        let schema: Schema = fault.schema
        let keywords: UnsafePointer<Keywords> = schema.compiled
        let value: Node = node(fault.value)
        let subject: String = subject(value)
        let owner: String = owner(of: schema)
        /// `discreet` is the message for a secret value, where the usual one tells something of it.
        func says(_ message: String, discreet: String? = nil, _ place: Location, hints: [Note] = [])
            -> Finding
        {
            var finding: Finding = finding(
                fault.rule, "\(subject) \(message)", about: value, "\(owner) says so here", place, hints: hints)
            if let discreet, value.kind != .null, !value.cursor.isContainer {
                finding.disclosure.quotes =
                    [Quote(message, of: value, otherwise: discreet)]
                    + hints.map { Quote($0.message, of: value, otherwise: "") }
            }
            return finding
        }
        /// The expectation, then what was found.
        func must(_ expectation: String, found: String? = nil, _ place: Location) -> Finding {
            says(
                "must \(expectation), but is \(found ?? value.brief)",
                discreet: "must \(expectation), but is \(value.kind.noun)", place)
        }

        func counts(_ noun: String, _ nouns: String, few: Keyword, many: Keyword) -> Finding {
            let tally: (count: Int, range: CountRange) = fault.tally ?? (0, CountRange())
            let bound: String = (fault.isTooFew ? tally.range.least : tally.range.most).counted(noun, nouns)
            let demand = "must have \(fault.isTooFew ? "at least" : "at most") \(bound)"
            return says(
                "\(demand), but has \(tally.count)", discreet: demand, schema.location(of: fault.isTooFew ? few : many))
        }
        func place(_ cursor: Cursor?) -> Location { (cursor.map(schema.node.document.node) ?? schema.node).keyLocation }

        switch fault.kind {
        case .never, .nested: return says("is not allowed", schema.node.keyLocation)
        case .type(let types):
            let place: Location = schema.location(of: .type, .anyOf, .oneOf)
            let found: String = value.kind == .string ? "the string \(value.brief)" : value.brief
            return must("be \(types.phrase)", found: found + nullableHint(value), place)
        case .constant, .enumeration, .tags:
            let listing: Listing = listing(of: fault.wantedValues ?? [])
            let unlisted = "one of the values that are listed"
            let expectation: String = listing.text.isEmpty ? unlisted : listing.text
            let hint: Note? = value.string.flatMap { text in
                listing.unquoted[text].map {
                    Note("this is no string; put it in quotes if one is meant", at: $0.location)
                }
                    ?? listing.speller.suggestion(for: text).map { Note("did you mean \($0.quoted)?") }
            }
            return says(
                "must be \(expectation), but is \(value.brief)\(nullableHint(value))",
                discreet: "must be \(unlisted), but is \(value.kind.noun)",
                schema.location(of: fault.rule == .const ? .const : .enum, .oneOf, .anyOf),
                hints: hint.map { [$0] } ?? [])
        case .length: return counts("character", "characters", few: .minLength, many: .maxLength)
        case .pattern:
            let pattern: String = keywords.pointee.pattern?.takeUnretainedValue().source ?? ""
            let shown: String = pattern.count > 80 ? "its pattern" : "the pattern \(pattern)"
            return must("match \(shown)", schema.location(of: .pattern))
        case .format:
            let format: Format? = value.kind == .string ? keywords.pointee.format : nil
            let name: String = format?.rawValue ?? "int\(keywords.pointee.integerBits ?? 64)"
            let hint: String = format?.hint(for: value.cursor.text).map { ": \($0)" } ?? ""
            return must("be a valid \(name)", found: value.brief + hint, schema.location(of: .format))
        case .minimum:
            let bound: Keywords.Bound? = keywords.pointee.minimum
            let relation: String = bound?.isExclusive == true ? "greater than" : "at least"
            return must("be \(relation) \(bound?.text.string ?? "")", place(bound?.source))
        case .maximum:
            let bound: Keywords.Bound? = keywords.pointee.maximum
            let relation: String = bound?.isExclusive == true ? "less than" : "at most"
            return must("be \(relation) \(bound?.text.string ?? "")", place(bound?.source))
        case .multipleOf:
            let divisor: Keywords.Bound? = keywords.pointee.multipleOf
            return must("be a multiple of \(divisor?.text.string ?? "")", place(divisor?.source))
        case .itemCount: return counts("item", "items", few: .minItems, many: .maxItems)
        case .extraItem: return says("is one item too many", schema.node.keyLocation)
        case .repeatedItem(let first):
            return says(
                "repeats item \(node(first).itemIndex ?? 0)", schema.location(of: .uniqueItems),
                hints: [Note("the first is here", at: node(first).location)])
        case .contains:
            return counts(
                "item that fits \"contains\"", "items that fit \"contains\"", few: .contains, many: .maxContains)
        case .propertyCount: return counts("property", "properties", few: .minProperties, many: .maxProperties)
        case .missing(let name, let requirement):
            let hint: Note? = misspelling.map(node).map {
                Note(MissingKeyWording.note(resembling: $0), at: $0.location)
            }
            // Swift's `JSONEncoder` leaves out nil, which is how such fixtures mostly come about.
            let property: SchemaOutline = validator.outline(of: describers(of: fault.value)).property(
                named: name.text)
            let types: TypeSet = property.types
            return finding(
                .required, MissingKeyWording.message(subject, lacks: name.text.string), about: value,
                MissingKeyWording.note(requiredBy: owner, isNullable: types.contains(.null) && types != .any),
                place(requirement), hints: hint.map { [$0] } ?? ignoredExcuse(in: property))
        case .missingDependent(let name, let trigger):
            return says(
                "has \(trigger.text.string.quoted), and so must have \(name.text.string.quoted)",
                place(name))
        case .extraProperty(let key): return extraProperty(node(key), of: value, forbiddenBy: schema)
        case .propertyName(let key):
            let reason: Fault? = validator.run(schema, node(key), nil, .explanation(branches: 1)).faults.first
            let inner: Finding? = reason.map { self.finding(for: $0, misspelling: nil) }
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
                isChoice ? "must have \(choices.listed("or"))" : "fits none of the alternatives",
                schema.location(of: keyword))
        case .severalBranches(let branches):
            return says(
                "must fit exactly one alternative, but fits \(Self.names(of: branches))",
                schema.location(of: .oneOf))
        case .not:
            let names: String? = keywords.pointee.not.flatMap(Self.requiredNames)
            return says(
                names.map { "must not have \($0)" } ?? "is of a form that \"not\" rules out",
                schema.location(of: .not))
        }
    }

    private func listing(of allowed: [Fault.Allowed]) -> Listing {
        validator.listings.cached(allowed) { Listing(allowed.flatMap(\.values)) }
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
