import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// Sends requests through the `curl` program. Linking libcurl would slow the start of every other command.
struct Curl {
    struct Failure: Error {
        let reason: String
        /// Whether any other request would fail the same way.
        var isGeneral: Bool = false
        /// The option of `verify` that raises the limit which was met.
        var option: String?
        /// Of an event stream that outlasted the time, what had come whole by then.
        var streamSoFar: HTTPResponse?
    }

    /// What becomes of an answer that is on its way.
    enum Course {
        /// It must be whole in time.
        case timed
        /// It may go on for as long as a day.
        case untimed
        case abandoned
    }

    /// Is shown the heads and the body so far, again and again.
    typealias Watcher = (_ heads: [UInt8], _ body: [UInt8]) -> Course

    private static let mostRedirects: Int = 5
    private static let timeoutStatus: Int32 = 28

    /// No request goes anywhere else.
    let origin: String
    let seconds: Double
    let megabytes: Int
    /// The variables that hold credentials, which curl has no use for.
    let withheld: [String]

    /// Whether a request goes without the headers that curl would add to it.
    var addsNoHeaders: Bool = false

    /// The origin of a base URL from the command line. Nothing of it is repeated in an error, since it may hold a secret.
    static func origin(ofBase base: String, option: String, credentialsFrom source: String) throws(Finding) -> String {
        guard let origin = URLParts(base).origin,
            origin.split(atFirst: "/").after?.utf8.allSatisfy({ $0.isASCIIAlphanumeric || "/.-_:[]".utf8.contains($0) })
                == true
        else {
            throw Finding(.usage, "\(option) takes an http or https URL, such as https://api.shop.example/v1", at: nil)
        }
        guard !base.utf8.contains(where: "?#{".utf8.contains), !base.split(atEach: "/")[2].contains(substring: "@")
        else {
            throw Finding(
                .usage, "\(option) takes no user, query or variable; credentials come from \(source)", at: nil)
        }
        return origin
    }

    /// Follows a redirect of a GET or HEAD only while it stays at the origin, and unless `isFinal` accepts its status.
    func send(_ first: HTTPRequest, isFinal: (Int) -> Bool) throws(Failure) -> HTTPResponse {
        var request: HTTPRequest = first
        for _ in 0...Self.mostRedirects {
            let response: HTTPResponse = try run(request)
            guard [301, 302, 303, 307, 308].contains(response.status), !isFinal(response.status),
                let target = response.headers["Location"]
            else { return response }
            let url: URLParts = URLParts(request.url).resolving(URLParts(target))
            request.url = url.address
            let next: String? = url.origin
            guard next == origin else {
                throw Failure(reason: "the server redirects to \(next ?? "another kind of URL"), which is not followed")
            }
            guard request.method == "GET" || request.method == "HEAD" else {
                throw Failure(reason: "the server answers with a redirect, which is followed only for GET and HEAD")
            }
        }
        throw Failure(reason: "the server redirects more than \(Self.mostRedirects) times")
    }

    /// Follows no redirect.
    func run(_ request: HTTPRequest, watcher: Watcher? = nil) throws(Failure) -> HTTPResponse {
        // `--disable` keeps ~/.curlrc out only as the first argument. All that comes from the user, the contract or the
        // environment goes through standard input, where no other process can list it. Headers come back apart from the
        // body, since `--include` would append any trailers to it. It is the body that takes standard error: curl 7.87
        // and 7.88 open a file for headers to read as well, which macOS refuses for the end of a pipe.
        let arguments: [String] = [
            "--disable", "--silent", "--show-error", "--stderr", "-", "--dump-header", "-", "--output", "/dev/stderr",
            "--globoff", "--path-as-is", "--compressed",
            "--proto", "=http,https", "--noproxy", "*", "--max-time", String(watcher == nil ? seconds : 86_400),
            "--max-filesize", String(megabytes << 20), watcher == nil ? "--buffer" : "--no-buffer", "--config", "-",
        ]
        // curl reads its arguments in order, and so the body after the settings.
        let sent: [UInt8]? = request.method == "HEAD" ? nil : request.body.bytes
        let data: [String] = sent == nil ? [] : ["--data-binary", "@/dev/fd/3"]
        var environment: [String: String?] = [:]
        for name in withheld { environment.updateValue(nil, forKey: name) }
        let input: [UInt8] = try configuration(for: request)
        let deadline: Double = Clocks.steady + seconds
        var isLate: Bool = false
        var outcome: Subprocess.Outcome
        do {
            // Before 8.4, curl applies its own cap only to an answer that states its length.
            var curl = Subprocess("curl", arguments + data, environment: environment, outputLimit: megabytes << 20)
            curl.swapsStreams = true
            curl.secondInput = sent
            let process: RunningProcess = try curl.start()
            if let watcher {
                process.watcher = { sofar in
                    let course: Course = watcher(sofar.errorOutput, sofar.output)
                    isLate = course == .timed && Clocks.steady > deadline
                    return course != .abandoned && !isLate
                }
            }
            outcome = process.finish(input: input)
        } catch {
            throw Failure(reason: "\(error.message); requests are sent with it", isGeneral: true)
        }
        if isLate { outcome.status = Self.timeoutStatus }
        guard outcome.succeeded else {
            var failure: Failure = failure(of: outcome)
            if outcome.status == Self.timeoutStatus {
                failure.streamSoFar =
                    HTTPResponse(heads: outcome.errorOutput, body: HTTPBody(outcome.output))?.eventsSoFar
            }
            throw failure
        }
        // For a HEAD request, curl prints the headers in place of a body.
        let body = HTTPBody(request.method == "HEAD" ? [] : outcome.output)
        guard let response = HTTPResponse(heads: outcome.errorOutput, body: body) else {
            throw Failure(reason: "the answer is not HTTP, or its headers are too long")
        }
        return response
    }

    private func configuration(for request: HTTPRequest) throws(Failure) -> [UInt8] {
        // The URL is written anew from its parts, so that curl cannot read another host into it than was checked here.
        let url = URLParts(request.url)
        guard url.origin == origin else { throw Failure(reason: "its URL does not lie at \(origin)") }
        let target: String = url.target.percentEncoded(keeping: "/?%:@!$&'()*+,;=[]")
        var settings: [(name: String, value: String)] = [("url", origin + target), ("user-agent", "stubwright")]
        for name in addsNoHeaders ? ["Accept", "Content-Type", "Expect", "User-Agent"] : []
        where request.headers[name] == nil {
            settings.append(("header", name + ":"))
        }
        for field in request.headers.fields {
            guard field.name.isHTTPToken, !field.value.utf8.contains(where: { $0 < 0x20 && $0 != "\t" }) else {
                throw Failure(reason: "the header \(field.name.quoted) has a character that HTTP does not allow")
            }
            settings.append(("header", field.value.isEmpty ? "\(field.name);" : "\(field.name): \(field.value)"))
        }
        guard request.method.isHTTPToken else { throw Failure(reason: "its method is not one that HTTP allows") }
        if request.method != "HEAD" { settings.append(("request", request.method)) }
        if request.body.bytes == nil, ["POST", "PUT", "PATCH"].contains(request.method) {
            settings.append(("header", "Content-Length: 0"))
        }
        var lines: [UInt8] = request.method == "HEAD" ? Array("head\n".utf8) : []
        for (name, value) in settings {
            lines += "\(name) = \"".utf8
            for byte in value.utf8 {
                switch byte {
                case "\"", "\\": lines += [0x5C, byte]
                default: lines.append(byte)
                }
            }
            lines += "\"\n".utf8
        }
        return lines
    }

    private func failure(of outcome: Subprocess.Outcome) -> Failure {
        let limit: String = (seconds == seconds.rounded() ? String(Int(seconds)) : String(seconds)) + " s"
        switch outcome.isTruncated ? 63 : outcome.status {
        case 6: return Failure(reason: "the host of \(origin) cannot be found", isGeneral: true)
        case 7: return Failure(reason: "the connection to \(origin) was refused, or could not be made", isGeneral: true)
        case Self.timeoutStatus where !outcome.errorText.hasPrefix("HTTP/"):
            return Failure(reason: "it timed out: no answer came in \(limit)", option: "--timeout")
        case Self.timeoutStatus:
            return Failure(
                reason: "it timed out: the answer began, but had not ended after \(limit)", option: "--timeout")
        case 63:
            return Failure(reason: "the answer is larger than \(megabytes) MB, or never ends", option: "--max-size")
        case 18, 52, 56: return Failure(reason: "the server closed the connection before its answer was complete")
        case 1, 8: return Failure(reason: "the answer is not HTTP")
        default:
            let said: String? = outcome.errorText.split(atEach: "\n").first { $0.hasPrefix("curl: ") }
            let hint: String = outcome.status == 60 ? "; CURL_CA_BUNDLE names a file of certificates to trust" : ""
            return Failure(
                reason: (said ?? "curl ended with status \(outcome.status)") + hint,
                isGeneral: [2, 3, 35, 60, 77].contains(outcome.status))
        }
    }
}
