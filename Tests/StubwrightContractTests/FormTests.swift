import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import Testing

private let form = "application/x-www-form-urlencoded"
private let orders = """
    openapi: 3.1.0
    paths:
      /orders:
        post:
          requestBody:
            content:
              \(form):
                schema: {$ref: '#/components/schemas/Order'}
                encoding:
                  items: {style: deepObject, explode: true}
                  sizes: {explode: false}
                  box: {style: form}
              multipart/form-data:
                schema: {$ref: '#/components/schemas/Order'}
                encoding:
                  photos: {contentType: 'image/png, image/*'}
                  label: {headers: {X-Language: {required: true}}}
              multipart/mixed:
                schema: {type: array, prefixItems: [{type: object, required: [city]}, {type: integer}]}
    components:
      schemas:
        Order:
          type: object
          additionalProperties: false
          properties:
            count: {type: integer, minimum: 1}
            label: {type: string, maxLength: 8}
            answer: {type: string, format: password}
            limit: {anyOf: [{type: integer}, {enum: ['']}]}
            tags: {type: array, maxItems: 2, items: {type: string}}
            sizes: {type: array, items: {type: integer}}
            photos: {type: array, items: {type: string, format: binary, maxLength: 6}}
            metadata: {type: object, additionalProperties: {type: string}}
            box: {type: object, properties: {width: {type: integer}}}
            'a[b]': {type: boolean}
            address: {type: object, required: [city], properties: {city: {type: string}, pin: {type: integer}}}
            items:
              type: array
              items: {required: [price], properties: {price: {type: string}, quantity: {type: integer}}}
    """

private func faults(_ request: HTTPRequest) throws -> [String] {
    try ExchangeAPI(orders).check(request).findings.map {
        "\($0.rule.rawValue) \($0.pointer ?? "") \($0.pointedText.prefix(5))"
    }
}

@Test(
    arguments: [
        ("count=2&label=12345678&limit=&tags=a\n", []),
        ("label=caf%C3%A9+bar&limit=5&a%5Bb%5D=true", []),
        ("items[0][price]=1&items[0][quantity]=2&items[1][price]=3&metadata[0]=1", []),
        ("items[][price]=1&items[][quantity]=2&items[][price]=3&tags[]=a&tags[]=b", []),
        ("items[999999999999][price]=1&sizes=1,2&width=3", []),
        ("address=%7B%22city%22%3A%22Oslo%22%7D", []),
        ("label=a&count=0", ["minimum /count 0"]),
        ("count=many&label=a", ["type /count many&"]),
        ("count=1&count=2", ["type /count 1&cou"]),
        ("tags=a&tags=b&tags=c", ["max-items /tags a&tag"]),
        ("sizes=1,x", ["type /sizes/1 x"]),
        ("width=wide", ["type /box/width wide"]),
        ("items[0][price]=1&items[1][quantity]=2", ["required /items/1 items"]),
        ("items[][price]=1&items[][quantity]=x", ["type /items/0/quantity x"]),
        ("count=1&colour=red", ["additional-properties  colou"]),
        (#"address={"city":7}"#, ["type /address/city 7}"]),
        (#"{"count": 1}"#, ["syntax  "]),
    ] as [(String, [String])])
func formBodiesAreChecked(body: String, expected: [String]) throws {
    #expect(try faults(.post("/orders", form, body)) == expected)
}

private func multipart(_ parts: [(head: String, content: String)]) -> String {
    let texts = parts.map { ["--X", "Content-Disposition: form-data; \($0.head)", "", $0.content, ""] }
    return texts.map { $0.joined(separator: "\r\n") }.joined() + "--X--\r\n"
}

private let png = #"name="photos"; filename="a;name=b.png""# + "\r\nContent-Type: image/png"

@Test(
    arguments: [
        (multipart([("name=count", "2"), (#"name="tags""#, "a\r\n--Xy"), ("name=tags", "")]), []),
        (multipart([(png, "12"), (png, "{}")]), []),
        (multipart([("name=address\r\nContent-Type: application/json", #"{"city": "Oslo"}"#)]), []),
        (multipart([(#"name="address[city]""#, "Oslo"), (#"name="tags[]""#, "a")]), []),
        (multipart([("name=tags\r\nContent-Type: application/json", #"["a", "b"]"#)]), []),
        ("preamble\r\n" + multipart([("name=count", "2")]) + "epilogue", []),
        (multipart([("name=count", "0")]), ["minimum /count 0"]),
        (multipart([(png, "1234567")]), ["max-length /photos/0 12345"]),
        (multipart([("name=address", "{\n  \"city\": 7\n}")]), ["type /address/city 7"]),
        (multipart([("name=photos\r\nContent-Type: text/html", "a")]), ["undeclared-media-type  text/"]),
        (multipart([("name=label", "a")]), ["missing-header  Conte"]),
        (multipart([("filename=a", "a")]), ["syntax  "]),
        (multipart([("name=address", "{city}")]), ["syntax  "]),
        ("--X\r\nContent-Disposition: form-data; name=count\r\n2\r\n--X--", ["syntax  "]),
        ("--X\r\nContent-Disposition: form-data; name=count\r\n\r\n2\r\n", ["syntax  "]),
        ("count=2", ["syntax  "]),
    ] as [(String, [String])])
func multipartBodiesAreChecked(body: String, expected: [String]) throws {
    #expect(try faults(.post("/orders", "multipart/form-data; boundary=\"X\"", body)) == expected)
}

@Test(arguments: [(6, []), (7, [.maxLength])] as [(Int, [Rule])])
func aFileIsAsLongAsItsBytes(size: Int, expected: [Rule]) throws {
    var request = HTTPRequest.post("/orders", "multipart/form-data; boundary=X", "")
    request.body = HTTPBody(multipart([(png, String(repeating: "~", count: size))]).utf8.map { $0 == "~" ? 0x89 : $0 })
    #expect(try ExchangeAPI(orders).rules(request) == expected)
}

@Test(arguments: [("7", []), ("x", [.type])] as [(String, [Rule])])
func unnamedPartsAreAnArray(last: String, expected: [Rule]) throws {
    let body = "--X\r\nContent-Type: application/json\r\n\r\n{\"city\": 1}\r\n--X\r\n\r\n\(last)\r\n--X--"
    #expect(try ExchangeAPI(orders).rules(.post("/orders", "multipart/mixed; boundary=X", body)) == expected)
}

@Test(
    arguments: [
        (form, "ids=1|2&name=a", []),
        (form, "ids=1|x&name=a", [.type]),
        (form, "ids=1", [.required]),
        (
            "multipart/form-data; boundary=X",
            multipart([("name=name", "a"), ("name=ids", "1|2"), ("name=f; filename=f", "1")]), []
        ),
    ] as [(String, String, [Rule])])
func swaggerFormsAreChecked(type: String, body: String, expected: [Rule]) throws {
    let api = try ExchangeAPI(
        """
        swagger: '2.0'
        paths:
          /a:
            post:
              parameters:
                - {name: name, in: formData, type: string, required: true}
                - {name: f, in: formData, type: file}
                - {name: ids, in: formData, type: array, collectionFormat: pipes, items: {type: integer}}
        """)
    #expect(api.rules(.post("/a", type, body)) == expected)
}

@Test(arguments: [
    (form, "answer=12,%68unter2&count=0"),
    (form, "user%5Bpassword%5D=hunter2"),
    (form, "address=%7B%22pin%22%3A%22hunter2%22%7D"),
    ("multipart/form-data; boundary=X", multipart([(#"name="address[pin]""#, "hunter2")])),
    ("multipart/form-data; boundary=X", "--X\r\nContent-Disposition: form-data; name=answer\r\nhunter2\r\n--X--"),
])
func secretFieldsAreNeverShown(type: String, body: String) throws {
    let findings = try ExchangeAPI(orders).check(.post("/orders", type, body)).findings
    #expect(findings.hasErrors)
    #expect(!findings.contains { $0.everythingShown.contains(substring: "unter2") })
}

/// Every prefix of a sound body is a way of being cut short. None may crash, and none may pass unless it is whole.
@Test func aMultipartBodyThatIsCutShortFails() throws {
    let api = try ExchangeAPI(orders)
    let body = Array(multipart([(png, "12"), ("name=address", #"{"city": "é"}"#)]).utf8.dropLast(2))
    for length in 1...body.count {
        var request = HTTPRequest.post("/orders", "multipart/form-data; boundary=X", "")
        request.body = HTTPBody(body.prefix(length))
        #expect(api.check(request).findings.hasErrors == (length < body.count))
    }
}
