import StubwrightDocument

/// Takes the secrets out of findings, once all that can be known of them is.
struct Masker {
    /// The secrets of one text, ready to be looked up.
    private struct Cover {
        let ranges: OffsetSet
        let holders: OffsetSet
        let isQuotable: Bool
        let isPartial: Bool
    }

    /// These point into a contract even when a payload brought them up.
    private static let contractRules: [Rule] = [
        .invalidContract, .unresolvedReference, .invalidSchema, .brokenContractPart, .invalidKey,
    ]

    private let policy: SecretPolicy
    /// By evidence, then by source.
    private var covers: [ObjectIdentifier: [ObjectIdentifier: Cover]] = [:]
    private var words: SecretSearch
    private var repeats: SecretSearch

    init(_ policy: SecretPolicy, evidence: [Evidence]) {
        self.policy = policy
        words = policy.search(scope: .message)
        repeats = policy.search(scope: .repeats)
        for item in evidence {
            covers[ObjectIdentifier(item)] = Dictionary(grouping: item.parts) { ObjectIdentifier($0.source) }.mapValues
            {
                Cover(
                    ranges: OffsetSet($0.flatMap(\.ranges)), holders: OffsetSet($0.flatMap { $0.holders + $0.ranges }),
                    isQuotable: $0.allSatisfy(\.isQuotable), isPartial: $0.allSatisfy(\.isPartial))
            }
        }
    }

    mutating func masked(_ original: Finding) -> Finding {
        var finding: Finding = original.withdrawingQuotes { isSecret($0, in: original) }
        finding.message = words.masking(finding.message)
        finding.pointer = finding.pointer.map { masking(pointer: $0) }
        for index in finding.notes.indices {
            finding.notes[index].message = words.masking(finding.notes[index].message)
        }
        finding.disclosure = Disclosure()
        finding.disclosure.isMasked = true
        finding.disclosure.mask = mask(for: original)
        return finding
    }

    private func covers(of source: Source?, in finding: Finding) -> [Cover] {
        guard let source else { return [] }
        return finding.disclosure.evidence.compactMap { covers[ObjectIdentifier($0)]?[ObjectIdentifier(source)] }
    }

    /// A value that no evidence covers counts as secret.
    private mutating func isSecret(_ quote: Quote, in finding: Finding) -> Bool {
        let covers: [Cover] = covers(of: quote.location.source, in: finding)
        let range: Range<Int> = quote.location.offset..<quote.location.offset + max(1, quote.length)
        guard let source = quote.location.source, !covers.isEmpty,
            covers.allSatisfy({ $0.isQuotable && !$0.holders.overlaps(range) })
        else { return true }
        let text: UnsafeBytes =
            quote.value?.cursor.text ?? UnsafeBytes(rebasing: source.bytes[range.clamped(to: source.bytes.indices)])
        return repeats.known.contains(whole: text) || !repeats.secrets(inText: text).isEmpty
    }

    /// Step by step, since a pointer escapes the slashes in a key.
    private mutating func masking(pointer: String) -> String {
        guard pointer.utf8.contains(UInt8(ascii: "~")), let steps = JSONPointer.steps(of: pointer) else {
            return words.masking(pointer)
        }
        return JSONPointer.text(of: steps.map { words.masking($0) })
    }

    /// Nil where nothing of the line may be shown.
    private func mask(for finding: Finding) -> (@Sendable (Range<Int>) -> [Range<Int>])? {
        let evidence: [Evidence] = finding.disclosure.evidence
        let covers: [Cover] = covers(of: finding.location?.source, in: finding)
        guard let source = finding.location?.source, covers.allSatisfy(\.isQuotable),
            !evidence.contains(where: { $0 === Evidence.withheld }),
            evidence.isEmpty || !covers.isEmpty || Self.contractRules.contains(finding.rule)
        else { return nil }
        // A line that no search has covered, as of a contract or the configuration, is searched on its own.
        let scope: SecretSearch.Scope = covers.allSatisfy(\.isPartial) ? .data : .repeats
        let sets: [OffsetSet] = covers.map(\.ranges)
        return { [policy] line in
            var search: SecretSearch = policy.search(scope: scope)
            if scope == .data { search.reach = .quoted }
            let found: [Secret] = search.secrets(inText: UnsafeBytes(rebasing: source.bytes[line]))
            return found.map { $0.hidden.shifted(by: line.lowerBound) } + sets.flatMap { $0.ranges(overlapping: line) }
        }
    }
}
