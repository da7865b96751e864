import StubwrightContract
import StubwrightDocument

/// Compares a file's name with the names that a contract gives a body. A word counts for more the fewer bodies have it.
struct NameMatcher {
    /// Words that any file or schema may have. What they say about the part is read by `FileHints`.
    private static let filler: Set<String> = [
        "a", "an", "the", "by", "for", "of", "s", "to", "in", "and", "api", "v", "json", "object", "response",
        "request",
        "mock", "stub", "fixture", "sample", "example", "test", "dto", "model", "body", "ok", "success",
    ]

    private var weights: [String: Double] = [:]

    /// Each element holds all the words of one operation.
    init(operations: [Set<String>]) {
        var uses: [String: Int] = [:]
        for word in operations.joined() { uses[word, default: 0] += 1 }
        weights = uses.mapValues { 1 / (1 + Double($0) * 4 / Double(operations.count)) }
    }

    static func words(in name: String) -> [String] {
        Words.split(name).map(Words.singular).filter { !filler.contains($0) && Int($0) == nil }
    }

    /// The words of a file's name that the contract uses too, with `audiofeatures` taken apart and `coin-list` joined.
    func knownWords(in name: String) -> Set<String> {
        let written: [String] = Self.words(in: name)
        let joined: [String] = zip(written, written.dropFirst()).map { $0 + $1 }
        return Set(written.flatMap(parts) + joined.filter { weights[$0] != nil })
    }

    private func parts(of word: String) -> [String] {
        guard weights[word] == nil else { return [word] }
        for length in stride(from: min(word.count - 3, 24), through: 3, by: -1) {
            let head: String = Words.singular(String(word.prefix(length)))
            let tail = String(word.dropFirst(length))
            if weights[head] != nil { return [head] + parts(of: tail) }
        }
        return (3..<max(3, word.count - 3)).lazy.map { String(word.dropFirst($0)) }.first { weights[$0] != nil }.map {
            [$0]
        } ?? []
    }

    /// From 0 to 1: how much of one of `names` the file's name says, and how much of the file's name they all explain.
    func likeness(of file: Set<String>, to names: [Set<String>]) -> Double {
        func total(_ words: Set<String>) -> Double { words.sorted().reduce(0) { $0 + (weights[$1] ?? 0) } }
        guard !file.isEmpty else { return 0 }
        let said: [Double] = names.filter { !$0.isEmpty }.map { total($0.intersection(file)) / total($0) }
        let explained: Double = total(file.intersection(names.joined())) / total(file)
        return 0.3 * (said.max() ?? 0) + 0.3 * said.reduce(0, +) / Double(max(1, said.count)) + 0.4 * explained
    }
}

/// What a file's name and folder say about which of an operation's bodies it is.
struct FileHints {
    private static let statuses: KeyValuePairs<String, Int> = [
        "badrequest": 400, "unauthorized": 401, "forbidden": 403, "notfound": 404, "conflict": 409, "ratelimit": 429,
        "servererror": 500,
    ]
    private static let methods: [String: [String]] = [
        "get": ["GET"], "fetch": ["GET"], "list": ["GET"], "post": ["POST"], "create": ["POST"], "put": ["PUT"],
        "patch": ["PATCH"], "update": ["PUT", "PATCH", "POST"], "delete": ["DELETE"],
    ]

    /// Nil where the name does not say.
    let isRequest: Bool?
    let status: Int?
    let isFailure: Bool
    let methods: [String]
    /// Whether the file may be broken on purpose.
    let isSuspect: Bool

    init(name: String, folder: String) {
        let words: [String] = Words.split(name)
        let all: [String] = (words + Words.split(folder)).map(Words.singular)
        let named: Int? = Self.statuses.first { words.joined().contains(substring: $0.key) }?.value
        status =
            all.compactMap { Int($0) }.first {
                [200, 201, 202].contains($0) || (400...431).contains($0) || (500...504).contains($0)
            } ?? named
        isRequest =
            named != nil ? false : all.first { ["request", "req", "response", "resp"].contains($0) }?.hasPrefix("req")
        isFailure = status.map { $0 >= 400 } ?? all.contains { ["error", "failure", "failed", "fail"].contains($0) }
        methods = words.lazy.compactMap { Self.methods[$0] }.first ?? []
        isSuspect = words.contains { ["invalid", "malformed", "broken", "corrupt", "garbled", "missing"].contains($0) }
    }

    /// Added to a body's score. Most fixtures are successful answers, so those are ahead where nothing is said.
    func bonus(for part: BodyPart, method: String) -> Double {
        let forMethod: Double = methods.isEmpty ? (method == "GET" ? 0.03 : 0) : methods.contains(method) ? 0.1 : -0.05
        guard case .response(let key) = part else {
            return forMethod + (isRequest == true ? 0.15 : isRequest == false || status != nil ? -0.5 : -0.12)
        }
        let fails: Bool = key.isFailure || (key == .fallback && isFailure)
        var bonus: Double =
            forMethod + (isRequest == true ? -0.15 : 0) + (fails == isFailure ? 0 : isFailure ? -0.08 : -0.15)
        if let status, let own = key.status {
            bonus +=
                key == .exact(status)
                ? 0.15 : key == .family(hundreds: status / 100) ? 0.1 : own / 100 == 2 && status / 100 == 2 ? 0 : -0.2
        }
        return bonus - (key == .fallback ? 0.05 : 0)
    }
}
