import Foundation
import Testing

/// Records in format 1, kept as they are: the tool must go on reading them.
private func record(_ kind: String, contract: String = "shop", format: Int = 1, _ content: String) -> [String: String] {
    let text =
        #"{"format":\#(format),"contract":"\#(contract)","method":"GET","path":"/items","kind":"\#(kind)","#
        + #""content":\#(content)}"# + "\n"
    let hash = text.utf8.reduce(0xCBF2_9CE4_8422_2325 as UInt64) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 }
    let digits = String(hash, radix: 16).reversed() + Array(repeating: "0", count: 16)
    return ["runs/\(kind)-\(String(digits.prefix(16))).usage.json": text]
}

private func operation(contract: String = "shop", status: Int = 204) -> [String: String] {
    record(
        "operation", contract: contract,
        #"{"openapi":"3.1.0","operation":{"parameters":[{"name":"page","in":"query","schema":{}},"#
            + #"{"name":"sort","in":"query","schema":{}}],"responses":{"\#(status)":{"description":"Done."}}}}"#)
}

private let call = record("request", #"{"parameters":["query page"]}"#)

private func sandbox(_ files: [String: String]...) throws -> Sandbox {
    try Sandbox(files.reduce([:]) { $0.merging($1) { $1 } })
}

@Suite struct UsageCommandTests {
    @Test func writesAContractThatTheToolReads() throws {
        let sandbox = try sandbox(operation(), call, ["runs/.DS_Store": "litter", "runs/notes.txt": "mine"])
        let printed = try sandbox.run("usage", "runs")
        #expect(printed.status == 0 && printed.output.contains("name: page") && !printed.output.contains("sort"))
        #expect(try sandbox.run("usage", "runs", "runs", "--output", "contracts/app.yaml").status == 0)
        #expect(try sandbox.read("contracts/app.yaml") == printed.output)
        #expect(try sandbox.run("usage", "runs", "--output", "app.json").status == 0)
        #expect(try sandbox.run("diff", "app.json", "contracts/app.yaml", "--strict").status == 0)
    }

    @Test func replacesOnlyItsOwnFile() throws {
        let sandbox = try sandbox(operation(), operation(contract: "bank"), ["shop.yaml": shopContract])
        func save(_ name: String, to file: String) throws -> Int {
            try sandbox.run("usage", "runs", "--contract", name, "--output", file).status
        }
        #expect(try save("shop", to: "shop.yaml") == 2 && sandbox.read("shop.yaml") == shopContract)
        #expect(try save("shop", to: "app.yaml") == 0 && save("bank", to: "app.yaml") == 2)
        for (path, text) in call { try sandbox.write(text, to: path) }
        #expect(try save("shop", to: "app.yaml") == 0 && !sandbox.read("app.yaml").contains("sort"))
    }

    @Test func aRecordMayBeSavedWithOtherLineEnds() throws {
        let saved = operation().mapValues { "\u{FEFF}" + $0.replacingOccurrences(of: "\n", with: "\r\n") }
        #expect(try sandbox(saved).run("usage", "runs").output == sandbox(operation()).run("usage", "runs").output)
    }

    @Test func aFolderThatDoesNotTellAllIsAnError() throws {
        let cases: [(Sandbox, String)] = [
            (try sandbox(), "runs"),
            (try sandbox(["runs": "a file"]), "runs"),
            (try sandbox(["runs/notes.txt": ""]), "holds no usage"),
            (try sandbox(operation(), call.mapValues { String($0.dropLast(9)) }), "is damaged"),
            (
                try sandbox(operation(), call.mapValues { $0.replacingOccurrences(of: "page", with: "sort") }),
                "is damaged"
            ),
            (try sandbox(call), "is missing"),
            (try sandbox(operation(), record("model", format: 2, "{}")), "is in format 2"),
            (try sandbox(operation(), operation(status: 200)), "different versions of shop"),
            (try sandbox(operation(), operation(contract: "bank")), #"used "bank" and "shop""#),
        ]
        for (sandbox, words) in cases {
            let outcome = try sandbox.run("usage", "runs", "--output", "app.yaml")
            #expect(outcome.status == 2 && outcome.errors.contains(words), "\(outcome.errors)")
            #expect(!FileManager.default.fileExists(atPath: sandbox.url("app.yaml").path))
        }
    }
}
