import StubwrightAuthoring
import StubwrightContract
import StubwrightDocument

/// The contracts and JSON files that a folder already holds. Paths are relative to the working directory.
struct ProjectSurvey {
    /// Other people's code, build products, and folders whose JSON belongs to a tool.
    private static let foreignFolders: Set<String> = [
        "Pods", "Carthage", "DerivedData", "node_modules", "build", "Build", "SourcePackages", "checkouts", "fastlane",
    ]
    private static let foreignExtensions: Set<String> = [
        "xcassets", "xcodeproj", "xcworkspace", "xcresult", "xcarchive", "xcframework", "framework", "app", "docc",
        "lproj",
    ]
    static let foreignFiles: Set<String> = [
        "package.json", "package-lock.json", "tsconfig.json", "renovate.json", "composer.json", "google-services.json",
    ]
    private static let fixtureWords: [String] = [
        "fixture", "mock", "stub", "test", "response", "sample", "json", ".bundle",
    ]

    private(set) var contracts: [String] = []
    private(set) var overlays: [String] = []
    private(set) var payloads: [String] = []
    private(set) var captures: [String] = []
    private(set) var swiftFiles: [String] = []
    private(set) var findings: [Finding] = []

    init(_ system: any FileSystem) {
        var pending: [String] = ["."]
        while let folder = pending.popLast() {
            do {
                for entry in try system.entries(in: folder)
                where !entry.name.hasPrefix(".") && !Litter.includes(entry.name) {
                    let path: String = Path.join(folder, entry.name)
                    let isForeign: Bool =
                        Self.foreignFolders.contains(entry.name)
                        || Self.foreignExtensions.contains(Path.fileExtension(of: path))
                    if entry.kind == .folder, entry.linkTarget == nil, !isForeign { pending.append(path) }
                    if entry.kind == .file, !Self.foreignFiles.contains(entry.name) { classify(path, in: system) }
                }
            } catch {
                findings.append(error.with(severity: .warning))
            }
        }
        contracts = contracts.sorted()
        overlays = overlays.sorted()
        payloads = payloads.sorted()
        captures = captures.sorted()
        swiftFiles = swiftFiles.sorted()
    }

    private mutating func classify(_ path: String, in system: any FileSystem) {
        let fileExtension: String = Path.fileExtension(of: path)
        if fileExtension == "har" { captures.append(path) }
        if fileExtension == "swift" { swiftFiles.append(path) }
        guard Path.isYAMLOrJSON(path) else { return }
        switch (try? system.read(path)).flatMap(DescriptionKind.init(of:)) {
        case .contract: contracts.append(path)
        case .overlay: overlays.append(path)
        case nil: if fileExtension == "json" { payloads.append(path) }
        }
    }

    /// Whether a file's folders say that it is test data. Any other is mentioned only if something is like it.
    static func liesAmongFixtures(_ path: String) -> Bool {
        fixtureWords.contains(where: Path.folder(of: path).lowercased().contains(substring:))
    }
}
