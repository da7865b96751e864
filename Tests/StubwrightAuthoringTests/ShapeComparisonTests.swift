import StubwrightAuthoring
import StubwrightContract
import StubwrightDocument
import Testing

@Test(
    arguments: [
        (#"{"a": 1, "b": null, "c": [1]}"#, #"{"a": 2.5, "b": "x", "c": []}"#, []),
        (#"{"BTC": {"n": 1}, "ETH": {"n": 1}}"#, #"{"XRP": {"n": 1}}"#, []),
        (#"[{"a": 1}, {"b": 1}]"#, #"[{"a": 1, "b": 1}]"#, []),
        (
            #"{"a": [{"id": 1}]}"#, #"{"a": [{"id": "1"}]}"#,
            [#""a[].id" is a number here, but a string in the live answer"#]
        ),
        (
            #"{"old": 1}"#, #"{"new": 1}"#,
            [
                #"the live answer has "new", which this fixture lacks"#,
                #"this fixture has "old", which the live answer lacks"#,
            ]
        ),
    ] as [(String, String, [String])])
func comparesShapes(fixture: String, live: String, expected: [String]) throws {
    let findings = ShapeComparison.differences(
        of: try Document.parse(json: fixture, path: "").root, from: try Document.parse(json: live, path: "").root,
        schema: nil,
        in: try Contract(name: "t", document: try Document.parse(json: #"{"openapi": "3.1.0", "paths": {}}"#)))
    #expect(findings.map(\.message) == expected)
}
