import StubwrightContract
import StubwrightDocument

/// What a file's name and folder say about which of an operation's bodies it is.
struct FileHints {
    enum Role {
        case request, success, failure
    }

    private static let statuses: KeyValuePairs<String, Int> = [
        "badrequest": 400, "unauthorized": 401, "forbidden": 403, "notfound": 404, "conflict": 409, "ratelimit": 429,
        "servererror": 500,
    ]
    private static let methods: [String: [String]] = [
        "get": ["GET"], "fetch": ["GET"], "list": ["GET"], "post": ["POST"], "create": ["POST"], "created": ["POST"],
        "put": ["PUT"], "patch": ["PATCH"], "update": ["PUT", "PATCH"], "updated": ["PUT", "PATCH"],
        "delete": ["DELETE"], "deleted": ["DELETE"], "find": ["GET"], "retrieve": ["GET"], "add": ["POST", "PUT"],
        "edit": ["PUT", "PATCH"],
    ]
    private static let failureWords: Set<String> = ["error", "failure", "failed", "fail"]
    /// Words that choose among errors, though they do not make a file one.
    private static let causes: [String: [Int]] = [
        "validation": [400, 422], "invalid": [400, 422], "exceeded": [429], "throttled": [429],
    ]

    /// Nil where the name does not say.
    let isRequest: Bool?
    let status: Int?
    let isFailure: Bool
    let methods: [String]
    /// If the file is an error's body, the statuses that its name or its own content suggest.
    private let likelyStatuses: [Int]
    /// Whether the file may be broken on purpose.
    let isSuspect: Bool

    /// After one of `requestKinds`, the word "request" is a part of a thing's name.
    init(name: String, folder: String, value: Node, requestKinds: Set<String>) {
        let words: [String] = Words.split(name)
        let all: [String] = (words + Words.split(folder)).map(Words.singular)
        let named: Int? = Self.statuses.first { words.joined().contains(substring: $0.key) }?.value
        status =
            all.compactMap { Int($0) }.first {
                [200, 201, 202].contains($0) || (400...431).contains($0) || (500...504).contains($0)
            } ?? named
        let side: String? = zip([""] + all, all).first { before, word in
            ["req", "response", "resp"].contains(word) || (word == "request" && !requestKinds.contains(before))
        }?.1
        isRequest = named != nil ? false : side?.hasPrefix("req")
        isFailure = status.map { $0 >= 400 } ?? all.contains(where: Self.failureWords.contains)
        // A folder such as `deleteContact` names an operation, and one such as `Post` a thing.
        let folderVerb: [String] = Array(Words.split(folder).dropLast().prefix(1))
        methods = (words + folderVerb).lazy.compactMap { Self.methods[$0] }.first ?? []
        let stated: [Int] = ["status", "statusCode", "status_code", "code"].compactMap { key in
            (value[key] ?? value["error"]?[key])?.scalarText.flatMap { Int($0) }
        }.filter { (400..<600).contains($0) }
        likelyStatuses = stated.isEmpty ? words.flatMap { Self.causes[$0] ?? [] } : stated
        isSuspect = words.contains { ["invalid", "malformed", "broken", "corrupt", "garbled", "missing"].contains($0) }
    }

    /// Whether a word tells of the method or the outcome, and not of the thing that the file holds.
    static func reads(_ word: String) -> Bool { methods[word] != nil || failureWords.contains(word) }

    /// What the name says against this body. Nil if they agree. `names` are the body's words.
    func objection(to part: BodyPart, names: [Set<String>]) -> String? {
        guard case .response(let key) = part else { return nil }
        if let status {
            return ResponseKey.exact(status).candidates.contains(key) ? nil : "its name says \(status), not \(key.text)"
        }
        // The answer of `GET /errors` is a success.
        let isAboutFailures: Bool = !Self.failureWords.isDisjoint(with: names.joined())
        return isFailure && role(of: part) == .success && !isAboutFailures
            ? "its name says that it is an error, not \(key.text)" : nil
    }

    /// Whether something speaks for this error's status rather than another's.
    func suggests(_ part: BodyPart) -> Bool {
        guard case .response(let key) = part else { return false }
        return status != nil || (key.isFailure && likelyStatuses.contains { key == .exact($0) })
    }

    /// How well a method suits the name's verb. Some APIs update by POST, but more create by it.
    func bonus(forMethod method: String) -> Double {
        guard !methods.isEmpty else { return method == "GET" ? 0.03 : 0 }
        return methods.contains(method) ? 0.1 : method == "POST" && methods == Self.methods["update"] ? -0.02 : -0.05
    }

    /// What a file that is bound to this part would be. `default` is whichever the name says.
    func role(of part: BodyPart) -> Role {
        guard case .response(let key) = part else { return .request }
        return key.isFailure || (key == .fallback && isFailure) ? .failure : .success
    }

    /// The status that the name gives, in place of a range or a `default` that covers it.
    func narrowing(_ part: BodyPart) -> BodyPart {
        guard let status, case .response(let key) = part,
            key == .family(hundreds: status / 100) || (key == .fallback && status >= 400)
        else { return part }
        return .response(.exact(status))
    }

    /// Added to a body's score. Most fixtures are successful answers, so those are ahead where nothing is said.
    func bonus(for part: BodyPart, method: String) -> Double {
        let forMethod: Double = self.bonus(forMethod: method)
        guard case .response(let key) = part else {
            return forMethod + (isRequest == true ? 0.15 : isRequest == false || status != nil ? -0.5 : -0.12)
        }
        let fails: Bool = role(of: part) == .failure
        var bonus: Double =
            forMethod + (isRequest == true ? -0.15 : 0) + (fails == isFailure ? 0 : isFailure ? -0.08 : -0.15)
        if let status, let own = key.status {
            bonus +=
                key == .exact(status)
                ? 0.15 : key == .family(hundreds: status / 100) ? 0.1 : own / 100 == 2 && status / 100 == 2 ? 0 : -0.2
        }
        if status == nil, suggests(part) { bonus += 0.11 }
        return bonus - (key == .fallback ? 0.05 : 0)
    }
}
