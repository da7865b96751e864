import StubwrightDocument

/// What a person expects of a value, going by its name. The contract promises none of it, so only the single sample
/// uses these: a covering set would let a model rely on them.
struct LifelikeGuess {
    private static let price: Double = 19.99
    /// What APIs send as a number or as a string.
    private static let quantities: [String: Double] = table([
        "price amount total subtotal cost balance fee": price, "tax discount tip": 1.25, "latitude lat": 37.7749,
        "longitude lng lon": -122.4194, "year": 2025, "month": 6, "day": 15, "age": 30, "rating": 4.5,
        "percent percentage": 25, "ratio rate probability confidence": 0.25, "quantity qty": 2, "weight distance": 2.5,
        "temperature": 21.5, "width": 640, "height": 480, "port": 8080,
    ])
    private static let numbers: [String: Double] = table([
        "at timestamp ts time date created updated modified": 1_736_933_400, "limit pagesize perpage": 20,
        "offset skip index flag": 0, "id count": 1, "size byte": 1024, "duration second sec timeout ttl retryafter": 30,
        "expiresin": 3600, "ms millisecond": 1500, "cent": 1999, "color colour": 3_368_703,
    ])
    /// What is seldom true. An app would also follow `has_more` without end.
    private static let rarities: Set<String> = [
        "more", "next", "nextpage", "previous", "isdeleted", "archived", "disabled", "locked", "blocked", "banned",
        "suspended", "hidden", "expired", "revoked", "cancelled", "canceled", "failed", "error", "truncated",
    ]
    private static let people: Set<String> = [
        "user", "customer", "author", "person", "owner", "member", "contact", "employee", "recipient", "holder",
        "cardholder", "billing", "shipping", "profile", "address", "full", "display",
    ]
    /// Words in the names of schemas that say nothing of their subject.
    private static let wrappers: Set<String> = [
        "in", "out", "read", "create", "update", "base", "public", "request", "response", "dto", "object", "model",
        "detail", "data", "info", "summary",
    ]

    private let words: [String]
    /// The last word of the name of the object that has the value.
    private let owner: String?
    private let number: Int
    /// That of the response, where the value is at the top of one or it is an error.
    private let status: Int?

    /// Different numbers give different guesses, as far as there are any.
    init(_ requirements: Requirements, number: Int, status: Int?) {
        words = Self.words(of: requirements.name)
        owner = Self.words(of: requirements.owner).last { !Self.wrappers.contains($0) }
        self.number = number
        self.status = status
    }

    private static func words(of name: String) -> [String] {
        Words.split(name).map(Words.singular)
    }

    private static func table(_ rows: KeyValuePairs<String, Double>) -> [String: Double] {
        Dictionary(uniqueKeysWithValues: rows.flatMap { row in row.key.split(atEach: " ").map { ($0, row.value) } })
    }

    /// Whether the guesses for a name depend on the object that has it.
    static func needsOwner(_ name: String) -> Bool { ["name", "title"].contains(name.lowercased()) }

    /// The last two words as one, and then the last that is no number. `amount_due` goes by its first.
    private var keys: [String] {
        [words.suffix(2).joined(), words.last { Int($0) == nil } ?? ""] + (words.first == "amount" ? ["amount"] : [])
    }
    private var isFailure: Bool { status ?? 0 >= 400 }

    var isTrue: Bool {
        !keys.contains(where: Self.rarities.contains) && !(isFailure && ["ok", "success"].contains(words.joined()))
    }

    func value(isInteger: Bool) -> Double? {
        if ["status", "statuscode", "httpstatus", isFailure ? "code" : "status"].contains(words.joined()) {
            return status.map(Double.init)
        }
        // A whole total counts the items of a list, and a whole price is in cents.
        guard !(isInteger && words == ["total"]),
            let usual = keys.lazy.compactMap({ Self.quantities[$0] ?? Self.numbers[$0] }).first
        else { return nil }
        return (isInteger && usual == Self.price ? 1999 : usual) + Double(usual == 1 ? number : number % 5)
    }

    /// Strings to try, the likeliest first. `matches` come from the value's patterns, and show what kind of text those
    /// are for: one that is not anchored, such as pydantic's for a decimal, may accept any other kind too.
    func texts(beside plain: PlausibleText, matches: [String], mayHaveFraction: Bool) -> [String] {
        let named: [String] = byName + [plain.guess].compactMap { $0 }
        guard let match = matches.first else { return named }
        let outline: (String) -> [UInt8] = { $0.utf8.map { $0.isASCIIDigit ? 0x30 : $0 } }
        let times: [String] = (plain.inFormat("date") + plain.inFormat("date-time") + ["09:30", "09:30:00"])
            .filter { outline($0) == outline(match) }
        if match.utf8.contains(where: \.isASCIIDigit), !match.utf8.contains(where: \.isASCIILetter) {
            let decimals: [String] = mayHaveFraction ? ["\(12 + number).50", "\(12 + number).5"] : []
            let numeric: [String] = named.filter {
                $0.utf8.allSatisfy { !$0.isASCIILetter || $0.hexadecimalValue != nil }
            }
            return numeric + times + decimals + matches
        }
        // A pattern such as `^@` asks only for a sign.
        let signed: [String] = match.utf8.contains(where: \.isASCIIAlphanumeric) ? [] : [match + plain.numbered]
        return named + times + signed + [plain.numbered] + matches
    }

    /// The usual spelling first, then others that a length or a pattern may call for.
    private var byName: [String] {
        let known: [String] = keys.flatMap(texts(for:))
        guard keys.contains(where: { Self.quantities[$0] != nil }), let value = value(isInteger: false) else {
            return known
        }
        return known + [false, true].flatMap { NumberRange([], isInteger: $0).near(value, towards: 1).prefix(1) }
    }

    private func one(of choices: String...) -> String { choices[number % choices.count] }

    private func texts(for key: String) -> [String] {
        let first: String = one(of: "Alex", "Sam", "Robin", "Kim", "Noor")
        let last: String = one(of: "Morgan", "Rivera", "Chen", "Okafor")
        let suffix: String = number == 0 ? "" : " \(number + 1)"
        func inFormat(_ format: String) -> [String] {
            PlausibleText(name: "", number: number, length: 0...Int.max).inFormat(format)
        }
        switch key {
        case "firstname", "givenname": return [first]
        case "lastname", "familyname", "surname": return [last]
        case "username", "login", "nickname", "nick", "handle":
            return ["\(first)_\(last)", first].map { $0.lowercased() }
        case "name", "title", "label", "subject", "displayname", "fullname":
            let subject: String? = words.dropLast().last ?? owner
            if key.hasSuffix("name"), key != "name" || subject.map(Self.people.contains) == true {
                return ["\(first) \(last)", first]
            }
            return isFailure ? ["Something went wrong"] : ["Sample \(subject ?? "item")\(suffix)", "Sample"]
        case "message", "msg", "detail", "error", "reason":
            return [
                isFailure || words.contains("error") || words.contains("failure")
                    ? "Something went wrong." : "This is a sample message\(suffix)."
            ]
        case "description", "summary", "comment", "note", "bio", "text", "content", "body":
            return ["This is a sample \(key)\(suffix)."]
        case "company", "organization", "companyname", "manufacturer", "publisher":
            return ["Example Company\(suffix)"]
        case "street", "streetaddress", "line1": return ["\(100 + number) Main Street"]
        case "line2": return ["Suite \(number + 2)"]
        case "last4": return ["\(4242 + number)"]
        case "avatarurl", "imageurl", "iconurl", "photourl", "logourl", "thumbnailurl":
            return ["https://shop.example/images/\(number + 1).png"]
        case "city", "cityname", "town", "locality": return [one(of: "Portland", "Austin", "Denver")]
        case "zip", "zipcode", "postalcode", "postcode": return [one(of: "97201", "73301", "80202")]
        case "countrycode", "country": return [one(of: "US", "DE", "JP"), one(of: "USA", "DEU", "JPN")]
        case "currencycode", "currency": return [one(of: "USD", "EUR", "JPY"), one(of: "usd", "eur", "jpy")]
        case "languagecode", "lang", "language", "locale":
            return [one(of: "en", "de", "ja"), one(of: "en-US", "de-DE", "ja-JP"), one(of: "en_US", "de_DE", "ja_JP")]
        case "timezone", "tz": return [one(of: "America/Los_Angeles", "Europe/Berlin", "Asia/Tokyo")]
        case "phonenumber", "phone", "mobile", "telephone", "tel":
            let line: Int = 100 + number % 100
            return ["+12025550\(line)", "202-555-0\(line)", "2025550\(line)", "(202) 555-0\(line)"]
        case "color", "colour":
            let hex: String = one(of: "3366FF", "FF9900", "22AA66")
            return ["#" + hex, "#" + hex.lowercased(), hex, hex.lowercased()]
        case "version": return ["1.\(number).0", "1.\(number)", "v1.\(number).0"]
        case "slug": return ["sample-item-\(number + 1)"]
        case "filename": return ["sample-\(number + 1).pdf"]
        case "mimetype", "contenttype": return [one(of: "image/png", "application/pdf", "text/plain")]
        case "emailaddress": return inFormat("email")
        case "ip", "ipaddress": return inFormat("ipv4")
        case "host", "hostname", "domain", "domainname": return inFormat("hostname")
        case "created", "updated", "modified", "datetime": return inFormat("date-time")
        case "time": return inFormat("date-time") + ["09:30", "09:30:00"]
        case "ofbirth", "dob", "birthday", "birthdate": return ["\(1990 - number % 40)-04-12"]
        default: return []
        }
    }
}
