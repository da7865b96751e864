import Testing

private struct Dog: Decodable { let bark: Int }
private struct Cat: Decodable { let purr: String }
private enum Key: CodingKey { case kind }

private enum Pet: Decodable {
    case dog(Dog)
    case cat(Cat)

    init(from decoder: any Decoder) throws {
        switch try decoder.container(keyedBy: Key.self).decode(String.self, forKey: .kind) {
        case "dog": self = .dog(try Dog(from: decoder))
        case "cat": self = .cat(try Cat(from: decoder))
        default: throw DecodingError.dataCorrupted(.init(codingPath: decoder.codingPath, debugDescription: "no pet"))
        }
    }
}

private enum AnyPet: Decodable {
    case known(Pet)
    case other

    init(from decoder: any Decoder) throws {
        let kind = try decoder.container(keyedBy: Key.self).decode(String.self, forKey: .kind)
        self = ["dog", "cat"].contains(kind) ? .known(try Pet(from: decoder)) : .other
    }
}

/// The ways in which contracts write one union.
enum UnionStyle: CaseIterable {
    case constants, discriminator, baseType

    func yaml(withFish: Bool) -> String {
        let names = ["dog", "cat"] + (withFish ? ["fish"] : [])
        let keys = ["dog": "bark: {type: integer}", "cat": "purr: {type: string}", "fish": "fins: {type: number}"]
        let branches = names.map { name in
            let tag = self == .constants ? "{const: \(name)}" : "{type: string}"
            let key = keys[name] ?? ""
            let object =
                "{type: object, required: [kind, \(key.prefix(4))], properties: {kind: \(tag), \(key), tame: {type: boolean}}}"
            return "\(name): " + (self == .baseType ? "{allOf: [@Pet, \(object)]}" : object)
        }
        let union = "oneOf: [\(names.map { "@" + $0 }.joined(separator: ", "))]"
        let pet =
            switch self {
            case .constants: union
            case .discriminator: union + ", discriminator: {propertyName: kind}"
            case .baseType:
                "type: object, required: [kind], properties: {kind: {type: string}}, discriminator: {propertyName: kind}"
            }
        return answering("{type: array, items: @Pet}", components: "Pet: {\(pet)}, " + branches.joined(separator: ", "))
    }
}

extension App {
    /// Behind a discriminator, a break may be `undecided-change`, since the validator does not go by the tag.
    fileprivate func isBroken(by edits: KeyValuePairs<String, String>) throws -> Bool {
        !Set(try rules(after: edits)).isDisjoint(with: ["breaking-response", "undecided-change"])
    }
}

@Suite struct UnionNeedTests {
    @Test(arguments: UnionStyle.allCases, [false, true])
    func eachBranchIsHeldToItsOwnCase(style: UnionStyle, hasFallback: Bool) throws {
        let app = try App(style.yaml(withFish: false))
        #expect((hasFallback ? app.decodes([AnyPet].self) : app.decodes([Pet].self)) == [])
        #expect(try app.isBroken(by: ["[kind, bark]": "[kind]"]))
        #expect(try app.isBroken(by: ["purr: {type: string}": "purr: {type: integer}"]))
        #expect(try app.rules(after: ["boolean": "string"]) == [])
        #expect(try app.rules(after: [app.yaml: style.yaml(withFish: true)]) == (hasFallback ? [] : breaksResponse))
    }

    @Test(arguments: UnionStyle.allCases)
    func oneStructMayReadEveryBranch(style: UnionStyle) throws {
        struct Flat: Decodable {
            let bark: Int?
            let purr: String?
        }
        let app = try App(style.yaml(withFish: false))
        #expect(app.decodes([Flat].self) == [])
        #expect(try app.rules(after: ["[kind, bark]": "[kind]", "boolean": "string"]) == [])
        #expect(try app.isBroken(by: ["integer": "string"]))
    }

    @Test func branchesThatAreTriedInTurnStayWhole() throws {
        enum Either: Decodable {
            case dog(Dog)
            case cat(Cat)

            init(from decoder: any Decoder) throws {
                self = try (try? Dog(from: decoder)).map(Self.dog) ?? .cat(Cat(from: decoder))
            }
        }
        let app = try App(UnionStyle.constants.yaml(withFish: false))
        #expect(app.decodes([Either].self) == [])
        #expect(try app.rules(after: ["[kind, bark]": "[kind]"]) == breaksResponse)
    }
}
