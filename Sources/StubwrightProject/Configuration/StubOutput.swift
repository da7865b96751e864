import StubwrightCodegen
import StubwrightDocument

/// One Swift file to generate: an entry under `generate`, or what the command line asks for.
package struct StubOutput: Sendable {
    /// A name as the user wrote it, and where, so that an error about it can be located.
    package struct Mention: Sendable {
        package let name: String
        package let location: Location?

        package init(_ name: String, at location: Location? = nil) {
            self.name = name
            self.location = location
        }
    }

    package var path: String
    /// Nil stands for the project's only contract.
    package var contract: Mention?
    package var backend: Backend = .urlProtocol
    package var typeName: String?
    package var access: AccessLevel = .internal
    /// Only a file for OHHTTPStubs can do without.
    package var checksRequests: Bool = true
    /// Empty for all of them.
    package var operations: [Mention] = []
    /// False where a build plugin makes the file, so that the project has none to compare.
    package var isCommitted: Bool = true
    /// Where the configuration names the file.
    package var location: Location?

    package init(path: String) {
        self.path = path
    }
}

extension ConfigurationReader {
    func output(_ node: Node) throws(Finding) -> StubOutput {
        try node.fields([
            "contract", "output", "backend", "typeName", "access", "checkRequests", "operations", "committed",
        ])
        let file: Node = try node.field("output")
        var output = StubOutput(path: try path(file))
        output.location = file.location
        if configuration.outputs.contains(where: { $0.path == output.path }) {
            throw file.configurationError("an earlier entry has the output \(file.brief) too")
        }
        output.contract = try node["contract"]?.mention()
        output.backend = try node["backend"]?.choice("backend") ?? output.backend
        output.access = try node["access"]?.choice("access level") ?? output.access
        output.isCommitted = try node["committed"]?.flag() ?? true
        if let setting = node["checkRequests"] {
            output.checksRequests = try setting.flag()
            guard output.checksRequests || output.backend == .ohhttpStubs else {
                throw setting.configurationError("only the backend \"ohhttpstubs\" can do without checking requests")
            }
        }
        if let name = node["typeName"] {
            if let objection = MemberName.objection(toTypeName: try name.text()) {
                throw name.configurationError(objection)
            }
            output.typeName = name.scalarText
        }
        if let list = node["operations"] {
            for operation in list.oneOrMany { output.operations.append(try operation.mention()) }
            guard !output.operations.isEmpty else { throw list.configurationError("\"operations\" names none") }
        }
        return output
    }
}

extension Node {
    fileprivate func mention() throws(Finding) -> StubOutput.Mention { StubOutput.Mention(try text(), at: location) }

    fileprivate func choice<Choice: RawRepresentable<String> & CaseIterable>(_ noun: String) throws(Finding) -> Choice {
        guard let choice = Choice(rawValue: try text()) else {
            throw unknown(noun, among: Choice.allCases.map(\.rawValue))
        }
        return choice
    }
}
