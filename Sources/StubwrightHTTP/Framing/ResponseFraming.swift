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
        let status: Int = Self.status(of: response)
        let body: [UInt8] = status == 205 ? [] : response.body.bytes ?? []
        let sent: [UInt8] = allowsBody(in: response) ? body : []
        let isSmall: Bool = sent.count <= 32 << 10
        var length: Int = body.count
        if isForHead, body.isEmpty, let stated = response.headers["Content-Length"].flatMap({ Int($0) }), stated >= 0 {
            length = stated
        }
        let hasLength: Bool = status >= 200 && status != 204 && status != 304
        var bytes: [UInt8] = head(
            of: response, endOfBody: hasLength ? "\r\nContent-Length: " + String(length) : "",
            room: isSmall ? sent.count : 0)
        guard isSmall else { return (bytes, sent) }
        bytes += sent
        return (bytes, [])
    }

    package func allowsBody(in response: HTTPResponse) -> Bool {
        !HTTPResponse.hasNoBody(status: Self.status(of: response), method: isForHead ? "HEAD" : "")
    }

    /// For a body whose length is not told. HTTP/1.0 has no chunks, so there it lasts until the connection closes.
    package var forChunks: ResponseFraming {
        ResponseFraming(isForHead: isForHead, isForOldClient: isForOldClient, keepsAlive: keepsAlive && !isForOldClient)
    }

    package func head(beforeChunksOf response: HTTPResponse) -> [UInt8] {
        forChunks.head(of: response, endOfBody: isForOldClient ? "" : "\r\nTransfer-Encoding: chunked", room: 0)
    }

    /// An empty chunk ends the body.
    package func chunk(_ bytes: [UInt8]) -> [UInt8] {
        guard !isForOldClient else { return bytes }
        var framed: [UInt8] = []
        framed.reserveCapacity(bytes.count + 20)
        framed.write(String(bytes.count, radix: 16) + "\r\n")
        framed += bytes
        framed.write("\r\n")
        return framed
    }

    /// What may be sent before any chunk and changes nothing: a leading zero of its size.
    package var fillerBeforeChunk: [UInt8] { isForOldClient ? [] : [UInt8(ascii: "0")] }

    private static func status(of response: HTTPResponse) -> Int {
        (100...999).contains(response.status) ? response.status : 500
    }

    /// `endOfBody` is the line that tells where the body ends, after a line break.
    private func head(of response: HTTPResponse, endOfBody: String, room: Int) -> [UInt8] {
        let status: Int = Self.status(of: response)
        var head: [UInt8] = []
        head.reserveCapacity(256 + room)
        head.write("HTTP/1.1 ")
        head.write(String(status))
        head.write(" ")
        head.write(HTTPResponse.phrase(for: status))
        for field in response.headers.fields where Self.maySend(field.name) {
            head.write("\r\n")
            head.write(field.name)
            head.write(": ")
            let start: Int = head.count
            head.write(field.value)
            for index in start..<head.count where head[index].isControl { head[index] = UInt8(ascii: " ") }
        }
        head.write(endOfBody)
        if !keepsAlive || isForOldClient {
            head.write(keepsAlive ? "\r\nConnection: keep-alive" : "\r\nConnection: close")
        }
        head.write("\r\n\r\n")
        return head
    }

    /// The framing is the server's alone. So is CORS: a contract that declares it must not open the fixtures to web pages.
    private static func maySend(_ name: String) -> Bool {
        name.isHTTPToken && !name.isNamed("content-length") && !name.isNamed("transfer-encoding")
            && !name.isNamed("connection") && !name.isNamed("keep-alive")
            && !name.isNamed("access-control-allow-origin")
    }
}

extension [UInt8] {
    fileprivate mutating func write(_ text: String) {
        text.withUTF8Bytes { append(contentsOf: $0) }
    }
}
