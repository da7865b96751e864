import StubwrightAuthoring
import StubwrightContract
import StubwrightDocument
import StubwrightYAML

/// Writes `stubwright.yaml` with an entry on each line, so that removing a `#` is all it takes to accept one.
struct ConfigurationText {
    static let heading: String = "# Stubwright's configuration. Paths are relative to this file.\n"

    let contracts: [ContractEntry]
    let overlays: [String]
    private(set) var bound: [String] = []
    private(set) var doubtful: [String] = []
    private(set) var unmatched: [String] = []

    init(contracts: [ContractEntry], overlays: [String]) {
        self.contracts = contracts
        self.overlays = overlays
    }

    mutating func add(_ path: String, _ proposal: Binder.Proposal) {
        let candidate: Binder.Candidate = proposal.candidate
        var fields: [String] = ["files: " + Self.scalar(path)]
        fields.append("contract: " + Self.scalar(candidate.contract))
        fields.append("operation: " + Self.scalar(candidate.operation.title))
        if case .response(let key) = candidate.part {
            fields.append("status: \(key.text)")
        } else {
            fields.append("request: true")
        }
        let entry = "- {\(fields.joined(separator: ", "))}"
        guard let doubt = proposal.doubt else { return bound.append("  \(entry)\n") }
        doubtful.append("  # Doubtful: \(doubt.printable).\n  # \(entry)\n")
    }

    mutating func add(unmatched path: String, reason: String) {
        unmatched.append("  # Not bound: \(Self.scalar(path)), since \(reason).\n")
    }

    var text: String {
        var text: String = Self.heading + "contracts:\n"
        for entry in contracts { text += "  \(Self.scalar(entry.name)): \(Self.scalar(entry.path))\n" }
        for path in overlays {
            text +=
                "  # To apply the overlay that was found, write a contract as {file: FILE, overlays: [\(Self.scalar(path))]}\n"
        }
        let groups: [String] = [bound, doubtful, unmatched].filter { !$0.isEmpty }.map { $0.joined() }
        return groups.isEmpty ? text : text + "\nfixtures:\n" + groups.joined(separator: "\n")
    }

    /// On one line, and safe between braces. YAML reads JSON's strings.
    private static func scalar(_ text: String) -> String {
        let isPlain: Bool =
            text.utf8.allSatisfy { $0.isASCIIAlphanumeric || "/._- ".utf8.contains($0) }
            && JSON.string(text).yaml() == text + "\n"
        guard !isPlain else { return text }
        return JSON.string(text).text().unicodeScalars.map { scalar in
            String(scalar).printable == String(scalar)
                ? String(scalar) : "\\u" + String(0x10000 + scalar.value, radix: 16).dropFirst()
        }.joined()
    }
}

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
