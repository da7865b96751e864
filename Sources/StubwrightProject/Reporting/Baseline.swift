import StubwrightContract
import StubwrightDocument

/// Findings that a project has accepted for now. They are keyed on rule, file and pointer, so edits elsewhere in a file
/// do not disturb them, and counted, so a second fault at the same pointer is not accepted with the first.
package struct Baseline: Sendable {
    package static let fileName: String = "stubwright-baseline.json"
    private static let version: Int = 1

    struct Key: Hashable, Comparable {
        /// From the project's root.
        let file: String
        let rule: Rule
        let pointer: String?

        static func < (left: Key, right: Key) -> Bool {
            (left.file, left.pointer.map { "/" + $0 } ?? "", left.rule.rawValue)
                < (right.file, right.pointer.map { "/" + $0 } ?? "", right.rule.rawValue)
        }
    }

    var counts: [Key: Int] = [:]
    /// Where each entry is written.
    private(set) var locations: [Key: Location] = [:]

    /// The entries with a mask in their pointer, by file and rule.
    private var maskedEntries: [Key: [Key]] = [:]

    package var total: Int { counts.values.reduce(0, +) }

    init() {}

    init(_ source: Source) throws(Finding) {
        do throws(Finding) {
            let root: Node = try Document.parse(json: source).root
            guard try root.field("version").int == Self.version else {
                throw try root.field("version").configurationError(
                    "this baseline is not of version \(Self.version); update stubwright, or run `stubwright baseline`")
            }
            for entry in try root.fields(["version", "accepted"]).field("accepted").oneOrMany { try add(entry) }
        } catch {
            var finding: Finding = error
            finding.rule = .configuration
            throw finding
        }
    }

    private mutating func add(_ entry: Node) throws(Finding) {
        let name: Node = try entry.fields(["file", "rule", "pointer", "count"]).field("rule")
        guard let rule = Rule(rawValue: try name.text()) else {
            throw name.unknown("rule", among: Rule.allCases.map(\.rawValue))
        }
        guard rule.canBeAccepted else { throw name.configurationError("a baseline cannot accept \(name.brief)") }
        guard let count = entry["count"].map(\.int) ?? 1, (1...Int(Int32.max)).contains(count) else {
            throw entry.configurationError("\"count\" must be a whole number, 1 or more")
        }
        let key = Key(file: try entry.field("file").text(), rule: rule, pointer: entry["pointer"]?.string)
        counts[key, default: 0] += count
        locations[key] = entry.location
        if key.pointer?.contains(substring: Placeholder.mask) ?? false {
            maskedEntries[Key(file: key.file, rule: rule, pointer: nil), default: []].append(key)
        }
    }

    /// The entry that stands for a finding: its own key, unless a secret in its pointer was recorded as `***`.
    func entry(for key: Key) -> Key {
        guard counts[key] == nil, let pointer = key.pointer else { return key }
        let candidates: [Key] = maskedEntries[Key(file: key.file, rule: key.rule, pointer: nil)] ?? []
        let steps: [String] = pointer.split(atEach: "/")
        let stepwise: Key? = candidates.first { entry in
            let patterns: [String] = (entry.pointer ?? "").split(atEach: "/")
            return patterns.count == steps.count && zip(steps, patterns).allSatisfy(Self.fits)
        }
        guard stepwise == nil, !candidates.isEmpty, SecretPolicy().masking(pointer) != pointer else {
            return stepwise ?? key
        }
        // The mask of a token may have taken the rest of the pointer with it.
        return candidates.first { Self.fits(pointer, $0.pointer ?? "") } ?? key
    }

    private static func fits(_ text: String, _ pattern: String) -> Bool {
        guard pattern.contains(substring: Placeholder.mask) else { return text == pattern }
        let pieces: [String] = pattern.split(atEach: "*")
        return text.hasPrefix(pieces[0]) && text.hasSuffix(pieces[pieces.count - 1])
    }

    /// Sorted, with an entry to a line, so that changes diff and merge well.
    var text: String {
        let lines: [String] = counts.sorted { $0.key < $1.key }.map { key, count in
            var entry: JSON = ["file": .string(key.file), "rule": .string(key.rule.rawValue)]
            entry["pointer"] = key.pointer.map(JSON.string)
            entry["count"] = count > 1 ? JSON(count) : nil
            return "\n    " + entry.text()
        }
        let list: String = lines.isEmpty ? "" : lines.joined(separator: ",") + "\n  "
        return "{\n  \"version\": \(Self.version),\n  \"accepted\": [\(list)]\n}\n"
    }
}

extension Rule {
    /// To accept that something could not be checked would be to pass it unseen.
    package var canBeAccepted: Bool {
        !preventsChecking && ![.notDecrypted, .uncheckedBody, .staleBaseline, .staleStubs, .lowCoverage].contains(self)
    }
}
