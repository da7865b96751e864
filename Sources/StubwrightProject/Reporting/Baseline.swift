import StubwrightContract
import StubwrightCrypto
import StubwrightDocument

/// Findings that a project has accepted for now. An entry names one fault by its file, rule, pointer and subject, so
/// edits elsewhere in a file do not disturb it, and another fault cannot take its place.
package struct Baseline: Sendable {
    package static let fileName: String = "stubwright-baseline.json"
    static let currentVersion: Int = 2

    /// A fault as it was found, or an entry as it is saved.
    struct Key: Hashable {
        /// From the project's root.
        let file: String
        let rule: Rule
        var pointer: String?
        var subject: String?
        /// Stands for the whole pointer and subject, where an entry cannot show them.
        var digest: String?

        /// What the faults of one rule in one file share.
        var group: Key { Key(file: file, rule: rule) }
    }

    /// In version 1, an entry has no subject, and `***` in its pointer stands for any key.
    let version: Int
    private(set) var counts: [Key: Int] = [:]
    /// Where each entry is written.
    private(set) var locations: [Key: Location] = [:]
    private(set) var groups: Set<Key> = []
    private(set) var files: Set<String> = []
    /// The entries that do not show all of their fault: by group, then by digest, which version 1 lacks.
    private var veiled: [Key: [String?: [Key]]] = [:]

    package var total: Int { counts.values.reduce(0, +) }
    package var secrets: Int { counts.filter { $0.key.rule == .secret }.values.reduce(0, +) }

    init(version: Int = currentVersion) { self.version = version }

    mutating func add(_ entry: Key, count: Int = 1, at location: Location? = nil) {
        if counts[entry] == nil, entry.digest != nil || (version == 1 && entry.hasMask) {
            veiled[entry.group, default: [:]][entry.digest, default: []].append(entry)
        }
        counts[entry, default: 0] += count
        locations[entry] = location
        groups.insert(entry.group)
        files.insert(entry.file)
    }

    /// The entry that stands for a fault, if there is one.
    func entry(for fault: Key) -> Key? {
        guard version > 1 else { return firstVersionEntry(for: fault) }
        guard counts[fault] == nil else { return fault }
        guard let entries = veiled[fault.group], let digest = fault.wholeDigest else { return nil }
        return [Key.longDigest, Key.shortDigest].flatMap { entries[String(digest.prefix($0))] ?? [] }
            .first { Self.fits(fault.pointer ?? "", $0.pointer ?? "") }
    }

    private func firstVersionEntry(for fault: Key) -> Key? {
        let key = Key(file: fault.file, rule: fault.rule, pointer: fault.pointer)
        guard counts[key] == nil else { return key }
        guard let pointer = key.pointer, let candidates = veiled[key.group]?[nil] else { return nil }
        let steps: [String] = pointer.split(atEach: "/")
        let stepwise: Key? = candidates.first { entry in
            let patterns: [String] = (entry.pointer ?? "").split(atEach: "/")
            return patterns.count == steps.count && zip(steps, patterns).allSatisfy(Self.fits)
        }
        guard stepwise == nil, SecretPolicy().masking(pointer) != pointer else { return stepwise }
        // The mask of a token may have taken the rest of the pointer with it.
        return candidates.first { Self.fits(pointer, $0.pointer ?? "") }
    }

    private static func fits(_ text: String, _ pattern: String) -> Bool {
        guard pattern.contains(substring: Placeholder.mask) else { return text == pattern }
        let pieces: [String] = pattern.split(atEach: "*")
        return text.utf8.starts(with: pieces[0].utf8)
            && text.utf8.reversed().starts(with: pieces[pieces.count - 1].utf8.reversed())
    }
}

extension Baseline.Key {
    /// The lengths of a digest, in hexadecimal digits. A secret that could be guessed gets the short one, which one guess
    /// in 65,536 fits, so that trying passwords against it singles none out.
    static let shortDigest: Int = 4
    static let longDigest: Int = 16
    private static let longestGuessable: Int = 23

    var hasMask: Bool { pointer?.contains(substring: Placeholder.mask) == true }

    /// The file is left out, so that an entry can follow a file that is renamed.
    fileprivate var wholeDigest: String? {
        let parts: JSON = .array([rule.rawValue, pointer, subject].map { $0.map(JSON.string) ?? .null })
        return Digest.of(parts.text(), purpose: "stubwright baseline")
    }

    /// The entry for this fault. It spells out only what the report shows, and has a digest for the rest.
    /// - Parameter shown: the finding, once its secrets are masked.
    func entry(for finding: Finding, shownAs shown: Finding) -> Self? {
        let words: [(text: String, isShown: Bool)] = (subject ?? "").split(atEach: " ").map { word in
            let core: String = word.hasSuffix(":") ? String(word.dropLast()) : word
            let uses: Int = rule == .secret ? 0 : finding.message.occurrences(of: core)
            let isKind: Bool = rule != .secret && Kind.allCases.contains { $0.noun.split(atEach: " ").contains(core) }
            return (word, core.isEmpty || isKind || (uses > 0 && uses == shown.message.occurrences(of: core)))
        }
        var entry = Self(file: file, rule: rule, pointer: shown.pointer, subject: subject)
        guard entry != self || !words.allSatisfy(\.isShown) else { return entry }
        guard let digest = wholeDigest else { return nil }
        if !words.allSatisfy(\.isShown) {
            let visible: [String] = words.filter { $0.isShown && !$0.text.isEmpty }.map(\.text)
            entry.subject = visible.isEmpty ? nil : visible.joined(separator: " ") + " …"
        }
        // Beside a short secret, a subject may have a path or other words that anyone can guess.
        let hidden: [String] = words.filter { !$0.isShown }.flatMap {
            rule == .secret ? [$0.text] : $0.text.split(atEach: "/")
        }
        let masked: Int =
            (pointer ?? "").utf8.count - (shown.pointer ?? "").replacing(each: Placeholder.mask, with: "").utf8.count
        let isGuessable: Bool = (hidden.map(\.utf8.count) + [masked]).allSatisfy { $0 <= Self.longestGuessable }
        entry.digest = String(digest.prefix(isGuessable ? Self.shortDigest : Self.longDigest))
        return entry
    }
}

extension String {
    fileprivate func occurrences(of part: String) -> Int {
        (utf8.count - replacing(each: part, with: "").utf8.count) / max(1, part.utf8.count)
    }
}

extension Rule {
    /// To accept that something could not be checked would be to pass it unseen.
    package var canBeAccepted: Bool {
        !preventsChecking && ![.notDecrypted, .uncheckedBody, .staleBaseline, .staleStubs, .lowCoverage].contains(self)
    }
}
