import StubwrightCodegen
import StubwrightContract
import StubwrightDocument

/// Chooses where generated stubs go, and what their type is called, so that they compile beside the app's own code.
struct StubPlacement {
    struct Output {
        let contract: String
        let path: String
        /// Nil for the usual one.
        let typeName: String?
    }

    private let system: any FileSystem
    /// By their stems, in lower case.
    private let swiftFiles: [String: [String]]
    /// How many Swift files each test target has.
    private let targets: [String: Int]
    /// In lower case, the types chosen so far, and the folders of code, which are named after modules.
    private var taken: Set<String>

    init(swiftFiles: [String], in system: any FileSystem) {
        self.system = system
        self.swiftFiles = Dictionary(grouping: swiftFiles) { Path.stem(of: $0).lowercased() }
        targets = Self.targets(of: swiftFiles)
        taken = Set(swiftFiles.flatMap { Path.folder(of: $0).lowercased().split(atEach: "/") })
    }

    /// `fixtures` are the paths of the contract's.
    mutating func output(for contract: Contract, fixtures: [String]) -> Output {
        let usual: String = StubGenerator(contract: contract).typeName
        let stem: String = Identifier.upperCamelCase(contract.name)
        let base: String = stem.first?.isUppercase == true && NewFile.isPlainName(stem) ? stem : "Generated"
        var number = 0
        while true {
            let name: String = number == 0 ? usual : base + "Stubs" + (number == 1 ? "" : "\(number)")
            number += 1
            // A file of the app's own most likely has a type of its name, which the generated one would hide.
            let namesakes: [String] = swiftFiles[name.lowercased()] ?? []
            guard namesakes.allSatisfy(isGenerated), taken.insert(name.lowercased()).inserted else { continue }
            let path: String = namesakes.first ?? Path.join(folder(for: fixtures), name + ".swift")
            return Output(contract: contract.name, path: path, typeName: name == usual ? nil : name)
        }
    }

    private func isGenerated(_ path: String) -> Bool {
        system.existingFile(at: path).flatMap(GeneratedFile.init) != nil
    }

    /// The test target that holds most of the fixtures, else the one with most code. Never a folder of resources,
    /// whose Swift files no target compiles.
    private func folder(for fixtures: [String]) -> String {
        let ofFixtures: [String: Int] = Self.targets(of: fixtures)
        let choices: [[String: Int]] = [
            ofFixtures.filter { targets[$0.key] != nil }, targets.filter { !$0.key.hasSuffix("UITests") }, targets,
            ofFixtures.filter { $0.key.hasSuffix("Tests") },
        ]
        return choices.first { !$0.isEmpty }?.max { ($0.value, $1.key) < ($1.value, $0.key) }?.key ?? "Tests"
    }

    /// How many of the files each test target holds.
    private static func targets(of paths: [String]) -> [String: Int] {
        Dictionary(paths.compactMap(testTarget).map { ($0, 1) }, uniquingKeysWith: +)
    }

    /// Xcode's `AppTests`, or a package's `Tests/AppTests`.
    private static func testTarget(of path: String) -> String? {
        let folders: [String] = path.split(atEach: "/").dropLast()
        let end: Int? =
            folders.firstIndex { $0.hasSuffix("Tests") && $0 != "Tests" }
            ?? folders.firstIndex(of: "Tests").map { min($0 + 1, folders.count - 1) }
        return end.map { folders[...$0].joined(separator: "/") }
    }
}
