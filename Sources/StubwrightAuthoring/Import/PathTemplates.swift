import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// Works out which segments of some captured paths are values.
struct PathTemplates {
    private static let identifyingKeys: [String] = [
        "id", "slug", "username", "login", "handle", "symbol", "code", "name",
    ]
    /// Endpoints with these names answer with them too, as `/users/me` may with `"username": "me"`.
    private static let keywords: Set<String> = ["me", "self", "current", "default", "latest", "all"]

    private let policy: SecretPolicy
    /// Paths whose last segment is a value, though it looks like a word.
    private var named: Set<[String]> = []

    init(_ calls: [Capture.Call], policy: SecretPolicy) {
        self.policy = policy
        for call in calls {
            var segments: [String] = Self.segments(of: call.url.path)
            if segments.last == "" { segments.removeLast() }
            guard segments.count >= 2, let last = segments.last?.percentDecoded.lowercased(), !last.isEmpty,
                !Self.keywords.contains(last), !Self.isPlumbing(segments.dropLast()),
                let root = call.body(call.part).flatMap({ try? $0.json() })?.root
            else { continue }
            // `/users/alice` is one of many if its answer says that this is its name.
            let isEchoed: Bool = (root.members + (root["data"]?.members ?? [])).contains { member in
                Self.identifyingKeys.contains(Words.split(member.name).last ?? "")
                    && member.value.string?.lowercased() == last
            }
            if isEchoed { named.insert(segments) }
        }
    }

    /// `/users/42` gives `/users/{userId}`, with the value of each variable, which is empty if it may be secret.
    func template(of path: String) -> (path: String, values: [String: String]) {
        let segments: [String] = Self.segments(of: path)
        var written: [String] = []
        var values: [String: String] = [:]
        var names = NamePool()
        for (index, segment) in segments.enumerated() {
            let suffix: String = [".json", ".xml"].first(where: segment.hasSuffix) ?? ""
            let value: String = String(segment.dropLast(suffix.count)).percentDecoded
            let isVersion: Bool = index + 1 < segments.count && Self.isPlumbing(segments[...index])
            let followsSecretName: Bool = index > 0 && policy.isSecret(name: segments[index - 1])
            let isSecret: Bool =
                policy.isSecret(name: "", value: value)
                || (followsSecretName && !value.withUTF8Bytes(ValueLook.isWording))
            let isValue: Bool = isSecret || (value.withUTF8Bytes(DataText.isIdentifier) && !isVersion)
            guard isValue || named.contains(Array(segments[...index])) else {
                written.append(segment.percentEncoded(keeping: "%:@!$&'()*+,;="))
                continue
            }
            let owner: String = written.last.map { $0.hasPrefix("{") ? "" : Words.typeName($0, singular: true) } ?? ""
            let name: String = names.claim([Identifier.camelCase(owner + "Id")])
            values[name] = isSecret || followsSecretName ? "" : value
            written.append("{\(name)}" + suffix)
        }
        return ("/" + written.joined(separator: "/"), values)
    }

    private static func segments(of path: String) -> [String] { Array(path.split(atEach: "/").dropFirst()) }

    /// Whether these say no more than `/api/v2` or `/2010-04-01` does.
    private static func isPlumbing(_ segments: ArraySlice<String>) -> Bool {
        segments.flatMap { Words.split($0) }.allSatisfy(Words.isPlumbing)
    }
}

extension ContractDraft {
    /// Describes these calls, which all go to one host. What a browser loaded beside them is left out, unless that is
    /// all there is.
    package convenience init(title: String, calls: [Capture.Call], policy: SecretPolicy) {
        self.init(title: title, policy: policy)
        let templates = PathTemplates(calls, policy: policy)
        let routes: [(path: String, values: [String: String])] = calls.map { templates.template(of: $0.url.path) }
        // An error page counts where its path is the API's.
        let wanted: Set<String> = Set(zip(calls, routes).filter { !$0.0.isAsset }.map(\.1.path))
        // A body that the server called malformed must not widen the schema of those that it took.
        let malformed: Set<Int> = [400, 415, 422]
        let understood: Set<[String]> = Set(
            zip(calls, routes).filter { $0.0.request.body.bytes != nil && !malformed.contains($0.0.response.status) }
                .map { [$0.request.method, $1.path] })
        for (call, route) in zip(calls, routes)
        where (wanted.isEmpty || wanted.contains(route.path)) && OperationDraft.methods.contains(call.request.method) {
            add(server: call.url.origin ?? "/")
            let isRefuted: Bool =
                malformed.contains(call.response.status) && understood.contains([call.request.method, route.path])
            let operation: OperationDraft = operation(call.request.method, route.path)
            operation.add(call.request, pathValues: route.values)
            for (part, recorded) in [(BodyPart.request, call.request.body), (call.part, call.response.body)]
            where part != .request || (recorded != .absent && !isRefuted) {
                let body: Body? = call.body(part)
                let type: MediaType? = body?.mediaType ?? call.mediaType(part)
                if type?.format == .eventStream {
                    operation.add(part, mediaType: type, events: body)
                } else {
                    operation.add(part, mediaType: recorded == .absent ? nil : type, sample: body.flatMap(Self.sample))
                }
            }
        }
    }

    private static func sample(of body: Body) -> Node? {
        let type: MediaType = body.mediaType ?? .json
        if type.format == .form {
            let fields: [NamedSlice] = NamedSlice.form(SourceSlice(body.source).trimmed)
            // A name with more in it is nested, or is no name: `curl -d` sends JSON and bare text under this type.
            let areNames: Bool = fields.allSatisfy { field in
                field.value.offset > field.key.range.upperBound
                    && field.name.utf8.allSatisfy { $0.isASCIIAlphanumeric || "_-$:".utf8.contains($0) || $0 >= 0x80 }
            }
            guard areNames else { return nil }
            let form: Document? = try? JSON.object(
                fields.map { JSON.Member($0.name, .string($0.value.decodedText(.form))) }
            ).document()
            return form?.duplicateKeys.isEmpty == true ? form?.root : nil
        }
        guard let document = try? body.json(), document.duplicateKeys.isEmpty else {
            return nil
        }
        let mayHoldJSON: Bool = type.isGenericText && document.root.cursor.isContainer
        return type.isJSON || mayHoldJSON ? document.root : nil
    }
}

extension URLParts {
    /// What to call this host's contract: `shop` for `api.shop.example`. Nil for an address or for `localhost`.
    package var contractName: String? {
        let labels: [String] = (host ?? "").split(atEach: ".").dropLast()
        let vague: Set<String> = ["api", "apis", "www", "app", "rest", "staging", "dev", "test", "co", "com", "org"]
        let words: [String] = labels.filter { !vague.contains($0) }.flatMap { $0.split(atEach: "-") }
            .filter { !$0.isEmpty && $0.utf8.allSatisfy(\.isASCIIAlphanumeric) }
        return words.first?.utf8.first?.isASCIILetter == true ? words.joined(separator: "-") : nil
    }
}
