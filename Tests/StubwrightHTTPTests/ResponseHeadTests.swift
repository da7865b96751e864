import StubwrightHTTP
import Testing

@Test func onlyTheFinalHeadIsRead() {
    let heads = "HTTP/1.1 103 Early Hints\r\nLink: a\r\n\r\nHTTP/2 201 \r\nLocation: /a:b \r\n\r\nDigest: c\r\n"
    #expect(
        HTTPResponse(heads: Array(heads.utf8), body: .absent)
            == HTTPResponse(status: 201, headers: ["Location": "/a:b"]))
}

@Test(arguments: ["", "hello\n\n", "HTTP/1.1\r\n\r\n", "HTTP/1.1 100 Continue\r\n\r\n", "HTTP/1.1 200 OK\r\nA: b\r\n"])
func textWithoutAWholeFinalHeadIsNoResponse(heads: String) {
    #expect(HTTPResponse(heads: Array(heads.utf8), body: .absent) == nil)
}
