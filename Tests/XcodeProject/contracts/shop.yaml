openapi: 3.1.0
info: {title: Shop, version: "1"}
servers: [{url: "https://shop.example"}]
paths:
  /item:
    get:
      operationId: item
      responses:
        "200":
          description: An item
          content:
            application/json:
              schema: {required: [name], properties: {name: {type: string}}, additionalProperties: false}
