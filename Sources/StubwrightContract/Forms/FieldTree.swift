import StubwrightDocument
import StubwrightHTTP

/// A value as a URL or a form carries it: some structure, but only text at the leaves.
/// `FieldTyping` gives the text its types.
final class FieldTree {
    struct Leaf {
        enum Form {
            case text
            /// Declared to be JSON, by the contract or by a part's own header.
            case json
            /// An uploaded file, which is never a number, whatever it holds.
            case file
        }

        let slice: SourceSlice
        let escaping: Escaping
        var form: Form = .text
    }

    struct Member {
        let name: String
        let offset: Int
        let tree: FieldTree
    }

    /// Far more than any API nests its keys, and little enough to recurse on any thread.
    static let deepest: Int = 32

    let offset: Int
    /// One for each time that the name was given.
    var leaves: [Leaf] = []
    /// Set where the text itself showed a list, even an empty one.
    var items: [FieldTree]?
    private(set) var members: [Member] = []
    /// Whether this is an object even if it has no members.
    var isObject: Bool = false
    private var places: [[UInt8]: Int] = [:]

    init(at offset: Int) { self.offset = offset }

    convenience init(_ slice: SourceSlice, escaping: Escaping, form: Leaf.Form = .text) {
        self.init(at: slice.offset)
        leaves = [Leaf(slice: slice, escaping: escaping, form: form)]
    }

    /// The member of this name, made if it is new.
    func member(_ name: String, key: Int, value: Int) -> FieldTree {
        if let known = self[name] { return known }
        places[Array(name.utf8)] = members.count
        members.append(Member(name: name, offset: key, tree: FieldTree(at: value)))
        return members[members.count - 1].tree
    }

    subscript(name: String) -> FieldTree? { places[Array(name.utf8)].map { members[$0].tree } }

    func append(_ item: FieldTree) {
        if items == nil { items = [] }
        items?.append(item)
    }

    /// The tree that `keys` lead to from here, made as needed. As in Rails, `a[][x]` adds to the last item of `a`
    /// until that has an `x`, and then starts a new one.
    func descendant(_ keys: [String], for pair: NamedSlice) throws(Finding) -> FieldTree {
        guard keys.count <= Self.deepest else {
            throw Finding(
                .limit, "a name nests more than \(Self.deepest) deep, which is more than can be checked",
                at: pair.key.location)
        }
        var tree: FieldTree = self
        for index in keys.indices {
            let offset: Int = index == keys.endIndex - 1 ? pair.value.offset : pair.key.offset
            guard keys[index].isEmpty else {
                tree = tree.member(keys[index], key: pair.key.offset, value: offset)
                continue
            }
            let rest: ArraySlice<String> = keys[(index + 1)...]
            let isTaken: Bool = rest.reduce(tree.items?.last) { $0?[$1] } != nil
            if tree.items?.last == nil || isTaken { tree.append(FieldTree(at: offset)) }
            tree = tree.items?.last ?? tree
        }
        return tree
    }
}
