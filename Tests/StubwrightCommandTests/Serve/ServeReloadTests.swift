import Foundation
import Testing

private let plain = "fixtures/library/getBook/200.json"

@Suite struct ServeReloadTests {
    @Test func anEditedNewOrDeletedFixtureIsServed() throws {
        let server = try Served(bareLibrary)
        for title in ["One", "Two"] {
            try server.sandbox.write(#"{"title": "\#(title)"}"#, to: plain)
            try server.wait { try server.ask("GET /books/1").body.contains(title) }
        }
        try FileManager.default.removeItem(at: server.sandbox.url(plain))
        try server.wait { try server.ask("GET /books/1").body.contains("Classic") }
        #expect(server.log.contains("reloaded \(plain)\n"))
    }

    @Test(arguments: [
        (plain, "{", "(syntax)"),
        (plain, #"{"title": 1}"#, "(type)"),
        ("contracts/library.yaml", "openapi: [", "not reloaded"),
        (
            "contracts/library.yaml", libraryContract.replacingOccurrences(of: "Book:\n", with: "Tome:\n"),
            "not reloaded"
        ),
        ("stubwright.yaml", "rulez: {}", "not reloaded"),
    ])
    func aBrokenEditIsLoggedAndTheLastGoodStateStays(path: String, text: String, message: String) throws {
        let files = stockedLibrary.merging(["stubwright.yaml": "rules: {}"]) { $1 }
        let server = try Served(files, "--quiet")
        try server.sandbox.write(text, to: path)
        try server.wait { server.log.contains(message) }
        #expect(try server.ask("GET /books/1").body == files[plain])

        try server.sandbox.write(try #require(files[path]), to: path)
        try server.sandbox.write(#"{"title": "Mended"}"#, to: plain)
        try server.wait { try server.ask("GET /books/1").body.contains("Mended") }
        #expect(server.stop() == 0)
    }

    @Test func aLastGoodFixtureGoesOnceTheContractRefusesIt() throws {
        let server = try Served(bareLibrary.merging([plain: #"{"title": "Tea"}"#]) { $1 })
        let edited = libraryContract.replacingOccurrences(of: "title: {type: string}", with: "title: {minLength: 4}")
        try server.sandbox.write(edited, to: "contracts/library.yaml")
        try server.wait { server.log.contains("(min-length)") }
        #expect(try server.ask("GET /books/1").body.contains("Classic"))
    }

    @Test func everyFileOfAContractIsWatched() throws {
        func overlay(_ status: Int) -> String {
            """
            overlay: 1.0.0
            info: {title: Extra, version: "1"}
            actions: [{target: $.paths, update: {/ping: {get: {responses: {"\(status)": {description: Up}}}}}}]
            """
        }
        let server = try Served([
            "contracts/shop/openapi.yaml": """
            openapi: 3.1.0
            paths:
              /item: {get: {responses: {"200": {content: {application/json: {schema: {$ref: item.yaml}}}}}}}
            """,
            "contracts/shop/item.yaml": "const: one", "extra.yaml": overlay(204),
        ])
        try server.sandbox.write("const: two", to: "contracts/shop/item.yaml")
        try server.wait { try server.ask("GET /item").body == "\"two\"" }
        try server.sandbox.write("contracts: {shop: {overlays: [extra.yaml]}}", to: "stubwright.yaml")
        try server.wait { try server.ask("GET /ping").status == 204 }
        try server.sandbox.write(overlay(202), to: "extra.yaml")
        try server.wait { try server.ask("GET /ping").status == 202 }
        try server.sandbox.write(libraryContract, to: "contracts/library.yaml")
        try server.wait { try server.ask("GET /books/1").status == 200 }
    }
}
