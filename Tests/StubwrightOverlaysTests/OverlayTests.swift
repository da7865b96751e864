import StubwrightDocument
import Testing

@testable import StubwrightOverlays

private let sample =
    #"{"a": [3, 5, 1, {"b": "j"}, {"b": "kilo"}, {"b": {}}], "o": {"p": 1, "q'": 2, "t": {"u": 6}}, "200": null}"#

@Test(arguments: [
    ("$.o.p", "1"), (#"$["o"]['q\'']"#, "2"), ("$.200", "null"), ("$.o.*", #"1 2 {"u":6}"#),
    ("$.a[0, -1]", #"3 {"b":{}}"#),
    ("$.a[1:3]", "5 1"), ("$.a[2::-1]", "1 5 3"), ("$.a[:4:2]", "3 1"), ("$.a[::0]", ""), ("$.a[9]", ""),
    ("$.a[0,0]", "3"),
    ("$..u", "6"), ("$..[0]", "3"), ("$.a[?@ > 2.5]", "3 5"), ("$.a[?(@.b == 'kilo')].b", #""kilo""#),
    ("$.a[?@ <= 1 || @ == 5]", "5 1"), ("$.a[?!@.b && @ != 3]", "5 1"), ("$.a[?@.b < 'k'].b", #""j""#),
    ("$.a[?@ == $.o.p]", "1"), ("$.o[?@.x == @.y]", #"1 2 {"u":6}"#), ("$[?@ == null]", "null"), ("$[?@[?@.u]].p", "1"),
    ("$.a[?match(@.b, '[jk]')].b", #""j""#), ("$.a[?search(@.b, '[jk]')].b", #""j" "kilo""#),
    ("$.a[?length(@.b) == 4].b", #""kilo""#), ("$[?count(@.*) == 3].p", "1"), ("$[?value(@..u) == 6].p", "1"),
])
func jsonPathSelects(query: String, expected: String) throws {
    let whole = EditableValue(try Document.parse(json: sample, path: "").root)
    let values = try JSONPathParser.parse(query).select(from: whole)
    #expect(values.map { $0.node.json() }.joined(separator: " ") == expected)
}

private func overlaid(_ action: String) throws -> String {
    let overlay = try Overlay(try Document.parse(json: #"{"overlay": "1.0.0", "actions": [\#(action)]}"#, path: "o"))
    return try overlay.applied(to: try Document.parse(json: #"{"a":{"x":1,"l":[1,2],"n":{"x":2}}}"#, path: "d")).root
        .json()
}

@Test(arguments: [
    (
        #"{"target": "$.a", "update": {"x": [0], "l": [2, 3], "n": {"y": 1}, "z": 1}}"#,
        #"{"a":{"x":[0],"l":[1,2,3],"n":{"x":2,"y":1},"z":1}}"#
    ),
    (#"{"target": "$.a.l", "update": {"k": 1}}"#, #"{"a":{"x":1,"l":[1,2,{"k":1}],"n":{"x":2}}}"#),
    (#"{"target": "$..[?@.x]", "update": {"x": 9}}"#, #"{"a":{"x":9,"l":[1,2],"n":{"x":9}}}"#),
    (#"{"target": "$..x", "remove": true, "update": 5}"#, #"{"a":{"l":[1,2],"n":{}}}"#),
    (#"{"target": "$.a.l[0,1]", "remove": true}"#, #"{"a":{"x":1,"l":[],"n":{"x":2}}}"#),
    (#"{"target": "$", "copy": "$.a.n"}, {"target": "$.a", "remove": true}"#, #"{"x":2}"#),
    // Each action sees what those before it did.
    (
        #"{"target": "$.a.l[0]", "remove": true}, {"target": "$.a.l[0]", "update": 7}, {"target": "$.a.l", "update": [2, 7]}"#,
        #"{"a":{"x":1,"l":[7,2],"n":{"x":2}}}"#
    ),
    (
        #"{"target": "$.a.n", "update": {"y": 1}}, {"target": "$.a.l", "copy": "$.a.n"}, {"target": "$.a.n.y", "update": 3}"#,
        #"{"a":{"x":1,"l":[1,2,{"x":2,"y":1}],"n":{"x":2,"y":3}}}"#
    ),
    (
        #"{"target": "$.a.n.x", "remove": true}, {"target": "$.a[?length(@) == 0]", "remove": true}"#,
        #"{"a":{"x":1,"l":[1,2]}}"#
    ),
    (#"{"target": "$..[?@.x]", "update": {"n": 0}}"#, #"{"a":{"x":1,"l":[1,2],"n":0}}"#),
])
func overlayActions(action: String, expected: String) throws { #expect(try overlaid(action) == expected) }

@Test func aWideObjectIsFoundAgainAfterEachChange() throws {
    let members = (0..<40).map { #""k\#($0)":\#($0)"# }
    let actions = [
        #"{"target": "$.a.n", "update": {\#(members.joined(separator: ","))}}"#,
        #"{"target": "$.a.n['x','k0']", "remove": true}"#, #"{"target": "$.a.n", "update": {"k0": []}}"#,
        #"{"target": "$.a.n.k0", "update": true}"#,
    ]
    let expected = (members.dropFirst() + [#""k0":[true]"#]).joined(separator: ",")
    #expect(try overlaid(actions.joined(separator: ",")) == #"{"a":{"x":1,"l":[1,2],"n":{\#(expected)}}}"#)
}

private let overlayFaultsCases = [
    (#""target": "a.x", "remove": true"#, "expected $"),
    (#""target": "$.paths./users", "remove": true"#, "['/users/{id}']"),
    (#""target": "$.a.*~", "remove": true"#, "~ is not part"),
    (#""target": "$[?(@.x =~ /a/)]", "remove": true"#, "use match()"),
    (#""target": "$[?@.* == 1]", "remove": true"#, "only names and indexes"),
    (#""target": "$[?keys(@)]", "remove": true"#, "keys()"),
    (#""target": "$[01]", "remove": true"#, "not an index"), (#""target": "$['a", "remove": true"#, "closing quote"),
    (#""target": "$[?\#(String(repeating: "(", count: 99))", "remove": true"#, "levels deep"),
    (#""target": "$.b", "remove": true"#, "matches nothing"), (#""target": "$", "remove": true"#, "cannot be removed"),
    (#""target": "$.a", "udpate": {}"#, "did you mean \"update\""), (#""target": "$.a""#, "does nothing"),
    (#""target": "$.a", "update": 1"#, "cannot be updated with a number"),
    (#""target": "$.a", "remove": "yes""#, "true or false"),
]

@Test(arguments: overlayFaultsCases)
func overlayFaults(action: String, message: String) {
    #expect {
        try overlaid("{\(action)}")
    } throws: { error in
        let finding = try #require(error as? Finding)
        #expect(finding.rule == .invalidOverlay && finding.location?.path == "o")
        return finding.message.contains(substring: message)
    }
}
