import StubwrightDocument

/// A check that a test can allow, enforce or expect to fail. The id at the end of any failure's first line also serves,
/// as a string: `"multiple-of"`. An id that does not exist fails the test.
public struct ContractRule: Hashable, Sendable, ExpressibleByStringLiteral, CustomStringConvertible {
    /// The rule's id.
    public let description: String

    /// The rule with this id.
    public init(stringLiteral id: String) { description = id }

    init(_ rule: Rule) { description = rule.rawValue }

    /// No stub answers the request. No other rule covers this one.
    public static let noStub: ContractRule = "no-stub"
    /// No request used the stub. A warning.
    public static let unusedStub: ContractRule = "unused-stub"
    /// A request that a whole host's stub or the network answered calls an operation that `operations` leaves out of the
    /// generated file, so it could not be checked.
    public static let leftOutOperation: ContractRule = "left-out-operation"
    /// The request holds a secret that was given to `forbidPlaintext(_:)`.
    public static let forbiddenPlaintext: ContractRule = "forbidden-plaintext"
    /// None of the operation's security schemes is satisfied. Off in tests unless configured or enforced.
    public static let missingCredentials: ContractRule = ContractRule(.missingCredentials)
    /// The host is the contract's, but no operation has this method and path.
    public static let unknownOperation: ContractRule = ContractRule(.unknownOperation)
    /// A required parameter is absent.
    public static let missingParameter: ContractRule = ContractRule(.missingParameter)
    /// A parameter breaks its schema, by whichever keyword.
    public static let invalidParameter: ContractRule = ContractRule(.invalidParameter)
    /// The query has a parameter that the operation does not declare. A warning.
    public static let undeclaredParameter: ContractRule = ContractRule(.undeclaredParameter)
    /// A body has no `Content-Type`.
    public static let missingHeader: ContractRule = ContractRule(.missingHeader)
    /// A required body is absent.
    public static let missingBody: ContractRule = ContractRule(.missingBody)
    /// There is a body where the contract has none.
    public static let unexpectedBody: ContractRule = ContractRule(.unexpectedBody)
    /// The body could not be read.
    public static let uncheckedBody: ContractRule = ContractRule(.uncheckedBody)
    /// The body's media type is not one that the contract lists.
    public static let undeclaredMediaType: ContractRule = ContractRule(.undeclaredMediaType)
    /// A response made in the test has a status that the operation does not declare.
    public static let undeclaredStatus: ContractRule = ContractRule(.undeclaredStatus)
    /// The body cannot be parsed.
    public static let syntax: ContractRule = ContractRule(.syntax)
    /// A value has the wrong type.
    public static let type: ContractRule = ContractRule(.type)
    /// A required property is absent.
    public static let required: ContractRule = ContractRule(.required)
    /// A value is not among those allowed.
    public static let `enum`: ContractRule = ContractRule(.enum)
    /// A string is not in its `format`.
    public static let format: ContractRule = ContractRule(.format)
    /// A string does not match its `pattern`.
    public static let pattern: ContractRule = ContractRule(.pattern)
    /// A string is too short.
    public static let minLength: ContractRule = ContractRule(.minLength)
    /// A string is too long.
    public static let maxLength: ContractRule = ContractRule(.maxLength)
    /// A number is too small.
    public static let minimum: ContractRule = ContractRule(.minimum)
    /// A number is too large.
    public static let maximum: ContractRule = ContractRule(.maximum)
    /// An object has a property that its schema forbids.
    public static let additionalProperties: ContractRule = ContractRule(.additionalProperties)
    /// An object has a property that its schema does not name. Off unless configured or enforced.
    public static let undeclaredProperty: ContractRule = ContractRule(.undeclaredProperty)
    /// A request has a `readOnly` property. A warning.
    public static let readOnly: ContractRule = ContractRule(.readOnly)
    /// An `x-encrypted` value is not ciphertext. This covers `onlyEncoded`.
    public static let notEncrypted: ContractRule = ContractRule(.notEncrypted)
    /// An `x-encrypted` value is merely encoded text.
    public static let onlyEncoded: ContractRule = ContractRule(.onlyEncoded)
    /// The closure given to `decrypt(key:using:)` threw.
    public static let decryptionFailed: ContractRule = ContractRule(.decryptionFailed)
    /// A decrypted value breaks its `plaintext` schema.
    public static let plaintext: ContractRule = ContractRule(.plaintext)

    /// Nil for the rules that only tests have.
    var rule: Rule? { Rule(rawValue: description) }

    /// Why a test cannot name this rule.
    var fault: String? {
        if let rule {
            return rule.preventsChecking ? "\(self) means that nothing could be checked, so it always fails" : nil
        }
        let own: [ContractRule] = [.noStub, .unusedStub, .leftOutOperation, .forbiddenPlaintext]
        guard !own.contains(self) else { return nil }
        let ids: [String] = Rule.allCases.map(\.rawValue) + own.map(\.description)
        let hint: String? = Spelling.suggestion(for: description, among: ids).map { "; did you mean \($0.quoted)?" }
        return "there is no rule \(description.quoted)\(hint ?? "")"
    }

    /// Every rule by which a test can name this finding.
    static func all(covering finding: Finding) -> Set<ContractRule> {
        var rules: Set<ContractRule> = [ContractRule(finding.rule)]
        if finding.rule == .onlyEncoded { rules.insert(.notEncrypted) }
        let ownRules: [Rule] = [
            .missingParameter, .undeclaredParameter, .missingHeader, .missingCredentials, .unknownOperation,
            .missingBody, .unexpectedBody, .uncheckedBody, .undeclaredMediaType,
        ]
        if finding.location?.path == "request", !ownRules.contains(finding.rule) { rules.insert(.invalidParameter) }
        return finding.isFatal ? [] : rules
    }
}
