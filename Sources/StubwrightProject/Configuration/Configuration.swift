import StubwrightAuthoring
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSampling

/// What `stubwright.yaml` says. Its paths are spelled as `FileSystem.canonical` does.
package struct Configuration: Sendable {
    package static let fileName: String = "stubwright.yaml"
    /// Every name that the file may have, in any letter case.
    static let fileNames: [String] = [fileName, "stubwright.yml"]

    package struct FixtureEntry: Sendable {
        package enum Subject: Sendable {
            /// The nodes are the operations' names.
            case bodies(operations: [Node], BodyPart)
            case schema(reference: Node)
            /// HAR files, whose entries are routed by method and URL.
            case exchanges
        }

        package let node: Node
        package let files: [(pattern: Node, glob: Glob)]
        /// Its patterns that start with `!`.
        let exclusions: [Glob]
        package let contract: Node?
        package let subject: Subject
        package let name: String?
        package let isInvalid: Bool
        package let mediaType: MediaType?
        package let headers: HTTPHeaders
    }

    package struct KeyEntry: Sendable {
        package enum Origin: Sendable {
            case file(String)
            case environment(String)
        }

        package let origin: Origin
        package let location: Location
    }

    /// Nil for a project that has none.
    package var path: String?
    /// The folder that the project's paths start from.
    package var root: String
    package var contracts: [ContractEntry] = []
    /// The entries without `file`, which speak of contracts that the folder convention finds.
    var contractSettings: [(name: Node, settings: ContractEntry)] = []
    package var fixtures: [FixtureEntry] = []
    /// The files that `init` could not bind, and has listed in comments.
    var filesInComments: Set<String> = []
    /// The files of which `init`'s comments say only that they are not JSON. They are set aside only for as long as that is so.
    var unparsedFiles: Set<String> = []
    var ignored: GlobSet = GlobSet()
    package var keys: [String: KeyEntry] = [:]
    package var outputs: [StubOutput] = []
    package var verify: [VerifySettings] = []
    package var rules: RuleSettings = RuleSettings()
    /// Severities for some paths. A later entry wins.
    package var overrides: [(files: [Glob], rules: RuleSettings)] = []
    /// Nil where the configuration names none.
    package var baseline: String?
    package var layout: Layout?
    package var referenceFolders: [(prefix: String, path: String)] = []

    var keyFiles: [String] { keys.values.compactMap { if case .file(let path) = $0.origin { path } else { nil } } }

    /// The patterns of every entry under `fixtures`.
    var fixtureGlobs: [Glob] { fixtures.flatMap(\.files).map(\.glob) }
}

/// A contract that the project has, before it is read.
package struct ContractEntry: Sendable {
    package let name: String
    package let path: String
    package var servers: [String] = []
    /// In the order in which they apply, each with where the configuration names it.
    package var overlays: [(path: String, location: Location)] = []
    /// Whether the server's times have `fractions` of a second and `offsets`: `never`, `sometimes` or `always`. A key
    /// that is absent stands for `sometimes`.
    package var dates: DateHabits = DateHabits()
    /// The operations that the app calls. Empty for all of them.
    package var operations: [StubOutput.Mention] = []
    /// Where the configuration names the file. Nil for one found by convention or given on the command line.
    package var location: Location?

    package init(name: String, path: String) {
        self.name = name
        self.path = path
    }
}
