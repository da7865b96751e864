import Foundation
import StubwrightDocument

/// One secret, put into one body in one way.
struct Plant {
    enum Way: CaseIterable {
        case passwordFormat, writeOnly, clearCiphertext, apiKeyScheme
        case ownName, parentName, pair
        case shape, shapeInKey
        case echoedHeader, echoedCookie, echoedBasic, echoedField
        case inJSON, inForm, inLink, inGraphQL, inConnectionString, inDatabaseURL
    }

    enum Format: String, CaseIterable {
        case json, jsonl, sse, yaml, form, multipart, xml, csv, txt

        var mediaType: String {
            switch self {
            case .json, .yaml, .xml, .jsonl: "application/\(rawValue)"
            case .form: "application/x-www-form-urlencoded"
            case .multipart: "multipart/form-data"
            case .sse: "text/event-stream"
            case .csv: "text/csv"
            case .txt: "text/plain"
            }
        }

        var isStructured: Bool { ![.xml, .csv, .txt].contains(self) }
    }

    let way: Way
    let format: Format
    let operation: String
    /// Letters and digits, which look the same under every escaping. Finding them is finding the secret.
    let core: String
    let secret: String
    /// False for the control, which has the same values with nothing that makes them secret.
    let isSecret: Bool
    private let name: String

    init(_ way: Way, _ format: Format, number: Int, isSecret: Bool, using generator: inout SeededGenerator) {
        func pick(_ count: Int, from letters: String) -> String {
            String((0..<count).map { _ in letters.randomElement(using: &generator)! })
        }
        self.way = way
        self.format = format
        self.isSecret = isSecret
        operation = "op\(number)"
        core = pick(1, from: "BCDFG") + pick(6, from: "bcdfghjkmn") + pick(3, from: "123456789")
        switch way {
        case .shape, .shapeInKey: secret = (isSecret ? "ghp_" : "abc_") + core + pick(26, from: "aB3dE5gH7")
        case .passwordFormat, .writeOnly, .clearCiphertext, .ownName, .parentName, .pair, .echoedField, .inJSON,
            .inGraphQL:
            secret = pick(1, from: "Wé") + pick(2, from: #"&"'<>/\%+=:; ,#"#) + core + pick(1, from: "!?*x")
        default: secret = pick(4, from: "abcdef") + "-" + core
        }
        let names = [
            "password", "newPassword", "password_new", "client_secret", "API_KEYS", "accessToken", "passphrase",
        ]
        name = isSecret ? names.randomElement(using: &generator)! : "remark"
    }

    /// The fields of the body, each with the keys that lead to it.
    private func fields(with secret: String) -> [(path: [String], value: String)] {
        let quoted = JSON.string(secret).text()
        return switch way {
        case .passwordFormat, .writeOnly, .clearCiphertext: [(["phrase"], secret)]
        case .ownName: [([name], secret)]
        case .parentName: [([name, "main"], secret)]
        case .pair: [(["name"], name), (["value"], secret)]
        case .shapeInKey: [([secret], "one")]
        case .shape, .apiKeyScheme, .echoedHeader, .echoedCookie, .echoedBasic: [(["note"], "was \(secret) then")]
        case .echoedField: [(["note"], secret), ([name], secret)]
        case .inJSON: [(["note"], "{\"\(name)\":\(quoted)}")]
        case .inForm: [(["note"], "a=1&\(name)=\(secret)&b=2")]
        case .inLink: [(["note"], "https://a.example/?\(name)=\(secret)&b=2")]
        case .inGraphQL: [(["note"], "{ in(\(name): \(quoted)) { id } }")]
        case .inConnectionString: [(["note"], "Host=a;\(name)=\(secret);B=2")]
        case .inDatabaseURL: [(["note"], isSecret ? "db://sam:\(secret)@a.example/b" : "db://a.example/\(secret)")]
        }
    }

    /// What carries the secret beside the body, in the request.
    var header: (name: String, value: String)? {
        guard isSecret else { return nil }
        return switch way {
        case .apiKeyScheme: ("X-Shop", secret)
        case .echoedHeader: ("Authorization", "Bearer \(secret)")
        case .echoedCookie: ("Cookie", "theme=dark; sid=\(secret)")
        case .echoedBasic: ("Authorization", "Basic " + Data("sam:\(secret)".utf8).base64EncodedString())
        default: nil
        }
    }

    var contentType: String { format.mediaType + (format == .multipart ? "; boundary=edge" : "") }

    /// The body, with another value in the secret's place if one is given.
    func body(with standIn: String? = nil) -> String {
        let fields = fields(with: standIn ?? secret) + [(["kept"], "Tea")]
        func flat(_ path: [String]) -> String { path[0] + path.dropFirst().map { "[\($0)]" }.joined() }
        func nested(_ path: [String], _ value: String) -> JSON {
            path.dropFirst().reversed().reduce(.string(value)) { .object([JSON.Member($1, $0)]) }
        }
        switch format {
        case .json, .jsonl, .sse:
            let object = JSON.object(fields.map { JSON.Member($0.path[0], nested($0.path, $0.value)) })
            guard format == .sse else { return object.text() + "\n" }
            return object.text(indent: 1).split(atEach: "\n").map { "data: \($0)\n" }.joined() + "\n"
        case .yaml:
            return fields.map { "\($0.path.joined(separator: ":\n  ")): \(JSON.string($0.value).text())\n" }.joined()
        case .form:
            let plain = CharacterSet(charactersIn: "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_")
            return fields.map {
                [flat($0.path), $0.value].map { $0.addingPercentEncoding(withAllowedCharacters: plain)! }.joined(
                    separator: "=")
            }
            .joined(separator: "&")
        case .multipart:
            return fields.map {
                "--edge\r\nContent-Disposition: form-data; name=\"\(flat($0.path))\"\r\n\r\n\($0.value)\r\n"
            }.joined() + "--edge--\r\n"
        case .xml:
            let elements = fields.map { path, value in
                let text = [("&", "&amp;"), ("<", "&lt;"), ("\"", "&quot;")].reduce(value) {
                    $0.replacingOccurrences(of: $1.0, with: $1.1)
                }
                return path.reversed().reduce(text) { "<\($1)>\($0)</\($1)>" }
            }
            return "<r>\(elements.joined())</r>"
        case .csv:
            let cells = fields.map { "\"\($0.value.replacingOccurrences(of: "\"", with: "\"\""))\"" }
            return fields.map { $0.path.joined(separator: ".") }.joined(separator: ",") + "\n"
                + cells.joined(separator: ",") + "\n"
        case .txt: return fields.map { "\($0.path.joined(separator: ".")): \($0.value)\n" }.joined()
        }
    }

    /// A strict one refuses every string, so that findings quote them all. A format with no structure has its marks from
    /// the JSON beside it.
    func content(isStrict: Bool) -> JSON {
        let text: JSON = isStrict ? ["type": "string", "pattern": "^$"] : ["type": "string"]
        var marked = text
        if isSecret, way == .passwordFormat { marked["format"] = "password" }
        if isSecret, way == .writeOnly { marked["writeOnly"] = true }
        if isSecret, way == .clearCiphertext { marked["x-encrypted"] = ["algorithm": "aes-gcm"] }
        var properties: JSON = ["phrase": marked]
        if way == .parentName { properties[name] = ["type": "object", "additionalProperties": text] }
        let object: JSON = ["type": "object", "properties": properties, "additionalProperties": text]
        var content: JSON = ["application/json": ["schema": object]]
        content[format.mediaType] = ["schema": format.isStructured ? object : text]
        return content
    }
}

/// Every way in every format, as one API.
struct Planting {
    let plants: [Plant]
    /// Nil for a capture on one line, where each excerpt has the secrets of other entries around it. Masking those is
    /// most of a debug build's work, so one planting has that layout and the others have a browser's.
    private var captureIndent: Int?

    init(plants: [Plant]) { self.plants = plants }

    init(seed: UInt64, isSecret: Bool) {
        var generator = SeededGenerator(state: seed)
        let pairs = Plant.Way.allCases.flatMap { way in Plant.Format.allCases.map { (way, $0) } }
        plants = pairs.enumerated().map { Plant($1.0, $1.1, number: $0, isSecret: isSecret, using: &generator) }
        captureIndent = seed == 1 && isSecret ? nil : 2
    }

    func contract(isStrict: Bool, server: String = "https://api.shop.example") -> String {
        var paths: JSON = [:]
        for plant in plants {
            let message: JSON = ["description": "", "content": plant.content(isStrict: isStrict)]
            paths["/\(plant.operation)"] = [
                "get": ["operationId": .string(plant.operation), "requestBody": message, "responses": ["200": message]]
            ]
        }
        let contract: JSON = [
            "openapi": "3.1.0", "info": ["title": "Shop", "version": "1"], "servers": [["url": .string(server)]],
            "paths": paths,
            "components": ["securitySchemes": ["key": ["type": "apiKey", "in": "header", "name": "X-Shop"]]],
        ]
        return contract.text(indent: 1)
    }

    var capture: String {
        let entries: [JSON] = plants.map { plant in
            let type: JSON = ["name": "Content-Type", "value": .string(plant.contentType)]
            let own: [JSON] = plant.header.map { [["name": .string($0.name), "value": .string($0.value)]] } ?? []
            return [
                "request": [
                    "method": "GET", "url": .string("https://api.shop.example/\(plant.operation)"),
                    "headers": .array(own),
                ],
                "response": ["status": 200, "headers": [type], "content": ["text": .string(plant.body())]],
            ]
        }
        return (["log": ["entries": .array(entries)]] as JSON).text(indent: captureIndent)
    }

    /// Each body as a fixture, beside the capture that has the headers.
    var fixtures: [String: String] {
        var files = ["fixtures/shop/all.har": capture]
        for plant in plants { files[plant.fixture] = plant.body() }
        return files
    }
}

extension Plant {
    var fixture: String { "fixtures/shop/\(operation)/200.\(format.rawValue)" }
}
