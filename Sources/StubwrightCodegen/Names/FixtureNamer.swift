import StubwrightContract
import StubwrightDocument
import StubwrightResponder

/// Chooses the `name`s of one operation's new fixtures in a configuration, so that `MemberNamer` finds no clash.
package struct FixtureNamer {
    /// The members of the contract's own responses.
    private let declared: Set<String>
    private var taken: Set<String>
    /// The last number that was put after each name.
    private var numbers: [String: Int] = [:]

    /// `existing` are the fixtures that the operation has already.
    package init(declared: [ResponseKey], existing: [ResponseFixture]) {
        self.declared = Set(declared.map { MemberName.of($0) })
        taken = MemberName.reserved.union(["", "self", "init"] + existing.map { MemberName.of($0) })
    }

    package static func statusName(of key: ResponseKey) -> String { MemberName.of(key) }

    /// Nil where the file's `stem` serves. A response's only fixture takes that response's place, under its name.
    package mutating func name(forStem stem: String, folder: String, key: ResponseKey, isOnly: Bool) -> String? {
        let status: String = MemberName.of(key)
        if isOnly, taken.insert(status).inserted { return status }
        let own: String = Identifier.camelCase(stem)
        let wanted: [String] = [
            own, Identifier.camelCase("\(folder) \(stem)"), Identifier.camelCase("\(stem) \(status)"),
        ]
        var name: String = wanted.first(where: isFree) ?? own
        while !isFree(name) {
            numbers[wanted[2], default: 1] += 1
            name = "\(wanted[2])\(numbers[wanted[2], default: 1])"
        }
        taken.insert(name)
        return name == own ? nil : name
    }

    private func isFree(_ name: String) -> Bool {
        !taken.contains(name) && !declared.contains(name)
    }
}
