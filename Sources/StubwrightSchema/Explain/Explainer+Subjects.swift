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
        case .contains(let found):
            let bound: String = found < schema.compiled.pointee.containsCount.least ? "at least" : "at most"
            return "\(bound) \(spelling(of: .contains, in: schema) ?? "")"
        case .severalBranches: return "exactly one"
        case .noBranch(let keyword): return spellingAmongRivals(of: keyword, in: fault)
        case .values(let allowed, let isTag):
            guard allowed.count == 1, !isTag else { return nil }
            return spellingAmongRivals(of: schema.compiled.pointee.constant == nil ? .enum : .const, in: fault)
        case .never, .type, .length, .minimum, .maximum, .itemCount, .extraItem, .repeatedItem, .propertyCount,
            .encrypted:
            return nil
        }
    }

    /// One finding stands for all the faults under an `x-message`, so it is another finding once there are others.
    func distinction(of faults: [Fault], wordedAs message: String) -> String {
        let parts: [String] = faults.map { fault in
            let rules: [String] = findings(for: fault).map(\.rule.rawValue)
            return (rules + [node(fault.value).pointer, distinction(of: fault) ?? ""]).joined(separator: " ")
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
        if let known = spellings[value] { return known }
        spellings[value] = value.scalarText ?? value.json()
        return spellings[value]
    }
}
