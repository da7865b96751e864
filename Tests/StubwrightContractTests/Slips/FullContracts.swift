import StubwrightDocument
import StubwrightHTTP

/// A contract that uses every object of its version, with exchanges that each break one of its rules.
struct FullContract: Sendable, CustomStringConvertible {
    let description: String
    let text: String
    /// The first of each group is valid.
    let groups: [[Exchange]]

    static let all = [openAPI("3.2.0"), openAPI("3.0.3"), swagger]

    private static let pet = """
        type: object
        description: A pet.
        required: [id, name]
        additionalProperties: false
        externalDocs: {url: 'https://docs.example', description: More}
        xml: {name: pet}
        properties:
          id: {type: integer, format: int32, minimum: 1, maximum: 5000000000, multipleOf: 3}
          name: {type: string, minLength: 2, maxLength: 5, pattern: '^[a-z]+$', example: rex}
          born: {type: string, format: date}
          size: {type: string, enum: [small, large], default: small}
          tags: {type: array, items: {type: string}, minItems: 1, maxItems: 2, uniqueItems: true}
          owner: {$ref: 'SCHEMAS/Owner'}
          labels: {type: object, additionalProperties: {type: integer}, maxProperties: 1}
          secret: {type: string, writeOnly: true}
          code: {allOf: [{type: string}, {not: {enum: [bad]}}]}
        """

    private static let wrongPets =
        [
            #"[]"#, #"{"id": 3}"#, #"{"id": "3", "name": "rex"}"#, #"{"id": 0, "name": "rex"}"#,
            #"{"id": 4, "name": "rex"}"#, #"{"id": 3000000000, "name": "rex"}"#, #"{"id": 3, "name": "r"}"#,
            #"{"id": 3, "name": "rexrex"}"#, #"{"id": 3, "name": "REX"}"#, #"{"id": 3, "name": 5}"#,
        ]
        + [
            #""more": 1"#, #""born": "May""#, #""size": "huge""#, #""tags": [1]"#, #""tags": []"#, #""tags": "a""#,
            #""tags": ["a", "b", "c"]"#, #""tags": ["a", "a"]"#, #""owner": {}"#, #""owner": 1"#,
            #""labels": {"a": "b"}"#, #""labels": {"a": 1, "b": 2}"#, #""secret": "s""#, #""code": "bad""#,
            #""code": 1"#,
        ].map { #"{"id": 3, "name": "rex", \#($0)}"# }

    private static func indented(_ text: String, by spaces: Int) -> String {
        text.split(atEach: "\n").joined(separator: "\n" + String(repeating: " ", count: spaces))
    }

    private static func get(
        _ url: String = "https://eu.pets.example/v1/pets/7?limit=5&ids=1|2",
        headers: HTTPHeaders = ["X-Key": "k", "X-App": "2"], status: Int = 200,
        answering: HTTPHeaders = ["X-Left": "3"], body: String = #"{"id": 3, "name": "rex"}"#
    ) -> Exchange {
        var answering = answering
        answering.fields.append(HTTPHeaders.Field("Content-Type", "application/json"))
        return Exchange(
            request: .get(url, headers),
            response: HTTPResponse(status: status, headers: answering, body: HTTPBody(text: body)))
    }

    private static func post(
        _ path: String, _ type: String = "application/json", _ text: String, token: String = "Basic YTpi"
    ) -> Exchange {
        var request = HTTPRequest.post("https://eu.pets.example/v1" + path, type, text)
        request.headers.fields.append(HTTPHeaders.Field("Authorization", token))
        return Exchange(request: request, response: HTTPResponse(status: 204))
    }

    private static let reads: [Exchange] =
        [get()]
        + ["pets/x?limit=5", "pets/7", "pets/7?limit=x", "pets/7?limit=99", "pets/7?limit=5&ids=1|x"].map {
            get("https://eu.pets.example/v1/" + $0)
        }
        + [
            get("http://eu.pets.example/v1/pets/7?limit=5"), get(headers: ["X-App": "2"]), get(headers: ["X-Key": "k"]),
            get(headers: ["X-Key": "k", "X-App": "x"]), get(answering: [:]), get(answering: ["X-Left": "x"]),
            get(status: 500, body: "{}"),
        ] + wrongPets.map { get(body: $0) }

    private static let form = "application/x-www-form-urlencoded"
    private static let writes: [[Exchange]] = [
        [
            post("/pets", "application/json", #"{"email": "a@b.example"}"#), post("/pets", "application/json", ""),
            post("/pets", "application/json", "{}"), post("/pets", "application/json", #"{"email": "a"}"#),
            post("/pets", "text/plain", "a"),
            post("/pets", "application/json", #"{"email": "a@b.example"}"#, token: "Bearer t"),
        ],
        [post("/notes", form, "ids=1,2"), post("/notes", form, "ids=1,x"), post("/notes", form, "other=1")],
    ]

    private static let owner = "{type: object, required: [email], properties: {email: {type: string, format: email}}}"

    private static func openAPI(_ version: String) -> FullContract {
        let text = """
            openapi: \(version)
            info:
              title: Pets
              version: '1'
              contact: {name: Support, url: 'https://pets.example'}
              license: {name: MIT}
            tags: [{name: pets, description: Pets}]
            externalDocs: {url: 'https://docs.example'}
            servers:
              - url: 'https://{region}.pets.example/v1'
                description: Live
                variables: {region: {default: eu, enum: [eu, us]}}
            security: [{key: []}]
            paths:
              /pets/{petId}:
                summary: One pet
                parameters: [{name: petId, in: path, required: true, schema: {type: integer}}]
                get:
                  operationId: getPet
                  tags: [pets]
                  parameters:
                    - $ref: '#/components/parameters/Limit'
                    - {name: ids, in: query, style: pipeDelimited, explode: false, schema: {type: array, items: {type: integer}}}
                    - {name: X-App, in: header, required: true, content: {application/json: {schema: {type: integer}}}}
                  responses:
                    '200':
                      description: The pet
                      headers: {X-Left: {$ref: '#/components/headers/Left'}}
                      links: {again: {operationId: getPet}}
                      content:
                        application/json:
                          schema: {$ref: '#/components/schemas/Pet'}
                          examples: {rex: {summary: Rex, value: {id: 3, name: rex}}}
                    default: {$ref: '#/components/responses/Problem'}
              /pets:
                post:
                  security: [{login: []}]
                  requestBody: {$ref: '#/components/requestBodies/Owner'}
                  responses: {'204': {description: Done}}
                  callbacks: {done: {'{$request.body#/url}': {post: {responses: {'204': {description: Seen}}}}}}
              /notes:
                post:
                  security: []
                  requestBody:
                    content:
                      \(form):
                        schema: {type: object, required: [ids], properties: {ids: {type: array, items: {type: integer}}}}
                        encoding: {ids: {style: form, explode: false}}
                  responses: {'204': {description: Done}}
            components:
              parameters: {Limit: {name: limit, in: query, required: true, schema: {type: integer, maximum: 50}}}
              headers: {Left: {required: true, schema: {type: integer}}}
              requestBodies:
                Owner: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Owner'}}}}
              responses:
                Problem:
                  description: A problem
                  content:
                    application/json:
                      schema:
                        oneOf: [{$ref: '#/components/schemas/Pet'}, {$ref: '#/components/schemas/Owner'}]
                        discriminator: {propertyName: name, mapping: {rex: '#/components/schemas/Pet'}}
              securitySchemes:
                key: {type: apiKey, in: header, name: X-Key}
                login: {type: http, scheme: basic}
                oauth: {type: oauth2, flows: {password: {tokenUrl: 'https://pets.example/token', scopes: {read: Read}}}}
              schemas:
                Owner: \(owner)
                Pet:
                  \(indented(pet.replacing(each: "SCHEMAS", with: "#/components/schemas"), by: 6))
            """
        let elsewhere = get("https://asia.pets.example/v1/pets/7?limit=5")
        return FullContract(description: version, text: text, groups: [reads + [elsewhere]] + writes)
    }

    private static let swagger = FullContract(
        description: "2.0",
        text: """
            swagger: '2.0'
            info: {title: Pets, version: '1'}
            host: eu.pets.example
            basePath: /v1
            schemes: [https]
            consumes: [application/json]
            produces: [application/json]
            security: [{key: []}]
            paths:
              /pets/{petId}:
                parameters: [{name: petId, in: path, required: true, type: integer}]
                get:
                  parameters:
                    - $ref: '#/parameters/Limit'
                    - {name: ids, in: query, type: array, collectionFormat: pipes, items: {type: integer}}
                    - {name: X-App, in: header, required: true, type: integer}
                  responses:
                    '200':
                      description: The pet
                      headers: {X-Left: {type: integer, required: true}}
                      schema: {$ref: '#/definitions/Pet'}
                      examples: {application/json: {id: 3, name: rex}}
                    default: {$ref: '#/responses/Problem'}
              /pets:
                post:
                  security: [{login: []}]
                  parameters: [{name: body, in: body, required: true, schema: {$ref: '#/definitions/Owner'}}]
                  responses: {'204': {description: Done}}
              /notes:
                post:
                  security: []
                  consumes: [\(form)]
                  parameters: [{name: ids, in: formData, required: true, type: array, items: {type: integer}}]
                  responses: {'204': {description: Done}}
            parameters: {Limit: {name: limit, in: query, required: true, type: integer, maximum: 50}}
            responses: {Problem: {description: A problem, schema: {$ref: '#/definitions/Owner'}}}
            securityDefinitions:
              key: {type: apiKey, in: header, name: X-Key}
              login: {type: basic}
            definitions:
              Owner: \(owner)
              Pet:
                \(indented(pet.replacing(each: "SCHEMAS", with: "#/definitions"), by: 4))
            """, groups: [reads] + writes)
}
