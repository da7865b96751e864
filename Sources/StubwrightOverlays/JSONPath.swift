import StubwrightDocument
import StubwrightSchema

/// A query in RFC 9535's language.
struct JSONPath {
    enum Selector {
        case name(String)
        case wildcard
        case index(Int)
        case slice(start: Int?, end: Int?, step: Int)
        case filter(Test)
    }

    struct Segment {
        let selectors: [Selector]
        let descends: Bool
        /// How many bytes of the query's text come before it.
        let offset: Int
    }

    indirect enum Test {
        case any([Test])
        case all([Test])
        case not(Test)
        case exists(JSONPath)
        case compare(Operand, Comparison, Operand)
        /// `match` and `search`.
        case matches(Operand, pattern: Operand, isWhole: Bool)
    }

    indirect enum Operand {
        case literal(Node)
        /// The value, if the query finds exactly one.
        case value(JSONPath)
        case length(Operand)
        case count(JSONPath)
    }

    /// Longer signs first, as a parser needs them.
    enum Comparison: String, CaseIterable {
        case equal = "=="
        case unequal = "!="
        case atMost = "<="
        case atLeast = ">="
        case less = "<"
        case greater = ">"
    }

    /// Whether it starts with `@`, at the value that a filter is testing.
    let isRelative: Bool
    var segments: [Segment]

    /// Whether it can find no more than one value, whatever the document.
    var isSingular: Bool {
        segments.allSatisfy { segment in
            switch segment.selectors[0] {
            case .name, .index: segment.selectors.count == 1 && !segment.descends
            case .wildcard, .slice, .filter: false
            }
        }
    }

    /// Each value once. Throws where a pattern cannot be used, since a filter must not pass over a value unjudged.
    func select(from current: EditableValue) throws(PathFault) -> [EditableValue] {
        var values: [EditableValue] = [isRelative ? current : current.root]
        for segment in segments {
            var found: [EditableValue] = []
            for value in segment.descends ? Self.containers(in: values) : values {
                for selector in segment.selectors { found += try Self.apply(selector, to: value) }
            }
            values = found.count > 1 ? found.uniqued : found
        }
        return values
    }

    /// At every depth, in source order.
    private static func containers(in values: [EditableValue]) -> [EditableValue] {
        var found: [EditableValue] = []
        var pending: [EditableValue] = values.reversed()
        while let next = pending.popLast() {
            guard next.node.cursor.isContainer else { continue }
            found.append(next)
            pending += next.children.reversed()
        }
        return found
    }

    private static func apply(_ selector: Selector, to value: EditableValue) throws(PathFault) -> [EditableValue] {
        switch selector {
        case .name(let name): return value[name].map { [$0] } ?? []
        case .wildcard: return value.children
        case .index(let index):
            let items: [EditableValue] = value.kind == .array ? value.children : []
            let position: Int = index < 0 ? items.count + index : index
            return items.indices.contains(position) ? [items[position]] : []
        case .slice(let start, let end, let step):
            let items: [EditableValue] = value.kind == .array ? value.children : []
            guard step != 0 else { return [] }
            let (low, high): (Int, Int) = step > 0 ? (0, items.count) : (-1, items.count - 1)
            func bound(_ index: Int) -> Int { min(max(index < 0 ? items.count + index : index, low), high) }
            return stride(
                from: start.map(bound) ?? (step > 0 ? low : high), to: end.map(bound) ?? (step > 0 ? high : low),
                by: step
            ).map { items[$0] }
        case .filter(let test):
            var kept: [EditableValue] = []
            for child in value.children where try test.holds(for: child) { kept.append(child) }
            return kept
        }
    }
}

/// Why a query cannot be read or run, as a clause.
struct PathFault: Error {
    let reason: String
}

extension JSONPath.Test {
    fileprivate func holds(for node: EditableValue) throws(PathFault) -> Bool {
        switch self {
        case .any(let tests):
            for test in tests where try test.holds(for: node) { return true }
            return false
        case .all(let tests):
            for test in tests where try !test.holds(for: node) { return false }
            return true
        case .not(let test): return try !test.holds(for: node)
        case .exists(let path): return try !path.select(from: node).isEmpty
        case .compare(let left, let comparison, let right):
            return comparison.holds(try left.value(for: node), try right.value(for: node))
        case .matches(let subject, let pattern, let isWhole):
            guard let text = try subject.value(for: node)?.string,
                let source = try pattern.value(for: node)?.string
            else { return false }
            let compiled: Pattern
            do {
                compiled = try Pattern(isWhole ? "^(?:\(source))$" : source)
            } catch {
                throw PathFault(reason: "the pattern \(source.quoted) is faulty: \(error.reason)")
            }
            let verdict: PatternVerdict = text.withUTF8Bytes(compiled.search)
            guard verdict != .outOfSteps else { throw PathFault(reason: "\(source.quoted) takes too many steps") }
            return verdict == .match
        }
    }
}

extension JSONPath.Operand {
    fileprivate func value(for node: EditableValue) throws(PathFault) -> Node? {
        func number(_ count: Int) -> Node? { try? JSON(count).document().root }
        switch self {
        case .literal(let literal): return literal
        case .value(let path):
            let found: [EditableValue] = try path.select(from: node)
            do { return found.count == 1 ? try found[0].current() : nil } catch {
                throw PathFault(reason: error.message)
            }
        case .count(let path): return number(try path.select(from: node).count)
        case .length(let operand):
            guard let value = try operand.value(for: node) else { return nil }
            if value.kind == .string { return number(value.cursor.text.codePointCount) }
            return value.cursor.isContainer ? number(value.count) : nil
        }
    }
}

extension JSONPath.Comparison {
    /// Nil is the RFC's "Nothing", which equals only itself.
    fileprivate func holds(_ left: Node?, _ right: Node?) -> Bool {
        switch self {
        case .equal:
            guard let left, let right else { return left == nil && right == nil }
            return left.isSameValue(as: right)
        case .less:
            guard let left, let right, left.kind == right.kind else { return false }
            return withExtendedLifetime((left, right)) {
                left.kind == .number
                    ? Number(left.cursor.text) < Number(right.cursor.text)
                    : left.kind == .string && left.cursor.text.lexicographicallyPrecedes(right.cursor.text)
            }
        case .unequal: return !Self.equal.holds(left, right)
        case .greater: return Self.less.holds(right, left)
        case .atMost: return Self.less.holds(left, right) || Self.equal.holds(left, right)
        case .atLeast: return Self.atMost.holds(right, left)
        }
    }
}
