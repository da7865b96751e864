import StubwrightContract
import StubwrightDocument
import StubwrightResponder
import StubwrightSampling

/// Writes the Swift file. Each stub is a computed property with one literal, so that nothing is built before a test
/// uses it, and the type checker has little to do.
///
/// Where the main actor is a target's default, it would take the static members, so each is `nonisolated`. Swift 6.0
/// refuses that word on a type. A type that conforms to a nonisolated, sendable protocol needs none.
struct FilePrinter {
    /// The number by which the libraries know the file's layout. The tool's version would make every update stale.
    private static let format: Int = 1
    /// The most bytes that are repeated. A longer body that several stubs have is written once.
    private static let longestRepeatedBody: Int = 400

    private let generator: StubGenerator
    private let members: [OperationMember]
    private let patterns: [String: RoutePattern]
    /// The access modifier with a space after it, or nothing.
    private let access: String
    private let stubType: String
    private var typeNames: Set<String>
    /// How many stubs have each long body.
    private var bodyCounts: [[UInt8]: Int] = [:]
    private var sharedNames: [[UInt8]: String] = [:]
    private var sharedConstants: [(name: String, literal: String)] = []
    private var output: String = ""
    private var isStandalone: Bool { generator.backend == .ohhttpStubs }

    init(_ generator: StubGenerator, members: [OperationMember]) {
        self.generator = generator
        self.members = members
        patterns = generator.backend == .ohhttpStubs ? Router(generator.contract).patterns() : [:]
        access = generator.access == .internal ? "" : generator.access.rawValue + " "
        // With its module, since an app may have a `Stub` of its own.
        stubType = generator.backend == .ohhttpStubs ? "Stub" : "StubwrightStubs.Stub"
        typeNames = MemberName.namedTypes.union(members.map(\.name) + [generator.typeName])
        for body in members.flatMap(\.stubs).map(\.entry.response.body) where body.count > Self.longestRepeatedBody {
            bodyCounts[body, default: 0] += 1
        }
    }

    mutating func text() -> String {
        let root: Node = generator.contract.root
        let support = OHHTTPStubsSupport(
            typeName: generator.typeName, access: access, checksRequests: generator.checksRequests)
        line("\(GeneratedFile.marker) from \(root.location.path.printable), in format \(Self.format). Do not edit.")
        line("// Run `stubwright generate` after a change to the contract or its fixtures.")
        line("// swift-format-ignore-file\n// swiftlint:disable all\n")
        line(imports { isStandalone ? support.imports(as: $0) : "\($0)import StubwrightStubs" })
        line("")
        comment([SwiftLiteral.paragraph(root["info"]?["title"]?.scalarText)], indent: 0)
        line("\(access)enum \(generator.typeName) {")
        for member in members { write(member, conformance: isStandalone ? support.protocolName : nil) }
        writeShared()
        if generator.checksRequests { writeContract() }
        line("}")
        if isStandalone { line("\n" + support.text) }
        return output
    }

    /// `text` gives the imports with a modifier on those whose types the file hands out.
    private func imports(_ text: (String) -> String) -> String {
        guard generator.access == .package else { return text(access) }
        // Without the feature, `package import` would make each plain import in the target an error.
        let indented: (String) -> String = { $0.split(atEach: "\n").map { "    " + $0 }.joined(separator: "\n") }
        return
            "#if hasFeature(InternalImportsByDefault)\n\(indented(text(access)))\n#else\n\(indented(text("")))\n#endif"
    }

    private mutating func write(_ member: OperationMember, conformance: String?) {
        let node: Node = member.operation.node
        let type: String = claim(Identifier.upperCamelCase(member.name) + "Stubs")
        let summary: [String] = SwiftLiteral.paragraph(node["summary"]?.string)
        let details: [String] = SwiftLiteral.paragraph(node["description"]?.string)
        let title: String = "`\(member.operation.title)`" + (node["deprecated"]?.bool == true ? " (deprecated)" : "")
        comment([summary, details == summary ? [] : details, [title]], indent: 4)
        line("    \(access)nonisolated static var \(SwiftLiteral.identifier(member.name)): \(type) {")
        let operationType: String = isStandalone ? "_Operation" : "StubwrightStubs.Generated.Operation"
        if let pattern = patterns[member.operation.identifier] {
            let server: String = share(Array(pattern.server.utf8), as: "_\(member.name)_server") {
                SwiftLiteral.line(pattern.server)
            }
            line("        let operation = _Operation(\n            \(GeneratedFile.arguments(for: member)),")
            line("            server: \(server), pattern: \(SwiftLiteral.line(pattern.path)),")
            line("            errorStatuses: \(member.errorStatuses))")
        } else {
            line("        let operation = \(operationType)(\n            contract,")
            line("            \(GeneratedFile.arguments(for: member)))")
        }
        line("        return \(type)(_operation: operation)\n    }\n")
        line("    \(access)struct \(type): \(conformance ?? "StubwrightStubs.StubbedOperation") {")
        line("        \(access)let _operation: \(operationType)")
        let errors: [String] = member.stubs.filter { $0.entry.status >= 400 && !$0.entry.response.isBrokenOnPurpose }
            .map { "self.\($0.name)" }
        if !errors.isEmpty {
            line("        \(access)var _errorStubs: [\(stubType)] { [\(errors.joined(separator: ", "))] }")
        }
        for stub in member.stubs { write(stub, of: member) }
        line("    }\n")
    }

    private mutating func write(_ stub: StubMember, of member: OperationMember) {
        let response: CannedResponse = stub.entry.response
        let origin: String =
            switch response.origin {
            case .fixture(let path):
                "from `\(path)`" + (response.isBrokenOnPurpose ? ", which is broken on purpose" : "")
            case .example: "with the contract's example"
            case .sample: "with a sample of the contract's schema"
            case .noBody: "with no body"
            case .generatedCode, .test: "from Swift code"
            }
        line("")
        comment(
            [
                response.isBrokenOnPurpose ? [] : SwiftLiteral.paragraph(stub.entry.summary),
                ["Status \(stub.entry.status), \(origin)."],
            ],
            indent: 8)
        var arguments: [String] = [SwiftLiteral.line(stub.name), "status: \(stub.entry.status)"]
        if let mediaType = response.mediaType { arguments.append("mediaType: \(SwiftLiteral.line(mediaType))") }
        let headers: [(String, String)] = response.givenHeaders.fields.map {
            ($0.name, String(decoding: generator.withoutCredentials(Array($0.value.utf8)), as: UTF8.self))
        }
        if !headers.isEmpty { arguments.append("headers: \(SwiftLiteral.dictionary(headers))") }
        var rows: [String] = [arguments.joined(separator: ", ")]
        if !response.body.isEmpty { rows.append(body(response.body, named: "_\(member.name)_\(stub.name)_body")) }
        if response.isBrokenOnPurpose { rows.append("isBrokenOnPurpose: true") }
        let margin: String = "\n" + String(repeating: " ", count: 16)
        line("        \(access)var \(SwiftLiteral.identifier(stub.name)): \(stubType) {")
        line("            _operation.stub(\(rows.count > 1 ? margin : "")\(rows.joined(separator: "," + margin)))")
        line("        }")
    }

    /// The argument that gives a stub these bytes.
    private mutating func body(_ bytes: [UInt8], named name: String) -> String {
        let isText: Bool = SwiftLiteral.isText(bytes)
        let literal: () -> String = { [generator] in
            let served: [UInt8] = generator.withoutCredentials(bytes)
            return isText ? SwiftLiteral.block(served, indent: 20) : SwiftLiteral.base64Block(served, indent: 20)
        }
        return (isText ? "text: " : "base64: ")
            + (bodyCounts[bytes, default: 0] > 1 ? share(bytes, as: name, literal) : literal())
    }

    /// The name of a constant with this content, which is named after its first use.
    private mutating func share(_ content: [UInt8], as wanted: String, _ literal: () -> String) -> String {
        if let known = sharedNames[content] { return known }
        let name: String = claim(wanted)
        sharedNames[content] = name
        sharedConstants.append((name, literal()))
        return name
    }

    /// A name that nothing else in the API's type has.
    private mutating func claim(_ wanted: String) -> String {
        var name: String = wanted
        while !typeNames.insert(name).inserted { name += "_" }
        return name
    }

    private mutating func writeShared() {
        for (name, literal) in sharedConstants {
            line("    private nonisolated static var \(name): Swift.String {\n        \(literal)\n    }\n")
        }
    }

    /// Returns the argument that hands the defaults to the contract. They are a statement each, since one large literal
    /// is slow to compile, and one large `switch` takes more stack than a secondary thread has.
    private mutating func writeDefaults() -> String {
        let statements: [String] = members.compactMap { member in
            member.firstSuccess.map {
                "        defaults[\(SwiftLiteral.line(member.operation.title))] = "
                    + "{ Self.\(SwiftLiteral.identifier(member.name)).\($0.name) }"
            }
        }
        guard !statements.isEmpty else { return "defaults: [:]" }
        let name: String = claim("_defaults")
        line("    private nonisolated static var \(name): StubwrightStubs.Generated.Defaults {")
        line("        var defaults: StubwrightStubs.Generated.Defaults = [:]")
        for statement in statements { line(statement) }
        line("        return defaults\n    }\n")
        return "defaults: \(name)"
    }

    private mutating func writeContract() {
        let defaults: [String] = isStandalone ? [] : [writeDefaults()]
        let files: [SlicedFile] = ContractSlice(generator.contract, operations: generator.operations).files
        comment([["The part of the contract that requests are checked against."]], indent: 4)
        line(
            "    \(access)nonisolated static let contract: StubwrightStubs.APIContract = StubwrightStubs.Generated.contract("
        )
        line("        format: \(Self.format), name: \(SwiftLiteral.line(generator.contract.name)),\n        files: [")
        for file in files {
            let (json, table): (String, LineTable) = file.render()
            let others: String = table.otherFiles.isEmpty ? "" : ", otherFiles: \(SwiftLiteral.list(table.otherFiles))"
            line("            StubwrightStubs.Generated.File(\n                path: \(SwiftLiteral.line(file.path)),")
            line(
                "                json: \(SwiftLiteral.block(generator.withoutCredentials(Array(json.utf8)), indent: 20)),"
            )
            line("                lines: \(SwiftLiteral.block(Array(table.text.utf8), indent: 20))\(others)),")
        }
        line((["        ]"] + settings(for: files) + defaults).joined(separator: ",\n        ") + ")")
    }

    private func settings(for files: [SlicedFile]) -> [String] {
        let servers: [String] = generator.contract.extraServers.map(SecretPolicy.withoutSecrets(server:))
        let rules: [(String, String)] = generator.rules.severities.map { ($0.rawValue, $1.rawValue) }
        var prefixes: Set<String> = []
        let refs: [(String, String)] = generator.referenceFolders.filter { prefix, folder in
            prefixes.insert(prefix).inserted && files.dropFirst().contains { $0.path.utf8.starts(with: folder.utf8) }
        }
        let dates: [(String, String)] = generator.dates.settings
        let leftOut: String? = LeftOutPaths(generator.contract, beside: generator.operations)?.json
        return [
            servers.isEmpty ? nil : "servers: \(SwiftLiteral.list(servers))",
            rules.isEmpty ? nil : "rules: \(SwiftLiteral.dictionary(rules.sorted(by: <)))",
            refs.isEmpty ? nil : "refs: \(SwiftLiteral.dictionary(refs))",
            dates.isEmpty ? nil : "dates: \(SwiftLiteral.dictionary(dates))",
            leftOut.map { "leftOut: \(SwiftLiteral.block(generator.withoutCredentials(Array($0.utf8)), indent: 12))" },
        ].compactMap { $0 }
    }

    private mutating func comment(_ paragraphs: [[String]], indent: Int) {
        for text in paragraphs.filter({ !$0.isEmpty }).joined(separator: [""]) {
            line(
                String(repeating: " ", count: indent)
                    + (text.isEmpty ? "///" : "/// \(SecretPolicy().masking(text).printable)"))
        }
    }

    private mutating func line(_ text: String) {
        output += text
        output += "\n"
    }
}
