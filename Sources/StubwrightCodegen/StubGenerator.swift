import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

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
    /// Those that get a member.
    package var operations: [APIOperation]
    package var rules: RuleSettings = RuleSettings()
    package var referenceFolders: [(prefix: String, path: String)] = []
    /// The keys that the project has. Generating never reads one, so it makes up no value that one must decrypt.
    package var keyNames: Set<String> = []

    package init(contract: Contract) {
        self.contract = contract
        typeName = Identifier.upperCamelCase(contract.name) + "API"
        operations = contract.operations
    }

    /// The text is nil where a finding is an error. `previous` is the file that this one is to replace.
    package func run(replacing previous: GeneratedFile? = nil) -> (text: String?, findings: [Finding]) {
        DeepStack.run {
            var planner = Planner(self)
            let plans: [OperationPlan] = planner.plan()
            let findings: [Finding] = planner.findings + (previous?.reassignments(in: plans, of: contract) ?? [])
            guard !findings.hasErrors else { return (nil, findings) }
            var printer = FilePrinter(self, plans: plans)
            return (printer.text(), findings)
        }
    }
}

/// A fixture that is a response of one operation.
package struct ResponseFixture: Sendable {
    package enum Name: Sendable {
        /// `200.json`
        case status
        /// The middle of `200.NAME.json`, or the stem of a file that the configuration binds.
        case file(String)
        case configured(String)
    }

    package let source: Source
    package let operation: APIOperation
    package let key: ResponseKey
    package var name: Name = .status
    package var mediaType: MediaType?
    /// An extension only hints at the type: `.json` stands for `application/problem+json` too.
    package var isMediaTypeExact: Bool = false
    package var headers: [(name: String, value: String)] = []
    package var isInvalid: Bool = false
    /// Where the configuration binds it.
    package var entry: Location?

    package init(source: Source, operation: APIOperation, key: ResponseKey) {
        self.source = source
        self.operation = operation
        self.key = key
    }
}
