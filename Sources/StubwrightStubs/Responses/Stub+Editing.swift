import Foundation
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

/// Changes to a JSON body. The result is checked against the contract, for the faults that the fixture did not have.
extension Stub {
    /// Replaces the value at a JSON Pointer such as `/rewards/0/type`. Nil is null. A pointer that leads to nothing
    /// fails the test.
    public func setting(_ pointer: String, to value: (any Encodable)?, encoder: JSONEncoder = JSONEncoder()) -> Stub {
        edited(at: pointer, value: value, encoder: encoder, as: Edit.replace)
    }

    /// Adds a property, or an item before the one at that position. `/rewards/-` is the end of an array.
    public func adding(_ pointer: String, _ value: (any Encodable)?, encoder: JSONEncoder = JSONEncoder()) -> Stub {
        edited(at: pointer, value: value, encoder: encoder, as: Edit.add)
    }

    /// Removes the property or item at a JSON Pointer.
    public func removing(_ pointer: String) -> Stub { edited(at: pointer, .remove) }

    private enum Edit {
        case replace(JSON)
        case add(JSON)
        case remove
    }

    private func edited(at pointer: String, value: (any Encodable)?, encoder: JSONEncoder, as edit: (JSON) -> Edit)
        -> Stub
    {
        guard let value else { return edited(at: pointer, edit(.null)) }
        guard let node = Self.encoded(value, by: encoder) else {
            return failing("the value for \(pointer.quoted) cannot be encoded")
        }
        return edited(at: pointer, edit(JSON(node)))
    }

    private func edited(at pointer: String, _ edit: Edit) -> Stub {
        guard let root = try? Body(bytes: response.body).json().root else {
            return failing("its body is not JSON, so \(pointer.quoted) cannot be changed")
        }
        let steps: [String] = JSONPointer.steps(of: pointer) ?? JSONPointer.steps(of: "/" + pointer) ?? []
        var node: Node = root
        for (index, step) in steps.enumerated() {
            if case .add = edit, index == steps.count - 1,
                node.kind == .object || (node.kind == .array && ["-", String(node.count)].contains(step))
            {
                break
            }
            guard let child = node.child(step) else {
                let near: String? = Spelling.suggestion(for: step, among: node.members.map(\.name))
                let hint: String = near.map { "did you mean \($0.quoted)?" } ?? "`adding` makes a new value"
                return failing(
                    "its body has nothing at \(JSONPointer.text(of: Array(steps[...index])).quoted); \(hint)")
            }
            node = child
        }
        let json: JSON? = DeepStack.run(over: root) { Self.applying(edit, at: steps[...], to: JSON(root)) }
        return changed { stub in
            stub.startEditing()
            stub.edits?.changes.append(Self.change(madeBy: edit, at: steps, in: root))
            stub.response.body = Array((json?.text() ?? "").utf8)
            stub.response.origin = .test
        }
    }

    private static func change(madeBy edit: Edit, at steps: [String], in root: Node) -> EditHistory.Change {
        let parent: [String] = steps.dropLast()
        guard let last = steps.last, let array = root.node(at: JSONPointer.text(of: parent)), array.kind == .array
        else { return .wrote(steps) }
        let index: Int = Int(last) ?? array.count
        switch edit {
        case .replace: return .wrote(steps)
        case .add: return .inserted(index, into: parent)
        case .remove: return .removed(index, from: parent)
        }
    }

    /// Every step but the last of an addition is known to exist.
    private static func applying(_ edit: Edit, at steps: ArraySlice<String>, to value: JSON?) -> JSON? {
        guard let step = steps.first else {
            switch edit {
            case .replace(let new), .add(let new): return new
            case .remove: return nil
            }
        }
        guard case .array(var items) = value else {
            var object: JSON? = value
            object?[step] = applying(edit, at: steps.dropFirst(), to: value?[step])
            return object
        }
        let index: Int = Int(step) ?? items.count
        if case .add(let new) = edit, steps.count == 1 {
            items.insert(new, at: index)
        } else {
            let new: JSON? = applying(edit, at: steps.dropFirst(), to: items[index])
            items.replaceSubrange(index...index, with: new.map { [$0] } ?? [])
        }
        return .array(items)
    }
}
