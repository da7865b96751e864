openapi: 3.1.0
info: {title: Store, version: "1", description: PROSE}
servers:
  - {url: "https://api.store.example/v1", description: PROSE}
paths:
  /items:
    get:
      operationId: listItems
      summary: List the items
      tags: [PROSE]
      responses:
        "200":
          description: The items.
          content:
            application/json:
              schema: {type: array, items: {$ref: "parts/item.yaml"}}
              examples:
                wrong: {summary: PROSE, value: [{id: one}]}
                right: {summary: PROSE, value: [{id: 1, description: From the example}]}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: addItem
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "parts/item.yaml"}
      responses:
        "201":
          description: It was added.
          headers:
            Location: {required: true, schema: {type: string, const: /v1/items/1}}
        "400": {$ref: "#/components/responses/Problem"}
        4XX: {$ref: "#/components/responses/Problem"}
  /items/{id}:
    get:
      operationId: getItem
      parameters:
        - {name: id, in: path, required: true, description: PROSE, schema: {type: integer}}
      responses:
        "200":
          description: The item.
          content:
            application/json:
              schema: {$ref: "parts/item.yaml"}
            text/plain: {}
            image/png: {}
        "404": {$ref: "#/components/responses/Problem"}
  /items/newest:
    get:
      operationId: getNewest
      deprecated: true
      parameters: [{name: visits, in: cookie, schema: {type: integer}}]
      responses:
        "200":
          description: The newest item.
          content:
            application/json:
              schema: {$ref: "parts/item.yaml"}
components:
  responses:
    Problem:
      description: What went wrong.
      content:
        application/problem+json:
          schema: {$ref: "https://schemas.example/problem.json"}
  schemas:
    Unused: {type: object, required: [PROSE]}
