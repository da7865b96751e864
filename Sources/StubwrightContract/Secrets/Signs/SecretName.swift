import StubwrightDocument

/// What a value must look like to count as secret, given its name.
enum Suspicion: Comparable {
    case none
    /// A random token, though not a UUID, which is more often an id: `stream_key`, `code`.
    case ifToken
    /// Any random text: `session`.
    case ifRandom
    /// Anything but words, a number or a date: `token_type`, `max_tokens`.
    case unlessWording
    case always
}

/// What the words of one name say. This is the only list of secret names.
struct SecretName {
    enum Role {
        case plain
        /// It tells something about a thing, and is not the thing: `type`, `expires_in`.
        case describing
        /// In a pair such as `{"name": "password", "value": …}`, the first half.
        case label
        /// The second half of such a pair.
        case value
        /// It holds a server's complaints.
        case errors
    }

    var suspicion: Suspicion = .none
    private(set) var role: Role = .plain
    /// Whether people choose such a value, so that even a plain word gives it away.
    private(set) var isPassword: Bool = false
    /// Whether a number under it is a count, as under `prompt_tokens`.
    private(set) var isCounted: Bool = false
    /// Whether it is just `id` or `key`, which under a secret name is the secret itself.
    private(set) var isIdentifier: Bool = false
    /// Whether the contract marks a property of this name as secret.
    var isMarked: Bool = false

    /// In a query, a signature opens what the link points at.
    init(_ name: String, isInQuery: Bool = false) {
        let written: [String] = Words.split(name).filter { Int($0) == nil }
        let words: [String] = written.map(Words.singular)
        guard let last = words.last else { return }
        let whole: String = words.joined()
        role = Self.role(last: last, whole: whole)
        isIdentifier = whole == "id" || whole == "key"
        guard !Self.isCursor(words) else { return }
        var secretWord: Int?
        var stem = ""
        for (index, word) in words.enumerated() {
            stem += word
            let namesPassword: Bool =
                Self.passwordWords.contains(word) || Self.passwordEndings.end(stem)
                || (word.hasPrefix("password") && word != "passwordless") || (word == "pass" && Self.isLogin(words))
            isPassword = isPassword || namesPassword
            if namesPassword || Self.tokenWords.contains(word) || Self.tokenEndings.end(stem) {
                secretWord = index
            }
        }
        isCounted = written.contains("tokens")
        if let secretWord {
            let isDescribed: Bool = secretWord < words.count - 1 && (role == .describing || role == .label)
            let isMeasured: Bool = words[..<secretWord].contains(where: Self.leadingMeasures.contains)
            suspicion = (isDescribed && last != "id" && last != "key") || isMeasured ? .unlessWording : .always
        } else if whole == "xauth" || (isInQuery && ["sig", "signature"].contains(last)) {
            suspicion = .always
        } else if Self.suspectWords.contains(last) || (isInQuery && whole == "key") {
            suspicion = .ifRandom
        } else if whole == "code" || (last == "key" && !words.contains(where: Self.publicKeys.contains)) {
            suspicion = .ifToken
        }
    }

    /// One spelling for `X-Api-Key`, `x_api_key` and `xApiKey`.
    static func folded(_ name: some Sequence<UInt8>) -> [UInt8] {
        name.filter { $0.isASCIIAlphanumeric || $0 >= 0x80 }.map(\.lowercasedASCII)
    }

    private static func role(last: String, whole: String) -> Role {
        if labels.contains(last) { return .label }
        if valueWords.contains(last) { return .value }
        if errorWords.contains(last) || whole == "modelstate" { return .errors }
        return describingWords.contains(last) ? .describing : .plain
    }

    /// `pageToken` only says where a list goes on. Every word must say so: `page_access_token` is a credential.
    private static func isCursor(_ words: [String]) -> Bool {
        guard let last = words.last, last.hasSuffix("token") else { return false }
        let rest: [String] = (words.dropLast() + [String(last.dropLast(5))]).filter { !cursorFillers.contains($0) }
        return !rest.isEmpty && rest.allSatisfy(cursorWords.contains)
    }

    /// `pass` is a password on its own and in `db_pass`, but not in `boarding_pass`.
    private static func isLogin(_ words: [String]) -> Bool { words.allSatisfy { $0 == "pass" || logins.contains($0) } }

    private static func list(_ text: String) -> [String] {
        text.utf8.split(whereSeparator: \.isJSONSpace).map { String(decoding: $0, as: UTF8.self) }
    }

    /// Words that a name may end in, by their last letter. Each key of a large map is held to all of them.
    private struct Endings {
        let byLastLetter: [UInt8?: [String]]

        func end(_ name: String) -> Bool { byLastLetter[name.utf8.last]?.contains(where: name.hasSuffix) ?? false }
    }

    private static func endings(_ text: String) -> Endings {
        Endings(byLastLetter: Dictionary(grouping: list(text), by: \.utf8.last))
    }

    private static let passwordWords: Set<String> = Set(list("pwd pw pin otp totp cvv cvc mnemonic senha"))
    /// These may be several words, or the end of one: `pin_code`, `newpassword`.
    private static let passwordEndings: Endings = endings(
        """
        password passwd passphrase passcode passwort kennwort motdepasse contrasena secret pincode securitycode
        verificationcode recoverycode backupcode resetcode accesscode mfacode smscode securityanswer seedphrase
        recoveryphrase
        """)
    private static let tokenWords: Set<String> = Set(list("jwt bearer csrf xsrf cred authorization authorisation"))
    private static let tokenEndings: Endings = endings(
        """
        token credential cookie apikey secretkey privatekey accesskey authkey subscriptionkey sessionkey signingkey
        encryptionkey masterkey licensekey appkey applicationkey consumerkey sharedkey accountkey recoverykey
        functionkey authcode devicecode codeverifier clientassertion sessionid sessid basicauth samlresponse
        """)
    private static let suspectWords: Set<String> = Set(list("session auth authentication ticket verifier assertion"))
    private static let publicKeys: Set<String> = Set(
        list("public pub publishable idempotency cache object file primary foreign sort row partition dedup routing"))
    private static let logins: Set<String> = Set(list("user db database admin smtp mail login auth new old proxy"))
    private static let cursorWords: Set<String> = Set(
        list("page next nextpage prev previous cursor continuation sync pagination paging skip delta"))
    private static let cursorFillers: Set<String> = ["", "x", "ms", "start", "starting", "first", "last", "new"]
    private static let leadingMeasures: Set<String> = Set(
        list("min max minimum maximum per price total count cost num number has is remaining limit used"))
    private static let labels: Set<String> = Set(
        list("name key field type id param parameter header label loc path property attribute pointer variable"))
    private static let valueWords: Set<String> = Set(list("value val input content data text default given"))
    private static let errorWords: Set<String> = Set(list("error validation violation problem failure"))
    private static let describingWords: Set<String> = Set(
        list(
            """
            kind scope url uri endpoint link href ref method mode format status state source provider policy rule
            title description message reason prompt placeholder symbol currency decimal icon logo image color category
            domain host port region user username email login role algorithm alg version consent preference setting
            info detail metadata at on in date time timestamp created updated changed change expire expiry expiration
            ttl lifetime timeout age duration day second count length size limit usage used remaining left attempt
            price cost amount balance supply rate total strength score enabled required valid set
            check result label button index retry digit
            """))
}
