import StubwrightCodegen
import StubwrightContract
import StubwrightDocument
import StubwrightYAML
import Testing

/// The body of the second operation looks like a member that stands for the first.
private func generator(first: String, second: String) throws -> StubGenerator {
    let description = """
        openapi: 3.1.0
        paths:
          /a: {get: {operationId: \(first)}}
          /b:
            get:
              operationId: \(second)
              responses: {'200': {content: {text/plain: {example: 'name: "\(second)", method: "GET", path: "/a")'}}}}
        """
    let document = try Document.parse(yaml: Source(path: "api.yaml", text: description))
    return StubGenerator(contract: try Contract(name: "api", document: document))
}

@Test(arguments: ["    ", "  ", "\t"])
func membersAreReadBackHoweverTheyAreIndented(indent: String) throws {
    let same = try generator(first: "one", second: "two")
    let text = try #require(same.run().text).replacing(each: "    ", with: indent)
    let earlier = try #require(GeneratedFile(Source(path: "API.swift", text: text)))
    #expect(same.run(replacing: earlier).findings == [])
    let swapped = try generator(first: "two", second: "one")
    #expect(swapped.run(replacing: earlier).findings.map(\.rule) == [.nameClash, .nameClash])
}
