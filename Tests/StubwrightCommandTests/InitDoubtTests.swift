import Testing

private func body(_ schema: String) -> String { "{description: x, content: {application/json: {schema: \(schema)}}}" }

private func object(_ keys: String, required: String = "") -> String {
    let properties = keys.split(separator: " ").map { "\($0): {}" }.joined(separator: ", ")
    return "{type: object, required: [\(required)], properties: {\(properties)}}"
}

private func page(of item: String) -> String {
    "{type: object, properties: {data: {type: array, items: \(item)}, page: {}, pages: {}, results: {}}}"
}

private let service = object("id label status address region notes timeout created")
private let error = body(object("message"))
private let contract = """
    openapi: 3.1.0
    paths:
      /services: {get: {responses: {'200': \(body(page(of: service)))}}}
      /services/{id}: {get: {responses: {'200': \(body(service))}}}
      /folders/{id}:
        get: {responses: {'200': \(body(object("id name size owner parent")))}}
        post: {summary: Restore folder, responses: {'201': \(body(object("id name size owner parent restored")))}}
      /folders/{id}/trash: {get: {responses: {'200': \(body(object("id name size owner parent purged")))}}}
      /shares: {get: {responses: {'200': \(body(object("entries total offset limit")))}}}
      /folders/{id}/shares: {get: {responses: {'200': \(body(object("entries total limit marker")))}}}
      /keys: {post: {responses: {'200': \(body(object("key scope expiry secret")))}}}
      /keys/{id}: {put: {responses: {'200': \(body(object("key scope expiry revoked")))}}}
      /clusters/{id}:
        get: {responses: {'200': \(body(object("nodes version zone tier")))}}
        put: {responses: {'200': \(body(object("tags")))}}
      /charges:
        get: {responses: {'200': \(body(object("amount currency due"))), '401': \(error), '429': \(error)}}
      /contacts: {get: {responses: {'404': \(error)}}}
      /failures: {get: {responses: {'200': \(body(object("job attempts cause")))}}}
      /templates:
        post:
          requestBody: \(body(object("title fields hidden copy")))
          responses: {'201': \(body(object("uid title fields hidden", required: "uid")))}
    """

private func configuration(_ name: String, _ text: String) throws -> String {
    try Sandbox(["api.yaml": contract, "Mocks/\(name).json": text]).run("init", "--dry-run").output
}

private let folder = #"{"id": 1, "name": "N", "size": 2, "owner": 3, "parent": 4}"#
private let message = #"{"message": "No"}"#

/// What `init` makes of a file that more than one body is like.
@Suite struct InitDoubtTests {
    private static let doubtfulCases = [
        (
            "monitor_services",
            #"{"data": [{"label": "L", "metric": 1, "unit": 2}], "page": 1, "pages": 1, "results": 1}"#,
            "the contract declares only 1 of the 3 keys of what it wraps"
        ),
        (
            "service_member", #"{"label": "L", "status": 1, "created": 2, "token": 3}"#,
            #"the contract declares only 3 of its 4 keys, and nothing explains "member" in its name"#
        ),
        ("FolderShares", #"{"entries": [], "total": 0, "offset": 0, "limit": 1}"#, "it could also be GET /"),
        ("cluster_update", #"{"nodes": 1, "version": 2, "zone": 3, "tier": 4}"#, "it could also be PUT /clusters/{id}"),
        ("charges/fail-403", message, "its name says 403, not 4"),
        ("charges/error", #"{"amount": 1, "currency": 2, "due": 3}"#, "its name says that it is an error, not 200"),
        ("charges/error", message, "it could also be "),
        ("contacts/error-in-use", message, "nothing says that its status is 404"),
    ]

    @Test(arguments: doubtfulCases)
    func doubts(name: String, text: String, reason: String) throws {
        let written = try configuration(name, text)
        #expect(written.contains("# Doubtful: " + reason), "\(written)")
    }

    private static let clearCases = [
        (
            "services", #"{"data": [{"id": 1, "label": "L", "extra": 2}], "page": 1, "pages": 1, "results": 1}"#,
            "GET /services, status: 200"
        ),
        ("service_backup", #"{"label": "Backup", "status": 1, "created": 2, "token": 3}"#, #""GET /services/{id}""#),
        ("GetTrashedFolder", folder, #""GET /folders/{id}/trash""#),
        ("RestoreFolder", folder, #""POST /folders/{id}", status: 201"#),
        ("key_update", #"{"key": 1, "scope": 2, "expiry": 3}"#, #""PUT /keys/{id}""#),
        ("updateKey/success", #"{"key": 1, "scope": 2, "expiry": 3}"#, #""PUT /keys/{id}""#),
        ("charges/error-cap-exceeded", message, "GET /charges, status: 429"),
        ("failure", #"{"job": 1, "attempts": 2, "cause": 3}"#, "GET /failures, status: 200"),
        ("CreateTemplate", #"{"title": 1, "fields": 2, "hidden": 3}"#, "POST /templates, status: 201"),
        ("CreateTemplateRequest", #"{"title": 1, "fields": 2, "hidden": 3}"#, "POST /templates, request: true"),
    ]

    @Test(arguments: clearCases)
    func binds(name: String, text: String, binding: String) throws {
        let written = try configuration(name, text)
        #expect(
            written.contains("\n  - {files: Mocks/\(name).json, contract: api, operation: \(binding)"), "\(written)")
    }
}
