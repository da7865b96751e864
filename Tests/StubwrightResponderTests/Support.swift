import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

/// A small contract, and a responder that serves it.
final class Shop: Sendable {
    static let json: String = """
        {"openapi": "3.1.0", "servers": [{"url": "https://shop.example"}], "paths": {
          "/orders": {"get": {"responses": {"200": {}}}},
          "/orders/{id}": {"get": {
            "parameters": [{"name": "id", "in": "path", "required": true, "schema": {"type": "string", "format": "uuid"}}],
            "responses": {
              "200": {"content": {"application/json": {"example": {"id": 7}}}},
              "204": {"content": {"application/json": {"example": {}}}},
              "4XX": {"content": {"application/json": {"schema": {"const": "no"}}}}}}}}}
        """

    let contract: Contract

    init() throws { contract = try Contract(name: "shop", document: Document.parse(json: Self.json)) }

    func responder(_ entries: Entry...) -> Responder<Entry> {
        let api = ServedAPI(owner: self, checker: ExchangeChecker(ContractChecker(contract: contract)))
        let responder: Responder<Entry> = Responder(apis: [api])
        responder.add(entries)
        return responder
    }

    func operation(_ path: String) -> OperationID { OperationID(owner: self, method: "GET", path: path) }

    func entry(_ status: Int, for path: String = "/orders") -> Entry {
        Entry(status: status, target: .operation(operation(path)))
    }
}

/// An entry that is known by its status. A request's original is its URL.
struct Entry: TableEntry {
    let status: Int
    let target: EntryTarget<String>
    var isOnceOnly: Bool = false
    /// A word that the URL must have.
    var wanted: String?

    var response: CannedResponse { CannedResponse(.status(status), origin: .test) }

    func objection(to request: ReceivedRequest<String>) -> String? {
        wanted.flatMap { request.original.contains(substring: $0) ? nil : "it wants \($0)" }
    }
}

extension Responder<Entry> {
    @discardableResult
    func get(_ path: String) -> RequestRecord<Entry>? {
        let url: String = path.hasPrefix("/") ? "https://shop.example" + path : path
        return answer(HTTPRequest(method: "GET", url: url), original: url)
    }

    /// The status of the entry that answers, if one does.
    func status(of path: String) -> Int? { get(path)?.entry?.response.status }
}
