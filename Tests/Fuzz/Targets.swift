import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema
import StubwrightYAML

/// Each takes any bytes, and traps if the code under test crashes or breaks a promise.
let targets: [String: @Sendable (Source) -> Void] = [
    "json": fuzzJSON, "yaml": fuzzYAML, "pattern": fuzzPattern, "request": fuzzRequest, "har": fuzzHAR,
    "contract": fuzzContract, "secrets": fuzzSecrets, "http": fuzzHTTP, "events": fuzzEvents,
]

/// Printing a finding is part of the work: it reads the source again.
func render(_ findings: [Finding]) {
    for finding in FindingFinisher().masked(findings) {
        for case let location? in [finding.location] + finding.notes.map(\.location) {
            precondition(location.position.line >= 1)
        }
        precondition(finding.excerpt?.text.utf8.contains(0x0A) != true)
    }
}

private func fuzzJSON(_ source: Source) {
    _ = try? Document.parse(jsonSequence: source)
    do {
        let document = try Document.parse(json: source)
        render(document.duplicateKeyFindings)
        let text = document.root.json()
        precondition((try? Document.parse(json: document.root.json(indent: 2)))?.root.json() == text)
    } catch {
        render([error])
    }
}

private func fuzzYAML(_ source: Source) {
    do {
        let document = try Document.parse(yaml: source)
        guard document.size < 10_000 else { return }
        render(document.duplicateKeyFindings)
        precondition((try? Document.parse(json: document.root.json()))?.size == document.size)
        precondition(
            (try? Document.parse(yaml: Source(path: "", text: JSON(document.root).yaml())))?.size == document.size)
    } catch {
        render([error])
    }
}

/// The first line is the pattern, and the rest the text.
private func fuzzPattern(_ source: Source) {
    let split = source.bytes.firstIndex(of: 0x0A) ?? 0
    _ = (try? Pattern(UnsafeBytes(rebasing: source.bytes[..<split]).string))?.search(
        UnsafeBytes(rebasing: source.bytes[split...].dropFirst()))
    for format in Format.allCases {
        precondition(format.accepts(source.bytes) == (format.hint(for: source.bytes) == nil))
    }
}

private let shop: ExchangeChecker = {
    let text = """
        openapi: 3.2.0
        servers: [{url: "https://{region}.shop.example/v1", variables: {region: {default: eu}}}]
        security: [{key: []}, {}]
        paths:
          /a/{plain}/{label}/{matrix}.json:
            post:
              parameters:
                - {name: plain, in: path, schema: &any {$ref: "#/components/schemas/Any"}}
                - {name: label, in: path, style: label, explode: true, schema: *any}
                - {name: matrix, in: path, style: matrix, explode: true, schema: *any}
                - {name: form, in: query, schema: *any}
                - {name: pipe, in: query, style: pipeDelimited, schema: {type: array, items: {type: integer}}}
                - {name: deep, in: query, style: deepObject, schema: *any}
                - {name: json, in: query, content: {application/json: {schema: *any}}}
                - {name: X-List, in: header, schema: *any}
                - {name: jar, in: cookie, schema: *any}
              requestBody:
                content: &content
                  application/json: {schema: *any}
                  application/x-www-form-urlencoded: {schema: *any}
                  multipart/form-data: {schema: *any, encoding: {a: {headers: {X-List: {schema: *any}}}}}
                  multipart/mixed: {itemSchema: *any, prefixEncoding: [{contentType: multipart/*}]}
                  text/plain: {schema: {x-encrypted: {algorithm: jwe}}}
              responses: {200: {content: *content, headers: {X-List: {required: true, schema: *any}}}}
        components:
          securitySchemes: {key: {type: apiKey, in: query, name: key}}
          schemas:
            Any:
              type: object
              additionalProperties: *any
              properties:
                n: {type: number}
                list: {type: array, items: {anyOf: [type: boolean, *any]}}
                file: {type: string, format: binary}
                secret: {x-encrypted: {algorithm: aes-gcm}}
        """
    guard
        let contract = try? Contract(
            name: "shop", document: Document.parse(yaml: Source(path: "shop.yaml", text: text)))
    else {
        fatalError("the fuzzer's own contract cannot be read")
    }
    return ExchangeChecker(ContractChecker(contract: contract))
}()

/// The lines are the end of the URL, the content type, a header and a cookie; the rest is the body.
private func fuzzRequest(_ source: Source) {
    let parts = source.bytes.split(separator: 0x0A, maxSplits: 4, omittingEmptySubsequences: false)
    guard parts.count == 5 else { return }
    let lines = parts.map { String(decoding: $0, as: UTF8.self) }
    let headers: HTTPHeaders = ["Content-Type": lines[1], "X-List": lines[2], "Cookie": lines[3]]
    let request = HTTPRequest(
        method: "POST", url: "https://eu.shop.example/v1/a/" + lines[0], headers: headers, body: HTTPBody(parts[4]))
    render(
        shop.check(
            Exchange(request: request, response: HTTPResponse(status: 200, headers: headers, body: request.body))
        ).findings)
}

/// The first line is a media type, and the rest a body. JSON stays JSON when it is redacted.
private func fuzzSecrets(_ source: Source) {
    let split = source.bytes.firstIndex(of: 0x0A) ?? 0
    let body = Body(
        bytes: source.bytes[split...].dropFirst(),
        mediaType: MediaType(UnsafeBytes(rebasing: source.bytes[..<split]).string))
    _ = SecretPolicy().defusing(body.bytes)
    _ = SecretPolicy.withoutSecrets(server: body.source.text)
    render([Finding(.syntax, body.source.text, at: body.source.location(at: 0))])
    guard let outcome = try? Redactor(SecretPolicy()).redacted(body, against: nil), body.mediaType?.isJSON == true
    else { return }
    precondition((try? Body(bytes: outcome.bytes).json()) != nil)
}

private func fuzzHAR(_ source: Source) { render(shop.check(har: source).findings) }

/// The contract serves as its own payloads, since it is full of values that nearly fit its schemas.
private func fuzzContract(_ source: Source) {
    guard let document = try? Document.parse(jsonOrYAML: source), document.size < 10_000,
        let contract = try? Contract(name: "api", document: document)
    else { return }
    let checker = ContractChecker(contract: contract)
    render(checker.audit())
    for operation in contract.operations.prefix(3) {
        let request = HTTPRequest(
            method: operation.method, url: "https://api.example" + operation.path, body: HTTPBody(text: "{}"))
        render(ExchangeChecker(checker).check(Exchange(request: request, response: HTTPResponse(status: 200))).findings)
    }
    let validator = Validator(registry: contract.registry)
    for schema in contract.namedSchemas?.members.prefix(3).map(\.value) ?? [] {
        for index in stride(from: 0, to: document.size, by: 1 + document.size / 12) {
            let findings = validator.validate(document.node(at: index), against: schema)
            render(findings)
            let verdict = try? validator.accepts(document.node(at: index), validator.schema(at: schema))
            precondition(findings.hasErrors == (verdict != true) || findings.contains(where: \.isFatal))
        }
    }
}
