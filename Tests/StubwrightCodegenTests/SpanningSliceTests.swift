import StubwrightContract
import StubwrightDocument
import StubwrightYAML
import Testing

@testable import StubwrightCodegen

@Test(arguments: [("/files/a/b", "file"), ("/files/a/b/raw", "raw"), ("/users/7", nil)] as [(String, String?)])
func aCopyKeepsASpanningVariableAndItsRivals(url: String, expected: String?) throws {
    let text = """
        openapi: 3.1.0
        paths:
          /files/{path}: {get: {operationId: file, parameters: &path [{name: path, in: path, x-multi-segment: true}]}}
          /files/{path}/raw: {get: {operationId: raw, parameters: *path}}
          /users/{id}: {get: {operationId: user}}
        """
    let original = try Contract(name: "a", document: Document.parse(yaml: Source(path: "a", text: text)))
    let json = try #require(ContractSlice(original, operations: [original.operations[0]]).files.first).render().json
    let copy = try Contract(name: "a", document: Document.parse(json: json))
    let routing = Router(copy).route(method: "GET", url: url)
    let reached: String? = if case .found(let routes) = routing { routes[0].operation.identifier } else { nil }
    #expect(reached == expected)
}
