import StubwrightDocument

extension Evaluation {
    mutating func checkArray(
        _ schema: Schema, _ keywords: UnsafePointer<Keywords>, _ value: Cursor, _ marks: EvaluatedMarks?
    ) -> Bool {
        var isValid: Bool = keywords.pointee.itemCount.contains(value.count) || reject(.itemCount, schema, value)
        steps &-= value.count
        let prefix: List<Schema> = keywords.pointee.prefixItems
        var items: Cursor.Children = value.items
        var index = 0
        while isValid || continuesAfterFault, let item = items.next() {
            if index < prefix.count {
                isValid = check(prefix[index], child: item) && isValid
            } else if let rest = keywords.pointee.items {
                isValid = checkExtra(item: item, by: rest) && isValid
            } else {
                break
            }
            marks?[index] = true
            index &+= 1
        }
        if keywords.pointee.hasUniqueItems, isValid || continuesAfterFault {
            steps &-= value.span
            value.items.forEachRepeat { repeated, first in
                isValid = reject(.repeatedItem(first: first), schema, repeated)
                return continuesAfterFault
            }
        }
        guard let wanted = keywords.pointee.contains, isValid || continuesAfterFault else { return isValid }
        return checkContains(wanted, of: schema, value, marks) && isValid
    }

    @inline(__always)
    mutating func checkExtra(item: Cursor, by rest: Schema) -> Bool {
        rest.compiled.pointee.isNever ? reject(.extraItem, rest, item) : check(rest, child: item)
    }

    private mutating func checkContains(_ wanted: Schema, of schema: Schema, _ value: Cursor, _ marks: EvaluatedMarks?)
        -> Bool
    {
        let range: CountRange = schema.compiled.pointee.containsCount
        var found = 0
        for (index, item) in value.items.enumerated() where test(wanted, item, nil) {
            found += 1
            marks?[index] = true
            if marks == nil, found >= range.least, range.most == .max { break }
        }
        return range.contains(found) || reject(.contains(found: found), schema, value)
    }

    mutating func checkObject(
        _ schema: Schema, _ keywords: UnsafePointer<Keywords>, _ value: Cursor, _ marks: EvaluatedMarks?
    ) -> Bool {
        var isValid: Bool =
            keywords.pointee.propertyCount.contains(value.count) || reject(.propertyCount, schema, value)
        if records { remark(.describesObject, schema, value) }
        if value.count > 64, value.count > 8 * keywords.pointee.properties.count, marks == nil,
            !value.hasDuplicateKeys, !keywords.pointee.looksAtEveryKey
        {
            return checkNamedMembers(schema, value) && isValid
        }
        steps &-= value.count
        // In a branch, a wrong tag or a missing key should end the matter before nested values are looked at.
        // Otherwise a recursive union takes time that doubles with each level.
        let defersContainers: Bool = isTentative && value.span > 2 &* value.count &+ 1
        var required = 0
        var declared = 0
        var expected = 0
        var index = 0
        var keys: Cursor.Children = value.keys
        while isValid || continuesAfterFault, let key = keys.next() {
            var own: Schema?
            // Keys mostly come in the order in which they are declared, and then need no look-up.
            let isExpected: Bool =
                expected < keywords.pointee.properties.count
                && key.text.isSameKey(as: keywords.pointee.properties[expected].name.text)
            if let position = isExpected ? expected : keywords.pointee.propertyTable[key.text] {
                expected = position &+ 1
                own = keywords.pointee.properties[position].schema
                if own != nil { declared &+= 1 }
                if keywords.pointee.properties[position].requirement != nil { required &+= 1 }
            }
            if !defersContainers || !key.successor.isContainer {
                isValid = checkMember(key, by: own, schema, keywords, value, marks.map { $0 + index }) && isValid
            }
            index &+= 1
        }
        guard isValid || continuesAfterFault else { return false }
        if required < keywords.pointee.requiredCount || value.hasDuplicateKeys {
            isValid = checkRequired(schema, value) && isValid
        }
        if declared < value.count, declared < keywords.pointee.declaredCount || flagsAllUndeclared {
            mayHaveRemarks = true
        }
        guard defersContainers else { return isValid }
        for (index, key) in value.keys.enumerated() where key.successor.isContainer {
            guard isValid || continuesAfterFault else { break }
            let own: Schema? = keywords.pointee.propertyTable[key.text].flatMap {
                keywords.pointee.properties[$0].schema
            }
            isValid = checkMember(key, by: own, schema, keywords, value, marks.map { $0 + index }) && isValid
        }
        return isValid
    }

    /// Goes by the schema's few properties and not by the object's many keys, which each part of a long `allOf` would
    /// otherwise go through again.
    @inline(never)
    private mutating func checkNamedMembers(_ schema: Schema, _ value: Cursor) -> Bool {
        let properties: List<Keywords.Property> = schema.compiled.pointee.properties
        steps &-= properties.count
        let members: [(schema: Schema, value: Cursor)] = properties.compactMap { property in
            property.schema.flatMap { own in document.value(of: property.name.text, in: value).map { (own, $0) } }
        }
        if members.count < schema.compiled.pointee.declaredCount || flagsAllUndeclared { mayHaveRemarks = true }
        var isValid: Bool = checkRequired(schema, value)
        for isContainer in [false, true] {
            for member in members where member.value.isContainer == isContainer && (isValid || continuesAfterFault) {
                isValid = check(member.schema, child: member.value) && isValid
            }
        }
        return isValid
    }

    @inline(__always)
    private mutating func checkMember(
        _ key: Cursor, by own: Schema?, _ schema: Schema, _ keywords: UnsafePointer<Keywords>, _ object: Cursor,
        _ mark: EvaluatedMarks?
    ) -> Bool {
        var isValid = true
        var isDescribed: Bool = own != nil
        if let own { isValid = check(own, child: key.successor) }
        if !keywords.pointee.patternProperties.isEmpty {
            for entry in keywords.pointee.patternProperties where matches(entry.pattern, key, in: schema) {
                isDescribed = true
                isValid = check(entry.schema, child: key.successor) && isValid
            }
        }
        if !isDescribed, let rest = keywords.pointee.additionalProperties {
            isDescribed = true
            isValid = checkExtra(key, by: rest, of: object)
        }
        if isDescribed { mark?.pointee = true }
        if let names = keywords.pointee.propertyNames, !test(names, key, nil) {
            isValid = reject(.propertyName(key: key), names, object)
        }
        return isValid
    }

    @inline(__always)
    mutating func checkExtra(_ key: Cursor, by rest: Schema, of object: Cursor) -> Bool {
        rest.compiled.pointee.isNever
            ? reject(.extraProperty(key: key), rest, object) : check(rest, child: key.successor)
    }

    @inline(never)
    private mutating func checkRequired(_ schema: Schema, _ value: Cursor) -> Bool {
        var isValid = true
        for property in schema.compiled.pointee.properties {
            guard let requirement = property.requirement else { continue }
            steps -= 1
            guard !has(property.name, in: value), !isExcused(property.name, in: value) else { continue }
            isValid = reject(.missing(name: property.name, requirement: requirement), schema, value)
            guard continuesAfterFault else { break }
        }
        return isValid
    }

    func has(_ name: Cursor, in object: Cursor) -> Bool { document.value(of: name.text, in: object) != nil }

    /// Whether a required property may be absent: a `readOnly` one in a request, or a `writeOnly` one in a response.
    /// Any schema that is being applied to the object may be the one that says so.
    mutating func isExcused(_ name: Cursor, in object: Cursor) -> Bool {
        guard let direction, !excusesNothing else { return false }
        for step in trail[..<depth].reversed() {
            guard step.value == object else { break }
            if validator.excludes(name, of: step.schema, from: direction) {
                hasExcusedProperty = true
                return true
            }
        }
        return false
    }
}
