import StubwrightDocument

/// A baseline as a file.
extension Baseline {
    private static let conflictMarkers: [String] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"]

    /// Reads either version, in any encoding.
    init(_ file: Source) throws(Finding) {
        do throws(Finding) {
            self = try Self.read(try file.decoded())
        } catch {
            var finding: Finding = error
            finding.rule = .configuration
            throw finding
        }
    }

    private static func read(_ source: Source) throws(Finding) -> Baseline {
        if let marker = source.bytes.split(separator: 0x0A).first(where: isConflictMarker) {
            throw Finding(
                .configuration, "this baseline has an unresolved merge conflict",
                at: source.location(at: marker.startIndex),
                notes: [Note("keep the entries of both sides, and then run `stubwright baseline --prune`")])
        }
        let document: Document = try Document.parse(json: source)
        if let repeated = document.duplicateKeyFindings.first { throw repeated }
        let number: Node = try document.root.field("version")
        guard let version = number.int, (1...currentVersion).contains(version) else {
            throw number.int ?? 0 > currentVersion
                ? number.configurationError(laterVersion) : number.configurationError("\"version\" must be 1 or 2")
        }
        var baseline = Baseline(version: version)
        for entry in try document.root.fields(["version", "accepted"]).field("accepted").oneOrMany {
            try baseline.add(entry)
        }
        return baseline
    }

    private static var laterVersion: String {
        "this baseline is of a later version than \(currentVersion), which this stubwright cannot read; update stubwright"
    }

    private mutating func add(_ entry: Node) throws(Finding) {
        let known: [String] = ["file", "rule", "pointer", "count"] + (version > 1 ? ["subject", "digest"] : [])
        let name: Node = try entry.fields(known).field("rule")
        guard let rule = Rule(rawValue: try name.text()) else {
            throw name.unknown("rule", among: Rule.allCases.map(\.rawValue))
        }
        guard rule.canBeAccepted else { throw name.configurationError("a baseline cannot accept \(name.brief)") }
        guard let count = entry["count"].map(\.int) ?? 1, (1...Int(Int32.max)).contains(count) else {
            throw entry.configurationError("\"count\" must be a whole number, 1 or more")
        }
        for field in ["pointer", "subject", "digest"] {
            guard let value = entry[field], value.kind != .string, value.kind != .null else { continue }
            throw value.configurationError("\(field.quoted) must be a string")
        }
        let key = Key(
            file: try entry.field("file").text(), rule: rule, pointer: entry["pointer"]?.string,
            subject: entry["subject"]?.string, digest: entry["digest"]?.string)
        add(key, count: count, at: entry.location)
    }

    private static func isConflictMarker(_ line: Slice<UnsafeBytes>) -> Bool {
        conflictMarkers.contains { line.starts(with: $0.utf8) }
    }

    /// Why a new baseline must not take this file's place. Nil for a baseline, even one that a merge or an edit has damaged.
    static func reason(toKeep file: Source) -> String? {
        let foreign = "this file is not a baseline, so it is left as it is; delete it, or name another under `baseline`"
        guard let source = try? file.decoded() else { return foreign }
        guard !source.isBlank else { return nil }
        if let root = try? Document.parse(json: source).root {
            guard let version = root["version"]?.int, let entries = root["accepted"] else { return foreign }
            guard version <= currentVersion else { return laterVersion }
            let isOwn: Bool =
                root.members.allSatisfy { ["version", "accepted"].contains($0.name) }
                && entries.oneOrMany.allSatisfy { $0["file"] != nil && $0["rule"] != nil }
            return isOwn ? nil : foreign
        }
        let bytes: [UInt8] = withExtendedLifetime(source) {
            source.bytes.split(separator: 0x0A).filter { !isConflictMarker($0) }.joined().filter { !$0.isJSONSpace }
        }
        let text = String(decoding: bytes, as: UTF8.self)
        let rest: String = (1...currentVersion).reduce(text) { $0.replacing(each: "\"version\":\($1),", with: "") }
        return rest != text && rest.hasPrefix("{\"accepted\":[") && !rest.contains(substring: "\"version\":")
            ? nil : foreign
    }

    /// Sorted, with an entry to a line, so that changes diff and merge well. The lines end as those of `old` do.
    func bytes(replacing old: Source?) -> [UInt8] {
        let lines: [String] = counts.map { (order: $0.key.order, key: $0.key, count: $0.value) }
            .sorted { $0.order.lexicographicallyPrecedes($1.order) }
            .map { _, key, count in
                var entry: JSON = ["file": .string(key.file), "rule": .string(key.rule.rawValue)]
                entry["pointer"] = key.pointer.map(JSON.string)
                entry["subject"] = key.subject.map(JSON.string)
                entry["digest"] = key.digest.map(JSON.string)
                entry["count"] = count > 1 ? JSON(count) : nil
                return "\n    " + entry.text()
            }
        let list: String = lines.isEmpty ? "" : lines.joined(separator: ",") + "\n  "
        let text = "{\n  \"version\": \(version),\n  \"accepted\": [\(list)]\n}\n"
        let usesCRLF: Bool = old?.text.contains(substring: "\r\n") == true
        return Array((usesCRLF ? text.replacing(each: "\n", with: "\r\n") : text).utf8)
    }
}

extension Baseline.Key {
    /// What entries are sorted by. A part that is absent comes before one that is empty.
    fileprivate var order: [String] {
        [file, pointer, rule.rawValue, subject, digest].map { $0.map { "/" + $0 } ?? "" }
    }
}
