import StubwrightDocument

extension HTTPResponse {
    private static let phrases: [Int: String] = [
        200: "OK", 201: "Created", 202: "Accepted", 204: "No Content", 205: "Reset Content", 206: "Partial Content",
        301: "Moved Permanently", 302: "Found", 303: "See Other", 304: "Not Modified", 307: "Temporary Redirect",
        308: "Permanent Redirect", 400: "Bad Request", 401: "Unauthorized", 402: "Payment Required", 403: "Forbidden",
        404: "Not Found", 405: "Method Not Allowed", 406: "Not Acceptable", 408: "Request Timeout", 409: "Conflict",
        410: "Gone", 412: "Precondition Failed", 413: "Content Too Large", 415: "Unsupported Media Type",
        421: "Misdirected Request", 422: "Unprocessable Content", 429: "Too Many Requests",
        431: "Request Header Fields Too Large", 500: "Internal Server Error", 501: "Not Implemented",
        502: "Bad Gateway", 503: "Service Unavailable", 504: "Gateway Timeout",
    ]

    /// The words after a status. HTTP lets them be empty, and so they are for a rare one.
    static func phrase(for status: Int) -> String { phrases[status] ?? "" }

    /// An answer in `application/problem+json`, by RFC 9457.
    package init(problem status: Int, detail: String, findings: [JSON]? = nil, headers: HTTPHeaders = [:]) {
        var body: JSON = [
            "title": .string(Self.phrase(for: status)), "status": JSON(status), "detail": .string(detail),
        ]
        body["findings"] = findings.map(JSON.array)
        self.init(status: status, headers: headers, body: HTTPBody(text: body.text(indent: 2) + "\n"))
        self.headers.merge(["Content-Type": "application/problem+json"])
    }
}
