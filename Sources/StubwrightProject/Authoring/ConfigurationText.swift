import StubwrightContract
import StubwrightDocument
import StubwrightYAML

/// Spells what `init` writes, with an entry on each line, so that removing a `#` is all it takes to accept one.
enum ConfigurationText {
    static let heading: String = "# Stubwright's configuration. Paths are relative to this file.\n"

    /// The one reason for leaving a file out that mending the file takes away.
    static let notJSON: String = "it is not JSON"

    private static let entryStart: String = "{files: "
    private static let unmatchedStart: String = "# Not bound: "

    /// A new configuration.
    static func whole(
        contracts: [ContractEntry], overlays: [String], plan: BindingPlan, outputs: [StubPlacement.Output]
    ) -> String {
        var lines: [String] = ["contracts:"]
        for entry in contracts {
            let called: [APIOperation] = plan.operations(of: entry.name)
            guard !called.isEmpty else {
                lines.append("  \(scalar(entry.name)): \(scalar(entry.path))")
                continue
            }
            lines += ["  \(scalar(entry.name)):", "    file: \(scalar(entry.path))"]
            lines += ["    # The operations that the app calls. Add those that have no fixture.", "    operations:"]
            lines += called.map { "      - " + scalar($0.title) }
            lines += plan.doubtfulOperations(of: entry.name).map { "      # - " + scalar($0.title) }
        }
        lines += overlays.map {
            "  # To apply the overlay that was found, give its contract `overlays: [\(scalar($0))]`"
        }
        lines += ["", "generate:"] + outputs.map { "  - " + entry(for: $0) }
        let groups: [[String]] = [plan.bound.flatMap(entries).map { "- " + $0 }] + comments(on: plan)
        let listing: [String] = Array(
            groups.filter { !$0.isEmpty }.map { $0.map { "  " + $0 } }.joined(separator: [""]))
        if !listing.isEmpty { lines += ["", "fixtures:"] + listing }
        return heading + lines.map { $0 + "\n" }.joined()
    }

    /// One for each contract, status and name that the file has.
    static func entries(for file: BindingPlan.File) -> [String] {
        var groups: [(first: BindingPlan.Binding, titles: [String])] = []
        for binding in file.bindings {
            let title: String = scalar(binding.operation.title)
            let index: Int? = groups.firstIndex { group in
                (group.first.contract, group.first.part) == (binding.contract, binding.part)
                    && group.first.name == binding.name
            }
            if let index { groups[index].titles.append(title) } else { groups.append((binding, [title])) }
        }
        return groups.map { binding, titles in
            var fields: [String] = [pattern(for: file.path), "contract: " + scalar(binding.contract)]
            fields.append("operation: " + (titles.count == 1 ? titles[0] : "[\(titles.joined(separator: ", "))]"))
            fields.append(binding.part == .request ? "request: true" : "status: " + binding.part.fileStem)
            if let name = binding.name { fields.append("name: " + scalar(name)) }
            return entryStart + fields.joined(separator: ", ") + "}"
        }
    }

    /// The lines about doubtful files, and those about the files that match nothing.
    static func comments(on plan: BindingPlan) -> [[String]] {
        [
            plan.doubtful.flatMap { file in
                ["# Doubtful: \((file.doubt ?? "").printable)."] + entries(for: file).map { "# - " + $0 }
            },
            plan.unmatched.map { "\(unmatchedStart)\(pattern(for: $0.path)), since \($0.reason)." },
        ]
    }

    /// The file that a line of `comments` is about. Nil for any other line.
    static func file(inComment line: String) -> String? {
        guard let start = ["# - " + entryStart, unmatchedStart].first(where: line.hasPrefix) else { return nil }
        let rest = String(line.dropFirst(start.count))
        guard rest.hasPrefix("\"") else { return rest.split(atFirst: ",").before }
        // The string ends at the first comma before which it is whole.
        let pieces: [String] = rest.split(atEach: ",")
        let path: String? = pieces.indices.prefix(16).lazy.compactMap {
            (try? Document.parse(json: pieces[...$0].joined(separator: ",")))?.root.string
        }.first
        return path.map { $0.hasPrefix("\\!") ? String($0.dropFirst()) : $0 }
    }

    /// Whether a line of `comments` says that its file is not JSON.
    static func saysNotJSON(_ line: String) -> Bool { line.hasSuffix(", since \(notJSON).") }

    private static func entry(for output: StubPlacement.Output) -> String {
        let typeName: String = output.typeName.map { ", typeName: " + scalar($0) } ?? ""
        return "{contract: \(scalar(output.contract)), output: \(scalar(output.path))\(typeName), optional: true}"
    }

    private static func pattern(for path: String) -> String { scalar(path.hasPrefix("!") ? "\\" + path : path) }

    /// On one line, and safe between braces. YAML reads JSON's strings.
    static func scalar(_ text: String) -> String {
        let isPlain: Bool =
            text.utf8.allSatisfy { $0.isASCIIAlphanumeric || "/._- ".utf8.contains($0) }
            && JSON.string(text).yaml() == text + "\n"
        guard !isPlain else { return text }
        return JSON.string(text).text().unicodeScalars.map { scalar in
            String(scalar).printable == String(scalar)
                ? String(scalar) : "\\u" + String(0x10000 + scalar.value, radix: 16).dropFirst()
        }.joined()
    }
}
