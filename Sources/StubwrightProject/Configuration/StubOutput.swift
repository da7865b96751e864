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
    /// Empty for those that the app calls.
    package var operations: [Mention] = []
    /// False where a build plugin makes the file, so that the project has none to compare.
    package var isCommitted: Bool = true
    /// True where the project need not have the file yet, so that it is compared only once it is there.
    package var isOptional: Bool = false
    /// Where the configuration names the file.
    package var location: Location?

    package init(path: String) {
        self.path = path
    }
}

extension ConfigurationReader {
    mutating func readOutput(_ node: Node) throws(Finding) {
        try node.fields([
            "contract", "output", "backend", "typeName", "access", "checkRequests", "operations", "committed",
            "optional",
        ])
        let file: Node = try node.field("output")
        var output = StubOutput(path: try path(file))
        output.location = file.location
        guard outputPaths.insert(output.path).inserted else {
            throw file.configurationError("an earlier entry has the output \(file.brief) too")
        }
        output.contract = try node["contract"]?.mention()
        output.backend = try node["backend"]?.choice("backend") ?? output.backend
        output.access = try node["access"]?.choice("access level") ?? output.access
        output.isCommitted = try node["committed"]?.flag() ?? true
        output.isOptional = try node["optional"]?.flag() ?? false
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
        output.operations = try node["operations"]?.operationNames() ?? []
        configuration.outputs.append(output)
    }
}

extension Node {
    func operationNames() throws(Finding) -> [StubOutput.Mention] {
        guard !oneOrMany.isEmpty else { throw configurationError("\"operations\" names none") }
        return try oneOrMany.map { (name: Node) throws(Finding) in try name.mention() }
    }

    fileprivate func mention() throws(Finding) -> StubOutput.Mention { StubOutput.Mention(try text(), at: location) }

    fileprivate func choice<Choice: RawRepresentable<String> & CaseIterable>(_ noun: String) throws(Finding) -> Choice {
        guard let choice = Choice(rawValue: try text()) else {
            throw unknown(noun, among: Choice.allCases.map(\.rawValue))
        }
        return choice
    }
}
