import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightYAML

/// A contract written in a test, and the checks of whole exchanges against it.
struct ExchangeAPI {
    let checker: ExchangeChecker
    var router: Router { checker.router }

    init(_ yaml: String, extraServers: [String] = []) throws {
        let document = try Document.parse(yaml: Source(path: "api.yaml", text: yaml))
        let contract = try Contract(name: "api", document: document, extraServers: extraServers)
        checker = ExchangeChecker(ContractChecker(contract: contract))
    }

    /// One operation, `GET /paint`, with these parameters.
    init(version: String = "3.2.0", parameter: String, path: String = "/paint") throws {
        let key = version == "2.0" ? "swagger" : "openapi"
        try self.init("{\(key): '\(version)', paths: {'\(path)': {get: {parameters: [\(parameter)]}}}}")
    }

    func check(_ request: HTTPRequest, _ response: HTTPResponse? = nil) -> ExchangeVerdict {
        checker.check(Exchange(request: request, response: response))
    }

    func rules(_ request: HTTPRequest, _ response: HTTPResponse? = nil) -> [Rule] {
        check(request, response).findings.map(\.rule)
    }
}

extension HTTPRequest {
    static func get(_ url: String, _ headers: HTTPHeaders = [:]) -> HTTPRequest {
        HTTPRequest(method: "GET", url: url, headers: headers)
    }

    static func post(_ url: String, _ type: String, _ text: String) -> HTTPRequest {
        HTTPRequest(method: "POST", url: url, headers: ["Content-Type": type], body: HTTPBody(text: text))
    }
}

extension Finding {
    var place: String { location.map { "\($0.path):\($0.position.line):\($0.position.column)" } ?? "" }

    /// As a report has it.
    var shown: Finding { FindingFinisher().masked([self])[0] }

    /// The excerpt from the caret on.
    var pointedText: String { shown.excerpt.map { String($0.text.dropFirst($0.caret)) } ?? "" }

    /// All that a report could print of this finding.
    var everythingShown: String {
        let shown = shown
        return ([shown.message, shown.pointer ?? "", shown.excerpt?.text ?? ""] + shown.notes.map(\.message)).joined(
            separator: "\n")
    }
}
