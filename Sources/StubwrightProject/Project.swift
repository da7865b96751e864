import StubwrightContract
import StubwrightCrypto
import StubwrightDocument
import StubwrightSchema
import StubwrightYAML

/// What the command line adds to the configuration.
package struct ProjectOptions: Sendable {
    package var configurationPath: String?
    /// Absolute. Where the search for the project starts, in place of the working directory.
    var startFolder: String?
    package var assertsFormats: Bool = true
    package var usesBaseline: Bool = true
    /// Whether the report will show only the first few findings of each cause, so that the rest need only be counted.
    package var countsRepeats: Bool = false
    package var referenceFolders: [(prefix: String, path: String)] = []

    package init() {}
}

/// A configuration and the contracts that it and the folder convention name. Each is read once, when first needed.
package final class Project: Sendable {
    package let system: any FileSystem
    package let configuration: Configuration
    package let keyring: Keyring
    let baseline: Baseline
    let countsRepeats: Bool
    package let validation: ValidationOptions
    /// In order of name.
    package let contracts: [ContractEntry]
    /// Why the folder of contracts, or a part of it, cannot be used.
    package let problems: [Finding]
    package let loader: ReferenceLoader
    /// The folders of the convention, as `ProjectFolder` finds them.
    let contractFolders: [String]
    let fixtureFolders: [String]
    private let loaded: Locked<[String: Locked<Result<ContractChecker, Finding>?>]> = Locked([:])

    package init(system: any FileSystem = Disk(), options: ProjectOptions = ProjectOptions()) throws(Finding) {
        self.system = system
        configuration = try Configuration.load(path: options.configurationPath, in: system, from: options.startFolder)
        if options.usesBaseline {
            try system.requireNoWait(for: configuration.baseline ?? Path.join(configuration.root, Baseline.fileName))
        }
        baseline = options.usesBaseline ? try configuration.loadBaseline(in: system) : Baseline()
        countsRepeats = options.countsRepeats
        keyring = configuration.keyring(in: system)
        validation = ValidationOptions(
            assertsFormats: options.assertsFormats, rules: configuration.rulesInAnyPath,
            encryption: EncryptedValueJudge(cipher: keyring))
        loader = ReferenceLoader(system, folders: options.referenceFolders + configuration.referenceFolders)
        let root = ProjectFolder(configuration.root, in: system)
        contractFolders = root.contractFolders
        fixtureFolders = root.fixtureFolders
        var problems: [Finding] = []
        contracts = try Self.findContracts(configuration, in: contractFolders, system, problems: &problems)
        self.problems = problems
    }

    /// A path of the project's own, such as `fixtures`, spelled for reading and for findings. The folders of the
    /// convention have the letter case that they have on disk.
    package func path(_ relative: String) -> String {
        let (first, rest): (String, String?) = relative.split(atFirst: "/")
        let folders: [String] = first == "fixtures" ? fixtureFolders : first == "contracts" ? contractFolders : []
        guard let folder = folders.first(where: { name(ofFolder: $0).lowercased() == first }) else {
            return system.canonical(relative, in: configuration.root)
        }
        return system.canonical("./" + (rest ?? ""), in: folder)
    }

    /// Also for one that is spelled `..`.
    func name(ofFolder folder: String) -> String { Path.name(of: Path.join(system.workingDirectory, folder)) }

    package func isIgnored(_ path: String) -> Bool { configuration.ignores(path, in: system) }

    /// By name, or else by the path of a file, which need not belong to the project.
    package func contract(named name: String) throws(Finding) -> ContractEntry {
        if let entry = contracts.first(where: { $0.name == name }) { return entry }
        let path: String = system.canonical(name)
        if let entry = contracts.first(where: { $0.path == path }) { return entry }
        if let kind = system.kind(of: name), kind != .folder {
            return ContractEntry(name: Path.stem(of: name), path: name)
        }
        let near: String? = Spelling.suggestion(for: name, among: contracts.map(\.name))
        let known: String = contracts.isEmpty ? "" : "; the project has \(contracts.map(\.name).listed("and"))"
        throw Finding(
            .usage,
            "there is no contract or file named \(name.quoted)\(near.map { "; did you mean \($0.quoted)?" } ?? known)",
            at: nil)
    }

    /// Whether a contract is one of the project's. A file given on the command line may only share a name with one.
    func owns(_ entry: ContractEntry) -> Bool { contracts.contains { $0.path == entry.path && $0.name == entry.name } }

    /// The contract that is meant where none is named.
    package func onlyContract() throws(Finding) -> ContractEntry {
        guard contracts.count == 1 else {
            let count: String = contracts.isEmpty ? "none" : contracts.map(\.name).listed("and")
            throw Finding(.usage, "name a contract with --contract; the project has \(count)", at: nil)
        }
        return contracts[0]
    }

    package func checker(for entry: ContractEntry) throws(Finding) -> ContractChecker {
        let slot: Locked<Result<ContractChecker, Finding>?> = loaded.withLock { slots in
            let slot: Locked<Result<ContractChecker, Finding>?> = slots["\(entry.name)\0\(entry.path)"] ?? Locked(nil)
            slots["\(entry.name)\0\(entry.path)"] = slot
            return slot
        }
        return try slot.cached { Result { () throws(Finding) -> ContractChecker in try load(entry) } }.get()
    }

    /// Takes the contracts that another has read, where none of the files that they rest on has changed since.
    func adoptContracts(of other: Project) {
        let slots: [String: Locked<Result<ContractChecker, Finding>?>] = other.loaded.withLock { $0 }
        loaded.withLock { $0 = slots }
    }

    private func load(_ entry: ContractEntry) throws(Finding) -> ContractChecker {
        let contract: Contract = try overlaidContract(entry)
        var checker = ContractChecker(contract: contract, options: validation)
        checker.readYAML = { source in Result { () throws(Finding) -> Document in try Document.parse(yaml: source) } }
        return checker
    }

    /// Reads a contract or a schema. What would be a plain error in a payload here means that nothing can be checked.
    package func description(at path: String, namedAt location: Location? = nil) throws(Finding) -> Document {
        do {
            if location != nil { try system.requireNoWait(for: path) }
            return try system.document(at: path)
        } catch {
            var finding: Finding = error
            if !finding.isFatal { finding.rule = .invalidContract }
            if finding.rule == .unreadable, let location {
                finding.notes.append(Note("it is named here", at: location))
            }
            throw finding
        }
    }
}

extension ReferenceLoader {
    init(_ system: any FileSystem, folders: [(prefix: String, path: String)] = []) {
        self.init(folders: folders) { path in
            Result { () throws(Finding) -> Document in
                // A contract is somebody else's text, and must not make the tool wait on a pipe or a device.
                try system.requireNoWait(for: path)
                return try system.document(at: path)
            }
        }
    }
}

extension Configuration {
    func ignores(_ path: String, in system: any FileSystem) -> Bool {
        ignored.contains { $0.matches(Path.join(system.workingDirectory, path)) }
    }
}

extension Finding {
    static func noSuchPath(_ path: String) -> Finding {
        Finding(.unreadable, "there is no such file or folder", at: Location(path: path))
    }

    static func notAFile(_ path: String) -> Finding {
        Finding(.unreadable, "cannot read it: it is a broken link, a pipe or a device", at: Location(path: path))
    }
}
