import Foundation
import StubwrightDocument
import Testing

@testable import StubwrightProject

private let globbedFiles = [
    "user.json", "User-2.JSON", "users/list.json", "users/deep/list.yaml", "[id].json", "cafe\u{301}.json", "{a,b}/x",
]

@Test(arguments: [
    "user*.json", "*ser-?.json", "**/list.{json,yaml}", "users", "*", "[uU]ser*", "caf\u{E9}.*", "{a,b}",
    "*[[]id].json",
])
func anIndexHidesNoMatch(pattern: String) throws {
    let root = FileManager.default.temporaryDirectory.appendingPathComponent(UUID().uuidString)
    defer { try? FileManager.default.removeItem(at: root) }
    for file in globbedFiles.map({ root.appendingPathComponent($0) }) {
        try FileManager.default.createDirectory(at: file.deletingLastPathComponent(), withIntermediateDirectories: true)
        try Data().write(to: file)
    }
    let glob = Glob(pattern, in: root.path)
    let index = FolderIndex(of: root.path, in: Disk())
    let all = index.contents.files.map(\.path)
    let matching = all.filter(glob.matches)
    #expect(!matching.isEmpty)
    #expect(index.candidates(for: glob).map(\.path).filter(glob.matches) == matching)
    let set = GlobSet([glob, Glob("other/*.json", in: root.path)])
    #expect(all.filter { set.last(matching: $0) != nil } == matching)
}

@Test(arguments: [
    (".", "a/b", "a/b"), ("a", ".", "a"), ("a/", ".", "a"), (".", "", "."), ("/", "a", "/a"), ("a", "../b", "b"),
    ("a", "/b//c", "/b/c"), ("a", ".../.b", "a/.../.b"), ("/a", "b/", "/a/b"), (".", "./a/.", "a"),
])
func aJoinedPathHasOneSpelling(folder: String, path: String, expected: String) {
    #expect(Path.join(folder, path) == expected)
}
