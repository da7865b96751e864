import Foundation

/// What a build must know before the tool exists: which files it will read and write. A plugin can neither run the
/// tool at this stage nor link a YAML parser, so this skims the configuration, and errs towards too many inputs.
struct ProjectOutline {
    struct Fault: Error, CustomStringConvertible {
        let description: String
    }

    private let target: URL
    private let project: URL
    let configuration: URL
    /// The configuration's keys and values, in order, without quotes or comments.
    private let scalars: [String]

    private var root: URL { configuration.deletingLastPathComponent() }

    /// Uses the nearest configuration at or above a target's folder, or else its project's.
    init(target: URL, project: URL) throws {
        self.target = target.standardized
        self.project = project.standardized
        let nearest: [URL]? = (self.target.ancestry + self.project.ancestry).lazy
            .map { Self.entries(named: ["stubwright.yaml", "stubwright.yml"], in: $0) }.first { !$0.isEmpty }
        guard let nearest, let found = nearest.first else {
            throw Fault(
                description: "there is no stubwright.yaml in \(target.path) or above it; "
                    + "run `stubwright init` in \(project.path)")
        }
        guard nearest.count == 1 else {
            throw Fault(description: "\(found.path) and \(nearest[1].path) are both configurations; merge them")
        }
        guard try found.resolvingSymlinksInPath().resourceValues(forKeys: [.isRegularFileKey]).isRegularFile == true
        else { throw Fault(description: "\(found.path) is not a plain file") }
        configuration = found
        scalars = try Self.scalars(in: try String(contentsOf: found, encoding: .utf8))
    }

    /// An Xcode target is only a list of files, some of which other targets may share. Its folder is the one of its
    /// name that holds any of its Swift files, or else the one that holds most of them.
    init(xcodeTarget name: String, files: [URL], project: URL) throws {
        let sources: [URL] = files.filter { $0.pathExtension == "swift" }.map(\.standardized)
        // Only the folders that tell one target from another, each once for every file in it, outermost first.
        let folders: [URL] = sources.sorted { $0.path < $1.path }
            .flatMap { $0.ancestry.dropFirst().reversed() }.filter { !$0.holds(project.standardized) }
        let counts: [String: Int] = Dictionary(folders.map { ($0.path, 1) }, uniquingKeysWith: +)
        let most: Int? = counts.values.max()
        let folder: URL? = folders.first { $0.lastPathComponent == name } ?? folders.last { counts[$0.path] == most }
        try self.init(target: folder ?? project.appendingPathComponent(name), project: project)
    }

    /// Those that the configuration puts in the target's folder, or all of them if it puts none there.
    func outputs() throws -> [URL] {
        let all: [URL] = zip(scalars, scalars.dropFirst()).filter { $0 == "output" && $1.hasSuffix(".swift") }
            .map { resolved($1) }
        guard !all.isEmpty else {
            throw Fault(description: "\(configuration.path) lists no .swift file as an `output` under `generate`")
        }
        let own: [URL] = all.filter(target.holds)
        return own.isEmpty ? all : own
    }

    /// The conventional places, and the folder of each path that the configuration mentions, since a contract may
    /// refer to the files beside it.
    func inputs(buildingIn work: URL) -> [URL] {
        let mentioned: [URL] = scalars.filter { $0.contains("/") || $0.contains(".") || $0.contains("*") }.compactMap {
            guard !$0.hasSuffix(".swift") else { return nil }
            let fixed: Substring = $0.prefix { !"*?[{".contains($0) }
            let isPattern: Bool = fixed.count < $0.count
            let place: URL = resolved(isPattern ? fixed + "_" : $0)
            guard isPattern || FileManager.default.fileExists(atPath: place.path) else { return nil }
            return Self.isFolder(place) ? place : place.deletingLastPathComponent()
        }
        var files: Set<String> = [configuration.path]
        // What a build writes must not be its input, wherever the user has put the build folder.
        let built: [URL] = work.resolvingSymlinksInPath().ancestry.filter { folder in
            ![root, target, project].contains { folder.holds($0.resolvingSymlinksInPath()) }
        }
        var visited: Set<String> = Set(["/"] + built.map(\.path))
        for place in Self.entries(named: ["contracts", "fixtures", "stubwright-baseline.json"], in: root) + mentioned {
            Self.collect(place, into: &files, visited: &visited)
        }
        return files.sorted().map { URL(fileURLWithPath: $0) }
    }

    /// In any letter case, as the tool takes them.
    private static func entries(named names: [String], in folder: URL) -> [URL] {
        ((try? FileManager.default.contentsOfDirectory(atPath: folder.path)) ?? []).sorted()
            .filter { names.contains($0.lowercased()) }.map { folder.appendingPathComponent($0) }
    }

    private func resolved(_ path: String) -> URL {
        (path.hasPrefix("/") ? URL(fileURLWithPath: path) : root.appendingPathComponent(path)).standardized
    }

    /// Passes over dotfiles, `.build` among them, and over source code and Xcode's own folders, which the tool
    /// never reads.
    private static func collect(_ place: URL, into files: inout Set<String>, visited: inout Set<String>) {
        guard !["swift", "xcodeproj", "xcworkspace", "xcassets"].contains(place.pathExtension) else { return }
        guard isFolder(place) else {
            if FileManager.default.fileExists(atPath: place.path) { files.insert(place.path) }
            return
        }
        guard visited.insert(place.resolvingSymlinksInPath().path).inserted else { return }
        for name in (try? FileManager.default.contentsOfDirectory(atPath: place.path)) ?? [] where !name.hasPrefix(".")
        {
            collect(place.appendingPathComponent(name), into: &files, visited: &visited)
        }
    }

    private static func isFolder(_ place: URL) -> Bool {
        var isFolder: ObjCBool = false
        return FileManager.default.fileExists(atPath: place.path, isDirectory: &isFolder) && isFolder.boolValue
    }

    private static func scalars(in text: String) throws -> [String] {
        // A comment, a scalar in either kind of quotes, or a plain one, which may have spaces inside.
        let pattern =
            #"(?<!\S)#.*|"([^"\n]*)"|'([^'\n]*)'|((?!- )[^\s:,\[\]{}](?:[^\s:,\[\]{}]| +(?=[^\s#:,\[\]{}]))*)"#
        let matches: [NSTextCheckingResult] = try NSRegularExpression(pattern: pattern)
            .matches(in: text, range: NSRange(text.startIndex..., in: text))
        return matches.flatMap { match in (1...3).compactMap { Range(match.range(at: $0), in: text) } }
            .map { String(text[$0]) }
    }
}

extension URL {
    /// This path, and then each folder above it.
    fileprivate var ancestry: [URL] {
        Array(sequence(first: self) { $0.pathComponents.count > 1 ? $0.deletingLastPathComponent() : nil })
    }

    fileprivate func holds(_ other: URL) -> Bool { other.pathComponents.starts(with: pathComponents) }
}
