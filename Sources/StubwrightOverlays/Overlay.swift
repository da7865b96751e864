import StubwrightDocument

/// An OpenAPI Overlay: corrections to a description, kept in a file of their own.
package struct Overlay: Sendable {
    private let root: Node

    /// The file that the overlay says it is for, as written.
    package var extends: Node? { root["extends"].flatMap { $0.kind == .string ? $0 : nil } }

    package init(_ document: Document) throws(Finding) {
        root = document.root
        if let repeated = document.duplicateKeyFindings.first {
            throw Finding(.invalidOverlay, repeated.message, at: repeated.location, notes: repeated.notes)
        }
        guard let version = root["overlay"] else {
            throw root.fault("this is not an overlay: it has no \"overlay\" key with a version, such as 1.0.0")
        }
        guard [["1"], ["1", "0"], ["1", "1"]].contains((version.scalarText ?? "").split(atEach: ".").prefix(2)) else {
            throw version.fault("the version is \(version.brief); overlays of 1.0 and 1.1 can be read")
        }
        try root.requireKeys(among: ["overlay", "info", "extends", "actions"])
        guard let actions = root["actions"], !actions.items.isEmpty else {
            throw (root["actions"] ?? root).fault("an overlay needs a list of \"actions\"")
        }
    }

    /// Applies the actions in order. Every value of the result is located in the file that it was written in.
    package func applied(to document: Document) throws(Finding) -> Document {
        try DeepStack.run {
            Result { () throws(Finding) -> Document in
                let whole = EditableValue(document.root)
                for action in root["actions"]?.items ?? [] {
                    try Self.apply(action, to: whole, in: document.source.path)
                }
                return try whole.document(from: document.source)
            }
        }.get()
    }

    private static func apply(_ action: Node, to whole: EditableValue, in file: String) throws(Finding) {
        try action.requireKeys(among: ["target", "description", "update", "remove", "copy"])
        guard let target = action["target"] else { throw action.fault("this action has no \"target\"") }
        if let remove = action["remove"], remove.bool == nil {
            throw remove.fault("\"remove\" must be true or false, not \(remove.brief)")
        }
        let targets: [EditableValue] = try select(target, from: whole, in: file)
        if action["remove"]?.bool == true {
            guard !targets.contains(whole) else { throw target.fault("the whole document cannot be removed") }
            for value in targets { value.remove() }
            return
        }
        let update: Node = try Self.update(of: action, from: whole, in: file)
        if let misfit = targets.first(where: { !$0.canBeUpdated(with: update) }) {
            throw (action["update"] ?? action).fault(
                "the target is \(misfit.kind.noun), so it cannot be updated with \(update.kind.noun)",
                notes: [Note("the target is here", at: misfit.keyLocation)])
        }
        // The update of one target may have replaced another inside it.
        for (value, selected) in zip(targets, targets.map(\.node)) where value.node == selected {
            value.update(with: update)
        }
    }

    private static func update(of action: Node, from whole: EditableValue, in file: String) throws(Finding) -> Node {
        guard let copy = action["copy"] else {
            if let update = action["update"] { return update }
            throw action.fault("this action does nothing: give it \"update\", \"copy\" or \"remove: true\"")
        }
        guard action["update"] == nil else { throw copy.fault("an action takes \"update\" or \"copy\", not both") }
        let sources: [EditableValue] = try select(copy, from: whole, in: file)
        guard sources.count == 1 else { throw copy.fault("\"copy\" must match one value, not \(sources.count)") }
        return try sources[0].current()
    }

    private static func select(_ query: Node, from whole: EditableValue, in file: String) throws(Finding)
        -> [EditableValue]
    {
        guard let text = query.string?.trimmed else {
            throw query.fault("this must be a JSONPath, not \(query.brief)")
        }
        var path: JSONPath
        var reached: [EditableValue] = []
        var missed: JSONPath.Segment?
        do {
            path = try JSONPathParser.parse(text)
            let found: [EditableValue] = try path.select(from: whole)
            guard found.isEmpty else { return found }
            while reached.isEmpty {
                missed = path.segments.popLast()
                reached = try path.select(from: whole)
            }
        } catch {
            throw query.fault("this JSONPath cannot be used: \(error.reason)")
        }
        let prefix = String(decoding: text.utf8.prefix(missed?.offset ?? 0), as: UTF8.self)
        var note = Note("it matches as far as \(prefix)", at: reached[0].keyLocation)
        if let reference = reached.lazy.compactMap({ $0["$ref"]?.node }).first, let address = reference.string {
            let isLocal: Bool = address.split(atFirst: "#").before.isEmpty
            note.location = reference.location
            note.message +=
                ", but a JSONPath does not follow a $ref: "
                + (isLocal ? "aim at \(address) itself" : "aim at that file from an overlay that `extends` it")
        } else if case .name(let name)? = missed?.selectors.first,
            let near = Spelling.suggestion(for: name, among: reached.flatMap(\.children).compactMap(\.key?.string))
        {
            note.message += "; did you mean \(near.quoted)?"
        }
        throw query.fault("this target matches nothing in \(file)", notes: [note])
    }
}

extension Node {
    fileprivate func fault(_ message: String, notes: [Note] = []) -> Finding {
        Finding(.invalidOverlay, message, at: self, notes: notes)
    }

    /// A misspelled `update` would otherwise drop a correction in silence.
    fileprivate func requireKeys(among known: [String]) throws(Finding) {
        guard kind == .object else { throw fault("this must be an object, not \(brief)") }
        for member in members where !known.contains(member.name) && !member.name.hasPrefix("x-") {
            let hint: String =
                Spelling.suggestion(for: member.name, among: known).map { "did you mean \($0.quoted)?" }
                ?? "use \(known.listed("or"))"
            throw member.key.fault("unknown key \(member.key.brief); \(hint)")
        }
    }
}
