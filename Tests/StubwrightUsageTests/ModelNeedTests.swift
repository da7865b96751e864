import StubwrightStubs
import Testing

private enum Closed: String, Decodable { case new, paid }

private enum Open: String, Decodable {
    case new, paid, unknown

    init(from decoder: any Decoder) throws { self = Open(rawValue: try String(from: decoder)) ?? .unknown }
}

/// Swallows any error, as the items of a lossy list do.
private struct Lossy<Value: Decodable>: Decodable {
    let value: Value?

    init(from decoder: any Decoder) { value = try? Value(from: decoder) }
}

private indirect enum AnyJSON: Decodable {
    case text(String)
    case number(Double)
    case flag(Bool)
    case list([AnyJSON])
    case map([String: AnyJSON])
    case null

    init(from decoder: any Decoder) throws {
        let value = try decoder.singleValueContainer()
        if let text = try? value.decode(String.self) {
            self = .text(text)
        } else if let number = try? value.decode(Double.self) {
            self = .number(number)
        } else if let flag = try? value.decode(Bool.self) {
            self = .flag(flag)
        } else if let list = try? value.decode([Self].self) {
            self = .list(list)
        } else {
            self = (try? value.decode([String: Self].self)).map(Self.map) ?? .null
        }
    }
}

private struct Holder<Value: Decodable>: Decodable { let value: Value }

private func app(_ type: (some Decodable).Type, _ schema: String, components: String = "") throws -> App {
    let app = try App(answering(schema, components: components))
    #expect(app.decodes(type) == [])
    return app
}

private func holding(_ type: (some Decodable).Type, _ schema: String) throws -> App {
    func made<Value: Decodable>(_: Value.Type) throws -> App {
        try app(Holder<Value>.self, "{type: object, required: [value], properties: {value: \(schema)}}")
    }
    return try made(type)
}

@Suite struct ModelNeedTests {
    @Test func anEnumIsClosedUnlessItHasAFallback() throws {
        let schema = "{type: string, enum: [new, paid]}"
        #expect(try holding(Closed.self, schema).rules(after: ["paid]": "paid, void]"]) == breaksResponse)
        #expect(try holding(Open.self, schema).rules(after: ["paid]": "paid, void]"]) == [])
        #expect(try holding(Lossy<Closed>.self, schema).rules(after: ["paid]": "paid, void]"]) == [])
        #expect(try holding(Open.self, schema).rules(after: [schema: "{type: integer}"]) == breaksResponse)
    }

    @Test func anOptionalMayBeAbsentOrNullButKeepsItsType() throws {
        struct Maybe: Decodable { let value: Int? }
        let app = try app(Maybe.self, "{type: object, required: [value], properties: {value: {type: integer}}}")
        #expect(try app.rules(after: ["required: [value], ": "", "type: integer": "type: [integer, 'null']"]) == [])
        #expect(try app.rules(after: ["type: integer": "type: string"]) == breaksResponse)
    }

    @Test func aNumberIsAsWideAsItsSwiftType() throws {
        let schema = "{type: integer, minimum: 0, maximum: 100}"
        #expect(try holding(Int.self, schema).rules(after: ["100": "9000"]) == [])
        #expect(try holding(UInt8.self, schema).rules(after: ["100": "9000"]) == breaksResponse)
        #expect(try holding(Int.self, schema).rules(after: ["integer": "number"]) == breaksResponse)
        #expect(try holding(Double.self, schema).rules(after: ["integer": "number"]) == [])
        #expect(try holding(Lossy<Int>.self, schema).rules(after: ["integer": "number"]) == breaksResponse)
    }

    @Test func aStringThatIsParsedKeepsItsForm() throws {
        let schema = "{type: string, format: uuid}"
        #expect(try holding(UUID.self, schema).rules(after: [", format: uuid": ""]) == breaksResponse)
        #expect(try holding(Lossy<UUID>.self, schema).rules(after: [", format: uuid": ""]) == breaksResponse)
        #expect(try holding(String.self, "{type: string, maxLength: 9}").rules(after: ["h: 9": "h: 99"]) == [])
    }

    @Test func whatHoldsAnyJSONStaysWhole() throws {
        let schema = "{type: object, required: [size], properties: {size: {type: integer}}}"
        #expect(try holding(AnyJSON.self, schema).rules(after: ["integer": "string"]) == breaksResponse)
        #expect(try holding([String: AnyJSON].self, schema).rules(after: ["[size]": "[]"]) == breaksResponse)
    }

    @Test func aDictionaryOverPropertiesIsBrokenByANewOneOfAnotherType() throws {
        let app = try holding([String: Int].self, "{type: object, properties: {a: {type: integer}}}")
        #expect(try app.rules(after: ["{a: ": "{b: {type: integer}, a: "]) == [])
        #expect(try app.rules(after: ["{a: ": "{b: {type: string}, a: "]) == breaksResponse)
    }

    @Test func anItemThatIsDroppedInSilenceIsBroken() throws {
        struct Item: Decodable {
            let id: Int
            let state: Closed
        }
        let properties = "{id: {type: integer}, state: {enum: [new, paid]}, more: {type: boolean}}"
        let app = try holding(
            [Lossy<Item>].self, "{type: array, items: {type: object, required: [id, state], properties: \(properties)}}"
        )
        #expect(try app.rules(after: ["[id, state]": "[id]"]) == breaksResponse)
        #expect(try app.rules(after: ["paid]": "paid, void]"]) == breaksResponse)
        #expect(try app.rules(after: ["boolean": "string"]) == [])
    }

    @Test func aListThatIsReadByPositionStaysWhole() throws {
        struct Point: Decodable {
            let x: Double
            let y: Double

            init(from decoder: any Decoder) throws {
                var list = try decoder.unkeyedContainer()
                (x, y) = (try list.decode(Double.self), try list.decode(Double.self))
            }
        }
        let schema = "{type: array, minItems: 2, items: {type: number}}"
        #expect(try holding(Point.self, schema).rules(after: ["minItems: 2, ": ""]) == breaksResponse)
        #expect(try holding([Double].self, schema).rules(after: ["minItems: 2, ": ""]) == [])
    }

    @Test func aRecursiveModelIsHeldAtEveryDepth() throws {
        struct Comment: Decodable {
            let text: String
            let replies: [Comment]?
        }
        let app = try app(
            Comment.self, "@Comment",
            components: "Comment: {type: object, required: [text], properties: "
                + "{text: {type: string}, votes: {type: integer}, replies: {type: array, items: @Comment}}}")
        #expect(try app.rules(after: ["integer": "boolean"]) == [])
        #expect(
            try app.rules(after: [
                "items: {$ref: '#/components/schemas/Comment'}":
                    "items: {type: object, properties: {text: {type: string}}}"
            ]).contains("breaking-response"))
    }

    @Test func everyModelOfAResponseIsSatisfied() throws {
        struct Title: Decodable { let title: String }
        struct Count: Decodable { let count: Int }
        let app = try app(
            Title.self,
            "{type: object, required: [title, count, more], properties: "
                + "{title: {type: string}, count: {type: integer}, more: {type: boolean}}}")
        #expect(try app.rules(after: ["count, more]": "more]"]) == [])
        app.decodes(Count.self)
        #expect(try app.rules(after: ["count, more]": "more]"]) == breaksResponse)
        #expect(try app.rules(after: ["[title, ": "["]) == breaksResponse)
        #expect(try app.rules(after: [", more]": "]"]) == [])
    }

    @Test func keysAreFollowedThroughAKeyStrategy() throws {
        struct User: Decodable {
            let firstName: String
            let nickName: String?
        }
        let app = try App(
            answering(
                "{type: object, required: [first_name, age], properties: {first_name: {type: string}, age: {type: integer}}}"
            ))
        let decoder = JSONDecoder()
        decoder.keyDecodingStrategy = .convertFromSnakeCase
        #expect(app.decodes(User.self, decoder: decoder) == [])
        #expect(try app.rules(after: ["[first_name, ": "["]) == breaksResponse)
        #expect(try app.rules(after: ["integer": "boolean"]) == [])
        // The contract has no nickname yet, and the model would read one.
        #expect(try app.rules(after: ["age: {": "nick_name: {type: string}, age: {"]) == [])
        #expect(try app.rules(after: ["age: {": "nick_name: {type: integer}, age: {"]) == breaksResponse)
    }

    @Test(arguments: ["{enum: [text, video]}", "{type: string}"])
    func aKeyThatIsReadForOnlyOneValueOfAnotherIsKept(kind: String) throws {
        struct Post: Decodable {
            let seconds: Int?

            enum CodingKeys: CodingKey { case kind, seconds }

            init(from decoder: any Decoder) throws {
                let keys = try decoder.container(keyedBy: CodingKeys.self)
                let isVideo = try keys.decode(String.self, forKey: .kind) == "video"
                seconds = isVideo ? try keys.decode(Int.self, forKey: .seconds) : nil
            }
        }
        let app = try app(
            Post.self,
            "{type: object, required: [kind, seconds], properties: {kind: \(kind), seconds: {type: integer}}}")
        #expect(try app.rules(after: ["[kind, seconds]": "[kind]"]) == breaksResponse)
    }

    @Test func anObjectWhoseCaseAnUnlistedStringChoosesStaysWhole() throws {
        struct Post: Decodable {
            struct Video: Decodable { let seconds: Int }
            enum Content {
                case video(Video)
                case other
            }
            enum CodingKeys: CodingKey { case kind }

            let kind: String
            let content: Content

            init(from decoder: any Decoder) throws {
                kind = try decoder.container(keyedBy: CodingKeys.self).decode(String.self, forKey: .kind)
                content = kind == "video" ? .video(try Video(from: decoder)) : .other
            }
        }
        let app = try app(
            Post.self, "{type: object, required: [kind], properties: {kind: {type: string}, seconds: {type: integer}}}")
        #expect(try app.rules(after: ["integer": "string"]) == breaksResponse)
    }

    @Test func conditionsStayWhole() throws {
        let rule = "if: {properties: {kind: {const: a}}}, then: {required: [value]}"
        let app = try App(
            answering("{type: object, properties: {kind: {enum: [a, b]}, value: {type: string}}, \(rule)}"))
        app.decodes(Holder<String>.self)
        #expect(try app.rules(after: ["required: [value]": "required: []"]) != [])
    }

    @Test func aModelThatFailsStillGivesACleanContract() throws {
        let app = try App(
            answering("{type: object, properties: {value: {type: [string, 'null']}, more: {type: boolean}}}"))
        #expect(app.decodes(Holder<String>.self) != [])
        #expect(try app.rules(after: ["[string, 'null']": "integer"]) == breaksResponse)
    }
}
