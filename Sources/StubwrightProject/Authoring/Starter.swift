import StubwrightDocument

/// A project for an empty folder.
enum Starter {
    /// All but the configuration. None of them ever replaces a file.
    static var files: [NewFile] {
        let fixture = "{\n  \"id\": 1,\n  \"name\": \"Sample User\"\n}\n"
        return [("contracts/api.yaml", contract), ("fixtures/api/getUser/200.json", fixture)].map { path, text in
            var file = NewFile(path, Array(text.utf8))
            file.refusal = "no contract was found, but this file is in the starter's way; mend it or move it"
            return file
        }
    }

    static let configuration: String =
        ConfigurationText.heading + """
            # contracts/NAME.yaml and fixtures/NAME/OPERATION/STATUS.json are found without being listed.
            contracts:
              api: contracts/api.yaml

            generate:
              - {contract: api, output: Tests/API.swift, typeName: API, optional: true}

            # Files that are kept elsewhere are bound like this:
            # fixtures:
            #   - {files: AppTests/Fixtures/user.json, contract: api, operation: getUser, status: 200}

            """

    private static let contract: String = """
        openapi: 3.1.0
        info:
          title: API
          version: 0.1.0
        servers:
          - url: https://api.app.example
        paths:
          /users/{userId}:
            get:
              operationId: getUser
              parameters:
                - {name: userId, in: path, required: true, schema: {type: integer}, example: 1}
              responses:
                '200':
                  description: The user.
                  content:
                    application/json:
                      schema:
                        $ref: '#/components/schemas/User'
                '404':
                  description: There is no such user.
        components:
          schemas:
            User:
              type: object
              required: [id, name]
              properties:
                id:
                  type: integer
                name:
                  type: string

        """
}
