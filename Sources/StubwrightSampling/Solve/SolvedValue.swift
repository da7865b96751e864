import StubwrightDocument
import StubwrightSchema

/// A value that the solver found, with the requirements and the choices behind each part of it.
final class SolvedValue {
    struct Child {
        let step: Step
        let value: SolvedValue
    }

    let json: JSON
    let requirements: Requirements
    let merged: MergedSchema
    let children: [Child]
    /// The number of values in it, itself included.
    let size: Int

    init(_ json: JSON, requirements: Requirements, merged: MergedSchema, children: [Child] = []) {
        self.json = json
        self.requirements = requirements
        self.merged = merged
        self.children = children
        size = children.reduce(1) { $0 + $1.value.size }
    }

    convenience init(isObject: Bool, children: [Child], requirements: Requirements, merged: MergedSchema) {
        let json: JSON =
            isObject
            ? .object(children.map { JSON.Member($0.step.key ?? "", $0.value.json) })
            : .array(children.map(\.value.json))
        self.init(json, requirements: requirements, merged: merged, children: children)
    }

    var isObject: Bool { json.type == .object }

    subscript(key: String) -> SolvedValue? { children.first { $0.step.key == key }?.value }
}

extension JSON {
    /// The narrowest type, going by a number's spelling.
    package var type: TypeSet {
        switch self {
        case .null: .null
        case .boolean: .boolean
        case .number(let text): text.withUTF8Bytes { Number($0).isInteger } ? .integer : .number
        case .string: .string
        case .array: .array
        case .object: .object
        }
    }
}
