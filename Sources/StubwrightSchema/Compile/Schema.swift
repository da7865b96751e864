import StubwrightDocument
import StubwrightHTTP

/// A schema, compiled when first needed. It is one pointer into its `Validator`'s memory, with no reference counting,
/// so it is valid only while that validator lives, and only on the thread that is using it.
package struct Schema: Hashable {
    struct Storage {
        /// The kinds of value that pass with nothing more to check. Empty until compiled.
        var uncheckedKinds: TypeSet = []
        var keywords: UnsafePointer<Keywords>?
        let source: Cursor
        let document: Unmanaged<Document>
        let compiler: Unmanaged<Compiler>
    }

    let storage: UnsafeMutablePointer<Storage>

    var source: Cursor { storage.pointee.source }
    var compiler: Compiler { storage.pointee.compiler.takeUnretainedValue() }

    package static func == (left: Schema, right: Schema) -> Bool { left.source == right.source }

    package func hash(into hasher: inout Hasher) { hasher.combine(source) }

    /// Where it is written. Annotations such as `example` and `default` are read from here.
    package var node: Node { storage.pointee.document.takeUnretainedValue().node(source) }

    package var keywords: Keywords { compiled.pointee }

    @inline(__always)
    var compiled: UnsafePointer<Keywords> {
        storage.pointee.keywords ?? compiler.compile(self)
    }

    /// The schema at another place of the same contract.
    package func neighbor(at node: Node) -> Schema { compiler.schema(at: node) }

    /// Why this schema cannot be used, if it cannot. Its subschemas answer for themselves.
    package var defect: Finding? { compiled.pointee.defect?.takeUnretainedValue().finding }

    /// The value of `const`, or else those of `enum`.
    package var listedValues: [Node]? {
        compiled.pointee.constant.map { [node.document.node($0)] }
            ?? compiled.pointee.enumeration.map { node.document.node($0).items }
    }

    /// The name of the component that this schema is, or is written in.
    package var ownerName: String? {
        let path: [String] = node.path
        let container: Int? = path.indices.dropLast().last { index in
            ["$defs", "definitions"].contains(path[index]) || (path[index] == "schemas" && index == 1)
        }
        return container.map { path[$0 + 1] }
    }

    /// What to call a branch of a union: the component or file that it refers to, else its title.
    package var name: String? {
        guard let reference = node["$ref"]?.string else { return node["title"]?.string }
        let (file, fragment): (String, String?) = reference.split(atFirst: "#")
        if let last = JSONPointer.steps(of: (fragment ?? "").percentDecoded)?.last { return last }
        return file.isEmpty ? fragment : file.split(atEach: "/").last?.split(atFirst: ".").before
    }
}

final class Defect {
    let finding: Finding

    init(_ finding: Finding) { self.finding = finding }
}
