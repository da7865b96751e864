import StubwrightDocument

/// A request up to its body, read line by line by the rules of RFC 9112. What two servers could read in two ways is refused.
struct RequestHead {
    private let method: String
    private var target: String
    /// The authority of a target that is a whole URL, which overrides `Host`.
    private var targetHost: String?
    private var host: String?
    private var fields: [HTTPHeaders.Field] = []
    private var framing: ResponseFraming
    private var wantsToClose: Bool = false
    private(set) var length: Int?
    private(set) var isChunked: Bool = false
    private(set) var expectsContinue: Bool = false

    init(line: UnsafeBytes) throws(HTTPRefusal) {
        guard let space = line.firstIndex(where: { !$0.isInToken }), space > 0, line[space] == " ",
            line.count > space + 10, UnsafeBytes(rebasing: line.suffix(9).dropLast()).equals(" HTTP/1."),
            line[line.count - 1].isASCIIDigit
        else { throw .notHTTP }
        let bytes = UnsafeBytes(rebasing: line[(space + 1)..<(line.count - 9)])
        guard bytes.allSatisfy({ $0 > 0x20 && $0 < 0x80 }) || (!bytes.contains(where: \.isBlank) && bytes.isUTF8),
            bytes.firstOffset(of: UInt8(ascii: "#"), in: bytes.indices) == nil
        else { throw HTTPRefusal("the URL has a space, a fragment or a byte that must be escaped") }
        method = UnsafeBytes(rebasing: line[..<space]).string
        target = bytes.string
        let isOld: Bool = line[line.count - 1] == "0"
        framing = ResponseFraming(isForHead: method == "HEAD", isForOldClient: isOld, keepsAlive: !isOld)
        fields.reserveCapacity(8)
        guard bytes[0] != "/" else { return }
        if target == "*", method == "OPTIONS" {
            target = "/*"
        } else if case let url = URLParts(target), url.origin != nil, url.userInformation == nil {
            targetHost = url.authority
            target = url.target
        } else {
            throw HTTPRefusal("the request's target is neither a path nor an HTTP URL")
        }
    }

    mutating func add(_ field: HTTPHeaders.Field) throws(HTTPRefusal) {
        fields.append(field)
        if field.name.isNamed("host") {
            guard host == nil else { throw HTTPRefusal("the request has two Host headers") }
            host = field.value
        } else if field.name.isNamed("content-length") {
            guard !field.value.isEmpty, field.value.utf8.allSatisfy(\.isASCIIDigit) else {
                throw HTTPRefusal("Content-Length is not a number of bytes")
            }
            let stated: Int = Int(field.value) ?? .max
            guard (length ?? stated) == stated else { throw HTTPRefusal("the Content-Length headers disagree") }
            length = stated
        } else if field.name.isNamed("transfer-encoding") {
            guard field.value.isNamed("chunked"), !isChunked, !framing.isForOldClient else {
                throw HTTPRefusal("the only Transfer-Encoding is chunked, once, in HTTP/1.1")
            }
            isChunked = true
        } else if field.name.isNamed("connection") {
            let options: [String] = field.value.split(atEach: ",").map(\.trimmed)
            wantsToClose = wantsToClose || options.contains { $0.isNamed("close") }
            framing.keepsAlive = !wantsToClose && (framing.keepsAlive || options.contains { $0.isNamed("keep-alive") })
        } else if field.name.isNamed("expect") {
            expectsContinue = field.value.isNamed("100-continue") && !framing.isForOldClient
        }
    }

    /// Call this after the last header.
    func check() throws(HTTPRefusal) {
        if isChunked, length != nil { throw HTTPRefusal("the request has both Content-Length and Transfer-Encoding") }
        if host == nil, !framing.isForOldClient { throw HTTPRefusal("the request has no Host header") }
        let name: String = targetHost ?? host ?? "localhost"
        guard !name.isEmpty, name.utf8.allSatisfy({ $0.isASCIIAlphanumeric || $0.isAny(of: ".:-_[]%") }) else {
            throw HTTPRefusal("the Host header is not a host and a port")
        }
        if length ?? 0 > RequestParser.bodyLimit { throw .largeBody }
    }

    func request(with body: [UInt8]) -> FramedRequest {
        let host: String = targetHost ?? host ?? "localhost"
        var url = ""
        url.reserveCapacity(7 + host.utf8.count + target.utf8.count)
        for part in ["http://", host, target] { url += part }
        return FramedRequest(
            message: HTTPRequest(
                method: method, url: url, headers: HTTPHeaders(fields), body: body.isEmpty ? .absent : .present(body)),
            host: host, framing: framing)
    }
}
