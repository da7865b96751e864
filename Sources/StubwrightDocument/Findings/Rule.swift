/// What a finding is about. Users put raw values in configuration and baselines, so one never changes its meaning.
package enum Rule: String, CaseIterable, Sendable {
    // Something could not be checked.
    case usage
    case configuration
    case unreadable
    case unwritable
    case limit
    case invalidContract = "invalid-contract"
    case unresolvedReference = "unresolved-reference"
    case invalidSchema = "invalid-schema"
    case nothingChecked = "nothing-checked"
    case invalidKey = "invalid-key"
    case invalidOverlay = "invalid-overlay"
    case requestFailed = "request-failed"
    case noSample = "no-sample"

    // The text of a payload.
    case syntax
    case duplicateKey = "duplicate-key"
    case comment
    case trailingComma = "trailing-comma"
    case unfinishedEvent = "unfinished-event"

    // JSON Schema's keywords.
    case type
    case `enum`
    case const
    case required
    case additionalProperties = "additional-properties"
    case additionalItems = "additional-items"
    case dependentRequired = "dependent-required"
    case propertyNames = "property-names"
    case minProperties = "min-properties"
    case maxProperties = "max-properties"
    case minItems = "min-items"
    case maxItems = "max-items"
    case uniqueItems = "unique-items"
    case contains
    case minLength = "min-length"
    case maxLength = "max-length"
    case pattern
    case format
    case minimum
    case maximum
    case multipleOf = "multiple-of"
    case anyOf = "any-of"
    case oneOf = "one-of"
    case not
    case falseSchema = "false-schema"

    // What OpenAPI and practice add to a schema.
    case readOnly = "read-only"
    case writeOnly = "write-only"
    case overlappingBranches = "overlapping-branches"
    case discriminatorMismatch = "discriminator-mismatch"
    case relativeURI = "relative-uri"
    case misspelledProperty = "misspelled-property"
    case undeclaredProperty = "undeclared-property"

    // Encrypted values.
    case notEncrypted = "not-encrypted"
    case onlyEncoded = "only-encoded"
    case decryptionFailed = "decryption-failed"
    case plaintext
    case notDecrypted = "not-decrypted"

    // Requests and responses.
    case unknownOperation = "unknown-operation"
    case undeclaredStatus = "undeclared-status"
    case undeclaredMediaType = "undeclared-media-type"
    case unexpectedBody = "unexpected-body"
    case missingBody = "missing-body"
    case uncheckedBody = "unchecked-body"
    case missingParameter = "missing-parameter"
    case invalidParameter = "invalid-parameter"
    case undeclaredParameter = "undeclared-parameter"
    case missingHeader = "missing-header"
    case missingCredentials = "missing-credentials"

    // A contract's own slips.
    case invalidExample = "invalid-example"
    case brokenContractPart = "broken-contract-part"
    case ignoredKeyword = "ignored-keyword"
    case samplesCapped = "samples-capped"

    // Fixtures.
    case unboundFixture = "unbound-fixture"
    case unexpectedlyValid = "unexpectedly-valid"

    // Hygiene, which only `lint` looks at.
    case secret
    case encoding
    case largeInteger = "large-integer"
    case layout

    // A project's progress.
    case staleBaseline = "stale-baseline"
    case lowCoverage = "low-coverage"

    // The live API, and captures of it.
    case skippedOperation = "skipped-operation"
    case unexpectedStatus = "unexpected-status"
    case staleFixture = "stale-fixture"
    case notSaved = "not-saved"

    // Generated stubs.
    case staleStubs = "stale-stubs"
    case nameClash = "name-clash"
    case missingStub = "missing-stub"

    // What a new version of a contract does to its clients.
    case removedOperation = "removed-operation"
    case breakingRequest = "breaking-request"
    case breakingResponse = "breaking-response"
    case undecidedChange = "undecided-change"
    case removedProperty = "removed-property"
    case deprecatedOperation = "deprecated-operation"

    package var defaultSeverity: Severity {
        switch self {
        case .undeclaredProperty: .off
        case .readOnly, .overlappingBranches, .discriminatorMismatch, .relativeURI, .misspelledProperty: .warning
        case .notDecrypted, .uncheckedBody, .undeclaredParameter: .warning
        case .invalidExample, .brokenContractPart, .ignoredKeyword, .samplesCapped: .warning
        case .missingStub, .removedProperty, .deprecatedOperation: .warning
        case .encoding, .largeInteger, .staleBaseline: .warning
        case .skippedOperation, .unexpectedStatus, .staleFixture, .notSaved: .warning
        default: .error
        }
    }

    /// These rules mean exit status 2. They cannot be turned off, since that would pass what was never checked.
    package var preventsChecking: Bool {
        switch self {
        case .usage, .configuration, .unreadable, .unwritable, .limit, .nothingChecked: true
        case .invalidContract, .unresolvedReference, .invalidSchema, .invalidKey, .noSample: true
        case .invalidOverlay, .requestFailed: true
        default: false
        }
    }
}

/// The severities that a project has chosen in place of the defaults.
package struct RuleSettings: Equatable, Sendable {
    package var severities: [Rule: Severity]

    package init(_ severities: [Rule: Severity] = [:]) {
        self.severities = severities
    }

    package func isOn(_ rule: Rule) -> Bool { severities[rule] ?? rule.defaultSeverity != .off }

    /// The severity that the finding has under these settings.
    package func severity(of finding: Finding) -> Severity {
        if finding.isFatal { return .error }
        // A validator looks for a rule that is off by default if any path has switched it on.
        guard finding.rule.defaultSeverity != .off || isOn(finding.rule) else { return .off }
        return severities[finding.rule] ?? finding.severity
    }

    /// Whether any of the findings is an error under these settings.
    package func refuses(_ findings: [Finding]) -> Bool { findings.contains { severity(of: $0) == .error } }
}
