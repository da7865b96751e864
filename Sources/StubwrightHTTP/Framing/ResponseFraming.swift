import StubwrightDocument

/// Writes a response as its request calls for. Nothing in a response can add a line to its head or change where it ends.
package struct ResponseFraming: Equatable, Sendable {
    let isForHead: Bool
    /// Whether the client speaks HTTP/1.0.
    package let isForOldClient: Bool
    /// Whether another request may follow on the connection.
    package var keepsAlive: Bool

    /// For a request that could not be read.
    package static let closing: ResponseFraming = ResponseFraming(
        isForHead: false, isForOldClient: false, keepsAlive: false)
    package static let interim: [UInt8] = Array("HTTP/1.1 100 Continue\r\n\r\n".utf8)

    /// The bytes to send. A small body is part of `head`, which saves a system call, and a large one is not copied.
    package func bytes(of response: HTTPResponse) -> (head: [UInt8], rest: [UInt8]) {
        let status: Int = (100...999).contains(response.status) ? response.status : 500
        let body: [UInt8] = status == 205 ? [] : response.body.bytes ?? []
        let sent: [UInt8] = HTTPResponse.hasNoBody(status: status, method: isForHead ? "HEAD" : "") ? [] : body
        let isSmall: Bool = sent.count <= 32 << 10
        var length: Int = body.count
        var head: [UInt8] = []
        head.reserveCapacity(256 + (isSmall ? sent.count : 0))
        head.write("HTTP/1.1 ")
        head.write(String(status))
        head.write(" ")
        head.write(HTTPResponse.phrase(for: status))
        for field in response.headers.fields {
            if field.name.isNamed("content-length") {
                if isForHead, body.isEmpty, let stated = Int(field.value), stated >= 0 { length = stated }
            } else if Self.maySend(field.name) {
                head.write("\r\n")
                head.write(field.name)
                head.write(": ")
                let start: Int = head.count
                head.write(field.value)
                for index in start..<head.count where head[index].isControl { head[index] = UInt8(ascii: " ") }
            }
        }
        if status >= 200, status != 204, status != 304 {
            head.write("\r\nContent-Length: ")
            head.write(String(length))
        }
        if !keepsAlive || isForOldClient {
            head.write(keepsAlive ? "\r\nConnection: keep-alive" : "\r\nConnection: close")
        }
        head.write("\r\n\r\n")
        guard isSmall else { return (head, sent) }
        head += sent
        return (head, [])
    }

    /// The framing is the server's alone. So is CORS: a contract that declares it must not open the fixtures to web pages.
    private static func maySend(_ name: String) -> Bool {
        name.isHTTPToken && !name.isNamed("transfer-encoding")
            && !name.isNamed("connection") && !name.isNamed("keep-alive")
            && !name.isNamed("access-control-allow-origin")
    }
}

extension [UInt8] {
    fileprivate mutating func write(_ text: String) {
        text.withUTF8Bytes { append(contentsOf: $0) }
    }
}
