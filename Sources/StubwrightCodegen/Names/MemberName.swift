import StubwrightContract
import StubwrightDocument
import StubwrightResponder

/// What generated members are called. Users' tests depend on these names, so the rules never change.
package enum MemberName {
    /// What every operation has beside its stubs.
    static let reserved: Set<String> = ["status", "failure", "failures", "samples"]

    /// The names to which Swift gives a meaning after any dot.
    private static let specialAfterDot: Set<String> = ["self", "init"]
    /// What the API's type has beside its operations, in either back end.
    private static let reservedOnType: Set<String> = ["contract", "resetStubs", "blockUnstubbedRequests"]
    /// The modules and types that generated code names.
    static let namedTypes: Set<String> = [
        "Swift", "Foundation", "FoundationNetworking", "StubwrightStubs", "StubwrightTesting", "OHHTTPStubs",
        "OHHTTPStubsSwift", "HTTPStubs", "HTTPStubsResponse", "HTTPStubsDescriptor", "URLRequest", "Stub", "String",
        "Int", "Int32", "UInt8", "Bool", "Double", "Set", "Sendable", "Hashable", "CustomStringConvertible", "Any",
        "HTTPCookie", "HTTPCookieStorage", "AnyObject", "Self", "Type", "Protocol",
    ]

    private static let statuses: [Int: String] = [
        100: "continue", 101: "switchingProtocols", 102: "processing", 103: "earlyHints",
        200: "ok", 201: "created", 202: "accepted", 203: "nonAuthoritativeInformation", 204: "noContent",
        205: "resetContent", 206: "partialContent", 207: "multiStatus", 208: "alreadyReported", 226: "imUsed",
        300: "multipleChoices", 301: "movedPermanently", 302: "found", 303: "seeOther", 304: "notModified",
        305: "useProxy", 307: "temporaryRedirect", 308: "permanentRedirect",
        400: "badRequest", 401: "unauthorized", 402: "paymentRequired", 403: "forbidden", 404: "notFound",
        405: "methodNotAllowed", 406: "notAcceptable", 407: "proxyAuthenticationRequired", 408: "requestTimeout",
        409: "conflict", 410: "gone", 411: "lengthRequired", 412: "preconditionFailed", 413: "contentTooLarge",
        414: "uriTooLong", 415: "unsupportedMediaType", 416: "rangeNotSatisfiable", 417: "expectationFailed",
        421: "misdirectedRequest", 422: "unprocessableContent", 423: "locked", 424: "failedDependency",
        425: "tooEarly", 426: "upgradeRequired", 428: "preconditionRequired", 429: "tooManyRequests",
        431: "requestHeaderFieldsTooLarge", 451: "unavailableForLegalReasons",
        500: "internalServerError", 501: "notImplemented", 502: "badGateway", 503: "serviceUnavailable",
        504: "gatewayTimeout", 505: "httpVersionNotSupported", 506: "variantAlsoNegotiates",
        507: "insufficientStorage", 508: "loopDetected", 510: "notExtended", 511: "networkAuthenticationRequired",
    ]
    private static let families: [Int: String] = [
        1: "informational", 2: "success", 3: "redirection", 4: "clientError", 5: "serverError",
    ]

    /// An operation's member. One that is taken gets an underscore, since users can seldom change the contract.
    static func of(_ operation: APIOperation) -> String {
        reservedOnType.contains(operation.identifier) ? operation.identifier + "_" : usable(operation.identifier)
    }

    static func of(_ key: ResponseKey) -> String {
        switch key {
        case .exact(let status): statuses[status] ?? "status\(status)"
        case .family(let hundreds): families[hundreds] ?? "status\(key.text)"
        case .fallback: "default"
        }
    }

    /// A fixture's member. Empty if the name has no letter or digit.
    static func of(_ fixture: ResponseFixture) -> String {
        switch fixture.name {
        case .status: of(fixture.key) + (fixture.isInvalid ? "Invalid" : "")
        case .configured(let name) where name.first?.isLowercase == true && isPlain(name): usable(name)
        case .configured(let name), .file(let name): usable(Identifier.camelCase(name))
        }
    }

    /// Why the generated type cannot have this name, or nil if it can.
    package static func objection(toTypeName name: String) -> String? {
        if namedTypes.contains(name) { return "\(name.quoted) would hide a name that generated code needs" }
        guard isPlain(name), name.first?.isUppercase == true else {
            return "\(name.quoted) is not a type's name: use a capital, then letters, digits or underscores"
        }
        return nil
    }

    private static func usable(_ name: String) -> String { specialAfterDot.contains(name) ? name + "_" : name }

    private static func isPlain(_ name: String) -> Bool { name.utf8.allSatisfy { $0.isASCIIAlphanumeric || $0 == "_" } }
}
