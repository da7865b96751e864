/// An app with a contract and JSON files, and no configuration yet.
enum Library {
    static let contract = """
        openapi: 3.0.3
        info: {title: Library API, version: "1"}
        paths:
          /books/{id}:
            get:
              operationId: getBook
              responses: {"200": {$ref: "#/components/responses/Book"}, "404": {$ref: "#/components/responses/Error"}}
          /books:
            get:
              responses:
                "200": {description: x, content: {application/json: {schema: {type: array, items: {$ref: "book.json"}}}}}
            post:
              requestBody: {content: {application/json: {schema: {$ref: "book.json"}}}}
              responses: {"204": {description: x}}
          /authors/{id}:
            get: {responses: {"200": {$ref: "#/components/responses/Person"}, "404": {$ref: "#/components/responses/Error"}}}
          /readers/{id}:
            get: {responses: {"200": {$ref: "#/components/responses/Person"}}}
        components:
          responses:
            Book: {description: x, content: {application/json: {schema: {$ref: "book.json"}}}}
            Person: {description: x, content: {application/json: {schema: {properties: {id: {}, name: {}, born: {}}}}}}
            Error: {description: x, content: {application/json: {schema: {properties: {code: {}, message: {}}}}}}
        """
    static let bookSchema =
        #"{"type": "object", "required": ["isbn"], "properties": {"isbn": {}, "title": {}, "pages": {}, "year": {}}}"#
    static let book = #"{"isbn": "1", "title": "T", "pages": 9}"#
    static let staleBook = #"{"title": "T", "pages": 9, "year": 1}"#
    static let person = #"{"id": 1, "name": "N", "born": 1900}"#

    /// `fixtures` go into AppTests/JSON, and `others` where their paths say.
    static func sandbox(_ fixtures: [String: String], others: [String: String] = [:]) throws -> Sandbox {
        let box = try Sandbox(["api/openapi.yaml": contract, "api/book.json": bookSchema].merging(others) { $1 })
        for (name, text) in fixtures { try box.write(text, to: "AppTests/JSON/" + name) }
        return box
    }
}
