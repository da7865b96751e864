/// What a finding tells of the data that it is about, and how to learn whether that is secret.
///
/// A check words its findings freely and decides nothing about secrets. The last stage, `FindingFinisher`, reads this to
/// take them out, and only then does the finding have an excerpt.
package struct Disclosure: Sendable {
    package var quotes: [Quote] = []
    /// Where there is any, an excerpt is taken only from a text that it covers.
    package var evidence: [Evidence] = []
    /// Set by the last stage: the ranges that an excerpt of a line must hide. Nil where there is to be no excerpt.
    package var mask: (@Sendable (_ line: Range<Int>) -> [Range<Int>])?
    package var isMasked: Bool = false

    package init() {}
}

/// Two findings are the same fault, whatever is known of their surroundings.
extension Disclosure: Hashable {
    package static func == (left: Disclosure, right: Disclosure) -> Bool { true }
    package func hash(into hasher: inout Hasher) {}
}

/// Words of a message or a note that tell something of a value, and what to say instead if the value is secret.
package struct Quote: Sendable {
    package let location: Location
    /// At least this many bytes spell the value.
    package let length: Int
    package let value: Node?
    package let words: String
    /// A note that has no words left is dropped.
    package let discreetWords: String

    package init(_ words: String, of value: Node, otherwise discreetWords: String) {
        location = value.location
        length = value.cursor.isContainer ? 0 : value.cursor.text.count
        self.value = value
        self.words = words
        self.discreetWords = discreetWords
    }

    package init(_ words: String, at location: Location, length: Int, otherwise discreetWords: String) {
        self.location = location
        self.length = length
        value = nil
        self.words = words
        self.discreetWords = discreetWords
    }
}

/// The secrets of one text.
package struct HiddenParts: Sendable {
    package let source: Source
    /// What an excerpt hides.
    package var ranges: [Range<Int>] = []
    /// The values that have a secret somewhere in them, which no message quotes.
    package var holders: [Range<Int>] = []
    /// The secrets themselves, which are then hidden wherever else they stand.
    package var values: [[UInt8]] = []
    /// False where secrets cannot be told from the text around them, so that none of it is shown.
    package var isQuotable: Bool = true
    /// Whether only a part of the text was searched, such as one example of a contract.
    package var isPartial: Bool = false

    package init(of source: Source) { self.source = source }
}

/// A payload or a message that was checked, which can be searched for secrets should there be something to print.
package final class Evidence: Sendable {
    /// Covers no text, so a finding that has only this gets no excerpt.
    package static let withheld: Evidence = Evidence { [] }

    private let search: @Sendable () -> [HiddenParts]
    private let found: Locked<[HiddenParts]?> = Locked(nil)

    package init(_ search: @escaping @Sendable () -> [HiddenParts]) { self.search = search }

    /// Only the secret values of other evidence, which is made when they are wanted and then let go of.
    package static func values(of other: @escaping @Sendable () -> Evidence) -> Evidence {
        Evidence {
            var parts = HiddenParts(of: Source(path: "", text: ""))
            parts.values = other().parts.flatMap(\.values)
            return [parts]
        }
    }

    package var parts: [HiddenParts] { found.cached(search) }
}

extension Finding {
    /// Nil until the last stage has masked the finding, and where nothing may be shown.
    package var excerpt: Excerpt? {
        guard let location, let mask = disclosure.mask else { return nil }
        return Excerpt(at: location, hiding: mask)
    }

    /// For a finding whose line may hold a secret that nothing would recognise.
    package var withoutExcerpt: Finding {
        var copy = self
        copy.disclosure.evidence = [.withheld]
        return copy
    }

    /// For a finding whose words repeat those of others.
    package func retelling(_ others: some Collection<Finding>) -> Finding {
        var copy = self
        copy.disclosure.quotes += others.flatMap(\.disclosure.quotes)
        copy.disclosure.evidence += others.flatMap(\.disclosure.evidence)
        return copy
    }

    /// With the discreet words in the place of each quote that `isSecret` picks.
    package func withdrawingQuotes(where isSecret: (Quote) -> Bool) -> Finding {
        var copy = self
        copy.disclosure.quotes = []
        for quote in disclosure.quotes where isSecret(quote) {
            copy.message = copy.message.replacing(each: quote.words, with: quote.discreetWords)
            copy.notes = copy.notes.map {
                Note($0.message.replacing(each: quote.words, with: quote.discreetWords), at: $0.location)
            }.filter { !$0.message.isEmpty }
        }
        return copy
    }
}

extension Array where Element == Finding {
    /// The findings, each knowing what was being checked. Nothing is made where there is no finding.
    package func about(_ evidence: @autoclosure () -> Evidence) -> [Finding] {
        guard !isEmpty else { return self }
        let added: [Evidence] = [evidence()]
        return map { finding in
            var copy = finding
            copy.disclosure.evidence = finding.disclosure.evidence.isEmpty ? added : finding.disclosure.evidence + added
            return copy
        }
    }
}
