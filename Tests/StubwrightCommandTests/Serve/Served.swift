import Foundation
import Testing

/// The built tool, serving a sandbox on a free loopback port.
final class Served {
    struct Answer {
        let status: Int
        let head: String
        let bytes: Data

        var body: String { String(decoding: bytes, as: UTF8.self) }

        func headers(_ name: String) -> [String] {
            head.components(separatedBy: "\r\n").filter { $0.lowercased().hasPrefix(name.lowercased() + ": ") }
                .map { String($0.dropFirst(name.count + 2)) }
        }
    }

    let sandbox: Sandbox
    private(set) var url = ""
    private let streams: Sandbox
    private let process = Process()
    private let ended = DispatchSemaphore(value: 0)
    private var hasStopped = false

    var port: Int { URL(string: url)?.port ?? 0 }
    var log: String { (try? streams.read("err")) ?? "" }
    var output: String { (try? streams.read("out")) ?? "" }

    convenience init(_ files: [String: String] = stockedLibrary, _ options: String...) throws {
        try self.init(in: try Sandbox(files), options)
    }

    init(in sandbox: Sandbox, _ options: [String] = []) throws {
        self.sandbox = sandbox
        streams = try Sandbox(["out": "", "err": ""])
        process.executableURL = Sandbox.tool
        process.arguments = ["serve", "--port", "0"] + options
        process.currentDirectoryURL = sandbox.root
        process.standardOutput = try FileHandle(forWritingTo: streams.url("out"))
        process.standardError = try FileHandle(forWritingTo: streams.url("err"))
        process.terminationHandler = { [ended] _ in ended.signal() }
        try process.run()
        try wait { output.hasSuffix("\n") || !process.isRunning }
        try #require(output.hasPrefix("http://127.0.0.1:"), "\(log)")
        url = String(output.dropLast())
    }

    deinit { if process.isRunning { stop() } }

    /// The exit status.
    @discardableResult
    func stop(by signal: Int32 = SIGTERM) -> Int {
        if !hasStopped {
            hasStopped = true
            kill(process.processIdentifier, signal)
            ended.wait()
        }
        return process.terminationReason == .exit ? Int(process.terminationStatus) : -1
    }

    /// The deadline is generous, since it is there only to end a test that has failed.
    func wait(at place: SourceLocation = #_sourceLocation, until isDone: () throws -> Bool) throws {
        let deadline = Date(timeIntervalSinceNow: 60)
        while try !isDone() {
            try #require(Date() < deadline, "it never happened:\n\(log)", sourceLocation: place)
            usleep(20_000)
        }
    }

    /// Sends a request with curl. `line` is as in "GET /books/1".
    @discardableResult
    func ask(_ line: String, _ headers: String..., json: String? = nil, curl options: [String] = []) throws -> Answer {
        let words = line.components(separatedBy: " ")
        let files = try Sandbox(["body": ""])
        var arguments = [
            "curl", "--disable", "--silent", "--noproxy", "*", "--globoff", "--path-as-is", url + words[1],
        ]
        arguments += words[0] == "HEAD" ? ["--head"] : ["--request", words[0]]
        arguments += (headers + (json == nil ? [] : ["Content-Type: application/json"])).flatMap { ["--header", $0] }
        arguments += (json.map { ["--data-raw", $0] } ?? []) + options
        arguments += ["--dump-header", "-", "--output", files.url("body").path, "--write-out", "%{http_code}"]
        let head = try sandbox.run(arguments, program: URL(fileURLWithPath: "/usr/bin/env")).output
        return Answer(status: Int(head.suffix(3)) ?? 0, head: head, bytes: try Data(contentsOf: files.url("body")))
    }
}

let libraryContract = """
    openapi: 3.1.0
    info: {title: Library, version: "1"}
    servers: [{url: "https://api.library.example/v1"}]
    paths:
      /books/{id}:
        get:
          operationId: getBook
          parameters:
            - {name: id, in: path, required: true, schema: {type: integer}}
            - {name: edition, in: query, schema: {type: string}}
          responses:
            "404":
              description: Unknown
              content: {application/json: {schema: {required: [error]}, example: {error: unknown}}}
            "200":
              description: A book
              headers:
                X-Edition: {required: true, schema: {const: first}}
              content:
                text/csv: {schema: {type: string}, example: "title\\nTea"}
                application/json:
                  schema: {$ref: "#/components/schemas/Book"}
                  examples:
                    classic: {value: {title: Classic}}
                    modern: {value: {title: Modern}}
                    wrong: {value: {title: 1}}
            5XX:
              description: Down
              content: {text/plain: {schema: {type: string}, example: down}}
        delete:
          operationId: removeBook
          security: [{bearer: []}]
          parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
          responses:
            "204": {description: Removed}
            "400":
              description: Bad
              content: {application/json: {schema: {required: [error]}, example: {error: bad}}}
      /books:
        post:
          operationId: addBook
          requestBody:
            required: true
            content:
              application/json: {schema: {$ref: "#/components/schemas/Book"}}
              application/octet-stream: {}
          responses:
            "201":
              description: Added
              content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}
            "409":
              description: Taken
              content: {application/json: {schema: {required: [error]}}}
    components:
      securitySchemes:
        bearer: {type: http, scheme: bearer}
      schemas:
        Book:
          type: object
          required: [title]
          properties:
            title: {type: string}
            pin: {type: string, format: password, maxLength: 12}

    """
let bareLibrary = ["contracts/library.yaml": libraryContract]
let stockedLibrary = bareLibrary.merging([
    "fixtures/library/getBook/200.json": "{ \"title\":   \"Tea\" }\n",
    "fixtures/library/getBook/200.deluxe.json": #"{"title": "Deluxe"}"#,
    "fixtures/library/getBook/200.garbled.invalid.json": "{",
    "fixtures/library/getBook/404.json": #"{"error": "none"}"#,
    "fixtures/library/getBook/404.999.json": #"{"error": "no 999"}"#,
    "fixtures/library/addBook/request.taken.json": #"{"title": "Tea", "year": 1}"#,
    "fixtures/library/addBook/409.taken.json": #"{"error": "taken"}"#,
]) { $1 }
