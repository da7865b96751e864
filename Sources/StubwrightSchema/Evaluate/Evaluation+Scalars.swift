import StubwrightDocument

extension Evaluation {
    /// Checks `const`, `enum`, `contentSchema` and `x-encrypted`.
    mutating func checkValue(_ schema: Schema, _ keywords: UnsafePointer<Keywords>, _ value: Cursor) -> Bool {
        if let constant = keywords.pointee.constant, !constant.isSameValue(as: value) {
            return reject(.constant, schema, value)
        }
        if let allowed = keywords.pointee.enumeration, !isListed(value, in: allowed, keywords.pointee.enumerated) {
            return reject(.enumeration, schema, value)
        }
        if keywords.pointee.work.contains(.content), !checkContent(schema, value) { return false }
        guard let declaration = keywords.pointee.encryption else { return true }
        return checkEncrypted(schema, declaration, value)
    }

    /// Whether a value is in an `enum`. The table settles every string, and a number that is spelled as the contract
    /// spells it.
    @inline(__always)
    private mutating func isListed(_ value: Cursor, in list: Cursor, _ table: KeyTable) -> Bool {
        if !value.isContainer, table[value.text] == Int(value.kind.rawValue) { return true }
        guard value.kind != .string else { return false }
        steps &-= value.span
        return validator.items(of: list, hashingLike: value).contains { $0.isSameValue(as: value) }
    }

    @inline(never)
    private mutating func checkEncrypted(_ schema: Schema, _ declaration: Cursor, _ value: Cursor) -> Bool {
        guard let judge = validator.options.encryption else { return true }
        // Where a type is stated, here or through a reference, it decides about null. Where none is, null is refused.
        if value.kind == .null, validator.outline(of: [schema]).types != .any { return true }
        let findings: [Finding] =
            encryptionFindings[[declaration, value]]
            ?? judge.findings(for: document.node(value), declaration: schema.node.document.node(declaration)) {
                [validator, direction] in validator.validate($0, against: $1, direction: direction)
            }
        encryptionFindings[[declaration, value]] = findings
        return adopt(nested: findings, schema, value)
    }

    /// Takes in what was found inside a string, and returns whether the string passes.
    mutating func adopt(nested findings: [Finding], _ schema: Schema, _ value: Cursor) -> Bool {
        if let fatal = findings.first(where: \.isFatal) { return stop(.unusable(fatal)) }
        if findings.hasErrors { return reject(.nested(findings), schema, value) }
        if !findings.isEmpty { remark(.nested(findings), schema, value) }
        return true
    }

    mutating func checkString(_ schema: Schema, _ keywords: UnsafePointer<Keywords>, _ value: Cursor) -> Bool {
        let text: UnsafeBytes = value.text
        let length: CountRange = keywords.pointee.length
        var isValid = true
        steps &-= text.count &>> 4
        // A code point takes one to four bytes, which mostly settles the matter without counting.
        if text.count > length.most || (text.count &+ 3) &>> 2 < length.least, !length.contains(text.codePointCount) {
            isValid = reject(.length, schema, value)
        }
        if let pattern = keywords.pointee.pattern, !matches(pattern, value, in: schema) {
            isValid = reject(.pattern, schema, value)
        }
        if assertsFormats, let format = keywords.pointee.format, !format.accepts(text) {
            guard validator.registry.dialect.isOpenAPI, format.acceptsInContract(text) else {
                return reject(.format, schema, value)
            }
            if format == .uri { remark(.relativeURI, schema, value) }
        }
        return isValid
    }

    @inline(__always)
    mutating func matches(_ pattern: Unmanaged<Pattern>, _ value: Cursor, in schema: Schema) -> Bool {
        guard steps >= 0 else { return giveUp(at: Step(schema: schema, value: value)) }
        switch pattern._withUnsafeGuaranteedRef({ $0.search(value.text, allowance: &patternSteps) }) {
        case .match: return true
        case .noMatch: return false
        case .outOfSteps: return refuse(pattern.takeUnretainedValue(), value, in: schema)
        }
    }

    @inline(never)
    private mutating func refuse(_ pattern: Pattern, _ value: Cursor, in schema: Schema) -> Bool {
        let message = "matching this against \(pattern.source.quoted) takes more steps than can be checked"
        let note = Note("simplify the pattern here", at: (schema.node["pattern"] ?? schema.node).location)
        return stop(.unusable(Finding(.limit, message, at: document.node(value), notes: [note])))
    }

    mutating func checkNumber(_ schema: Schema, _ keywords: UnsafePointer<Keywords>, _ value: Cursor) -> Bool {
        let number = Number(value.text)
        var isValid = true
        if let bound = keywords.pointee.minimum,
            number.compare(to: bound.number) < (bound.isExclusive ? 1 : 0)
        {
            isValid = reject(.minimum, schema, value)
        }
        if let bound = keywords.pointee.maximum,
            bound.number.compare(to: number) < (bound.isExclusive ? 1 : 0)
        {
            isValid = reject(.maximum, schema, value)
        }
        if let divisor = keywords.pointee.multipleOf {
            if divisor.text.count > 18 { steps -= divisor.text.count * (value.text.count + divisor.text.count) }
            if !number.isMultiple(of: divisor.number) { isValid = reject(.multipleOf, schema, value) }
        }
        if assertsFormats, let bits = keywords.pointee.integerBits {
            let fits: Bool = number.int64.map { bits == 64 || Int32(exactly: $0) != nil } ?? false
            if !fits { isValid = reject(.format, schema, value) }
        }
        return isValid
    }
}
