import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder
import StubwrightSampling

package enum Backend: String, CaseIterable, Sendable {
    case urlProtocol = "urlprotocol"
    case ohhttpStubs = "ohhttpstubs"
}

package enum AccessLevel: String, CaseIterable, Sendable {
    case `internal`, `package`, `public`
}

/// Turns a contract and its fixtures into one Swift file, with no I/O. Paths go into the file as they are spelled
/// here, so the caller makes them relative to a folder that is the same for everyone.
package struct StubGenerator {
    package let contract: Contract
    package var fixtures: [ResponseFixture] = []
    package var backend: Backend = .urlProtocol
    package var typeName: String
    package var access: AccessLevel = .internal
    /// False leaves the contract, and so the need for StubwrightStubs, out of a file for OHHTTPStubs.
    package var checksRequests: Bool = true
    /// The operations that get a member.
    package var operations: [APIOperation]
    package var rules: RuleSettings = RuleSettings()
    /// How the server writes dates and times.
    package var dates: DateHabits = DateHabits()
    package var referenceFolders: [(prefix: String, path: String)] = []
    /// The keys that the project has. Generating never reads one, so it makes up no value that one must decrypt.
    package var keyNames: Set<String> = []

    package init(contract: Contract) {
        self.contract = contract
        typeName = Identifier.upperCamelCase(contract.name) + "API"
        operations = contract.operations
    }

    /// The file's text and the findings. The text is nil where a finding is an error. `previous` is the file that
    /// this one is to replace.
    package func run(replacing previous: GeneratedFile? = nil) -> (text: String?, findings: [Finding]) {
        DeepStack.run {
            var defused: StubGenerator = self
            var warnings: [Finding] = []
            do throws(Finding) {
                for index in fixtures.indices { warnings += try defused.defuseFixture(at: index) }
            } catch {
                return (nil, [error])
            }
            var namer = MemberNamer(defused)
            let members: [OperationMember] = namer.members()
            let findings: [Finding] = namer.findings + (previous?.reassignments(in: members, of: contract) ?? [])
            guard !findings.hasErrors else { return (nil, findings) }
            var printer = FilePrinter(self, members: members)
            return (printer.text(), findings + warnings)
        }
    }

    /// Generated code is committed and shipped, so what `lint` would call a credential does not work in it.
    func withoutCredentials(_ text: [UInt8]) -> [UInt8] { rules.isOn(.secret) ? SecretPolicy().defusing(text) : text }

    /// Takes the credentials out of a fixture's file of headers, and warns of those and of any in its body. Bodies are left
    /// to the printer, which has those of examples too.
    private mutating func defuseFixture(at index: Int) throws(Finding) -> [Finding] {
        let body: Source = fixtures[index].source
        let warnings: [Finding] = Self.warnings(for: body, servedAs: withoutCredentials(Array(body.bytes)))
        guard rules.isOn(.secret), let text = fixtures[index].headerFile?.text else { return warnings }
        let served: [UInt8] = SecretPolicy(contract).defusing(headerFile: text)
        fixtures[index].headerFile = try HeaderFile(Source(path: text.path, bytes: served))
        return warnings + Self.warnings(for: text, servedAs: served)
    }

    private static func warnings(for file: Source, servedAs served: [UInt8]) -> [Finding] {
        guard let offset = served.indices.first(where: { file.bytes[$0] != served[$0] }) else { return [] }
        return [
            Finding(
                .secret, "this looks like a credential, so its stub has X's in its place",
                at: file.location(at: offset),
                severity: .warning, notes: [Note("write REDACTED in its place, and revoke it if it is real")]
            ).withoutExcerpt
        ]
    }
}
