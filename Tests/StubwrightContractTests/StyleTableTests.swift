import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import Testing

/// One cell of the specification's table of style examples.
struct StyleCell: CustomTestStringConvertible {
    let style: String
    let explode: Bool
    let place: String
    let schema: String
    let value: JSON
    let text: String

    var testDescription: String { "\(place) \(style) explode=\(explode) \(text)" }

    var api: ExchangeAPI {
        get throws {
            try ExchangeAPI(
                parameter: "{name: color, in: \(place), style: \(style), explode: \(explode), schema: \(schema)}",
                path: place == "path" ? "/paint/{color}" : "/paint")
        }
    }

    func request(_ text: String) -> HTTPRequest {
        switch place {
        case "path": .get("/paint/\(text)")
        case "query": .get("/paint?\(text)")
        case "header": .get("/paint", ["color": text])
        default: .get("/paint", ["Cookie": text])
        }
    }

    /// The columns are undefined, string, array and object. Nil stands for a cell that the table leaves out.
    private static let rows: [(String, Bool, String, [String?])] = [
        ("matrix", false, "path", [";color", ";color=blue", ";color=blue,black,brown", ";color=R,100,G,200,B,150"]),
        (
            "matrix", true, "path",
            [";color", ";color=blue", ";color=blue;color=black;color=brown", ";R=100;G=200;B=150"]
        ),
        ("label", false, "path", [".", ".blue", ".blue,black,brown", ".R,100,G,200,B,150"]),
        ("label", true, "path", [".", ".blue", ".blue.black.brown", ".R=100.G=200.B=150"]),
        // An empty path segment is no value, so the simple style's empty cells are tried as headers.
        ("simple", false, "path", [nil, "blue", "blue,black,brown", "R,100,G,200,B,150"]),
        ("simple", true, "path", [nil, "blue", "blue,black,brown", "R=100,G=200,B=150"]),
        ("simple", false, "header", ["", "blue", "blue,black,brown", "R,100,G,200,B,150"]),
        ("simple", true, "header", ["", "blue", "blue,black,brown", "R=100,G=200,B=150"]),
        ("form", false, "query", ["color=", "color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"]),
        ("form", true, "query", ["color=", "color=blue", "color=blue&color=black&color=brown", "R=100&G=200&B=150"]),
        ("form", false, "cookie", ["color=", "color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"]),
        (
            "spaceDelimited", false, "query",
            [nil, nil, "color=blue%20black%20brown", "color=R%20100%20G%20200%20B%20150"]
        ),
        (
            "pipeDelimited", false, "query",
            [nil, nil, "color=blue%7Cblack%7Cbrown", "color=R%7C100%7CG%7C200%7CB%7C150"]
        ),
        ("deepObject", true, "query", [nil, nil, nil, "color%5BR%5D=100&color%5BG%5D=200&color%5BB%5D=150"]),
        ("cookie", false, "cookie", ["color=", "color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"]),
        (
            "cookie", true, "cookie",
            ["color=", "color=blue", "color=blue; color=black; color=brown", "R=100; G=200; B=150"]
        ),
    ]
    private static let columns: [(schema: String, value: JSON)] = [
        ("{type: [integer, 'null']}", .null),
        ("{enum: [blue]}", "blue"),
        ("{type: array, items: {enum: [blue, black, brown]}}", ["blue", "black", "brown"]),
        (
            "{type: object, properties: {R: {type: integer, maximum: 255}, G: {type: integer}, B: {type: integer}}}",
            ["R": 100, "G": 200, "B": 150]
        ),
    ]
    static let all: [StyleCell] = rows.flatMap { style, explode, place, cells in
        zip(cells, columns).compactMap { text, column in
            text.map {
                StyleCell(
                    style: style, explode: explode, place: place, schema: column.schema, value: column.value, text: $0)
            }
        }
    }
}

@Test(arguments: StyleCell.all)
func eachCellOfTheStyleTableIsRead(cell: StyleCell) throws {
    let verdict = try cell.api.check(cell.request(cell.text))
    #expect(verdict.findings.map(\.message) == [])
    #expect(verdict.parameters.map { JSON($0.value) } == [cell.value])
}

@Test(arguments: StyleCell.all)
func eachCellOfTheStyleTableIsWritten(cell: StyleCell) throws {
    let router = try cell.api.router
    #expect(try router.parameters(of: router.contract.operations[0])[0].text(of: cell.value) == cell.text)
}

private let eachCellOfTheStyleTableCanFailCases = StyleCell.all.filter { $0.value != .null }

@Test(arguments: eachCellOfTheStyleTableCanFailCases)
func eachCellOfTheStyleTableCanFail(cell: StyleCell) throws {
    let wrong = String(cell.text.map { $0 == "u" ? "o" : $0 == "1" ? "9" : $0 })
    let rule: Rule = cell.schema.hasPrefix("{type: object") ? .maximum : .enum
    #expect(try cell.api.rules(cell.request(wrong)) == [rule])
}
