import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder
import StubwrightSampling

/// What the files from `stubwright generate` are built on. Tests have no need to name any of it.
public enum Generated {
    /// The latest format that this library reads. It reads every earlier one too.
    static let latestFormat: Int = 1

    /// What makes the first success of each operation, which is named as in `GET /orders/{id}`.
    public typealias Defaults = [String: @Sendable () -> Stub]

    /// One file of a contract, as JSON.
    public struct File: Sendable {
        let path: String
        let json: String
        let lines: LineTable?

        /// - Parameters:
        ///   - path: The original's path, which references are resolved against and failures name.
        ///   - json: Its content.
        ///   - lines: The line that each key and value had in the original. Without it, failures give a JSON Pointer.
        ///   - otherFiles: The further files, such as overlays, that `lines` refers to.
        public init(path: String, json: String, lines: String? = nil, otherFiles: [String] = []) {
            self.path = path
            self.json = json
            self.lines = lines.map { LineTable(text: $0, otherFiles: otherFiles) }
        }
    }

    /// A contract, which is not parsed until a test needs it. Keep it in a `static let`, so that happens once.
    ///
    /// - Parameters:
    ///   - format: The format of the generated file.
    ///   - name: What failures call the contract.
    ///   - files: The root file, then those that its references lead to.
    ///   - servers: Base URLs beside the contract's own.
    ///   - rules: Configured severities by rule id: `error`, `warning` or `off`.
    ///   - refs: The folders that stand in for URL prefixes in references.
    ///   - dates: How often the server sends `fractions` and `offsets`: `never`, `sometimes` or `always`.
    ///   - leftOut: The operations that have no member, as the JSON of a contract's `paths`.
    ///   - defaults: What `Stubs.addDefaults(for:)` answers with.
    /// - Returns: The value of the generated type's `contract`.
    public static func contract(
        format: Int, name: String, files: [File], servers: [String] = [], rules: [String: String] = [:],
        refs: [String: String] = [:], dates: [String: String] = [:], leftOut: String? = nil, defaults: Defaults? = nil
    ) -> APIContract {
        APIContract(
            embedded: EmbeddedContract(
                format: format, name: name, files: files, servers: servers, rules: rules, refs: refs,
                dates: DateHabits(settings: dates), leftOut: leftOut), defaults: defaults)
    }

    /// Names one operation of a contract, and makes its stubs.
    public struct Operation: Sendable {
        package let embedded: EmbeddedContract
        /// The generated member's name.
        package let name: String
        let id: OperationID

        /// `path` is the template as the contract writes it.
        public init(_ contract: APIContract, name: String, method: String, path: String) {
            embedded = contract.embedded
            self.name = name
            id = OperationID(owner: embedded, method: method.uppercased(), path: path)
        }

        /// A response whose body is UTF-8 text, or empty.
        public func stub(
            _ name: String, status: Int, mediaType: String? = nil, headers: [String: String] = [:], text: String = "",
            isBrokenOnPurpose: Bool = false
        ) -> Stub {
            var response = CannedResponse(
                .status(status), mediaType: mediaType, body: Array(text.utf8), origin: .generatedCode)
            response.isBrokenOnPurpose = isBrokenOnPurpose
            var stub = Stub(name: "\(self.name).\(name)", target: .operation(self), response: response)
            stub.setHeaders(headers)
            return stub
        }

        /// A response whose body is any bytes. `base64` may be wrapped over lines.
        public func stub(
            _ name: String, status: Int, mediaType: String? = nil, headers: [String: String] = [:], base64: String,
            isBrokenOnPurpose: Bool = false
        ) -> Stub {
            var stub: Stub = stub(
                name, status: status, mediaType: mediaType, headers: headers, isBrokenOnPurpose: isBrokenOnPurpose)
            if let body = Data(base64Encoded: Data(base64.utf8), options: .ignoreUnknownCharacters) {
                stub.response.body = Array(body)
            } else {
                stub.defect = "its body is damaged; run `stubwright generate` again"
            }
            return stub
        }

        /// The parsed contract, and this operation in it.
        package func resolved() throws(Finding) -> (contract: Contract, operation: APIOperation) {
            (try embedded.parsed(), try embedded.operation(titled: id.title))
        }
    }
}
