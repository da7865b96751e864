import StubwrightDocument

/// What tells a fault from another of its rule at its pointer. Baselines save it, so its spelling must not change.
extension Explainer {
    /// Nil where there can be no other. Of two bounds, for one, a value that breaks only one always breaks the same.
    func distinction(of fault: Fault) -> String? {
        let schema: Schema = fault.schema
        switch fault.kind {
        case .missing(let name, _), .missingDependent(let name, _): return name.text.string
        case .extraProperty(let key), .propertyName(let key): return key.text.string
        case .pattern: return spelling(of: .pattern, in: schema)
        case .format: return spelling(of: .format, in: schema)
        case .multipleOf: return spelling(of: .multipleOf, in: schema)
        case .not: return spelling(of: .not, in: schema)
        case .contains:
            let bound: String = fault.isTooFew ? "at least" : "at most"
            return "\(bound) \(spelling(of: .contains, in: schema) ?? "")"
        case .severalBranches: return "exactly one"
        case .type: return content(of: fault.value) ?? fault.value.kind.noun
        case .noBranch(let keyword):
            return [content(of: fault.value) ?? fault.value.kind.noun, spellingAmongRivals(of: keyword, in: fault)]
                .joinedWords
        case .constant, .enumeration, .tags:
            let keyword: Keyword = schema.compiled.pointee.constant == nil ? .enum : .const
            let list: String? = fault.isTag ? nil : spellingAmongRivals(of: keyword, in: fault)
            return [content(of: fault.value) ?? node(fault.value).scalarText ?? "null", list].joinedWords
        case .never, .length, .minimum, .maximum, .itemCount, .extraItem, .repeatedItem, .propertyCount, .nested:
            return nil
        }
    }

    /// An FNV-1a hash of a list or an object. Nothing in one that is refused whole was checked, so with other content it is
    /// another fault.
    private func content(of value: Cursor) -> String? {
        guard value.isContainer else { return nil }
        let hash: UInt64 = node(value).json().utf8.reduce(0xCBF2_9CE4_8422_2325) {
            ($0 ^ UInt64($1)) &* 0x100_0000_01B3
        }
        return "\(value.kind.noun) \(String(hash, radix: 16))"
    }

    /// One finding stands for all the faults under an `x-message`, so it is another finding once there are others.
    func distinction(of faults: [Fault], wordedAs message: String) -> String {
        let parts: [String] = faults.map { fault in
            let rules: [Rule] =
                if case .nested(let findings) = fault.kind { findings.map(\.rule) } else { [fault.rule] }
            return (rules.map(\.rawValue) + [node(fault.value).pointer, distinction(of: fault) ?? ""]).joined(
                separator: " ")
        }
        return ([message] + Set(parts).sorted()).joined(separator: " ")
    }

    /// Lists of values and of alternatives grow with an API. So one counts only where another applies to the same value.
    private func spellingAmongRivals(of keyword: Keyword, in fault: Fault) -> String? {
        let rivals: Int = outline(of: node(fault.value)).schemas.filter { $0.node[keyword.rawValue] != nil }.count
        return rivals > 1 ? spelling(of: keyword, in: fault.schema) : nil
    }

    private func spelling(of keyword: Keyword, in schema: Schema) -> String? {
        guard let value = schema.node[keyword.rawValue] else { return nil }
        return spellings.cached(value) { value.scalarText ?? value.json() }
    }
}

extension [String?] {
    fileprivate var joinedWords: String { compactMap { $0 }.joined(separator: " ") }
}
