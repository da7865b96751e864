import StubwrightContract
import StubwrightDocument

/// Turns the records of one API into an OpenAPI contract of what the app relies on.
package struct UsageContract {
    /// The key at the root of such a contract. Its value is the API's name.
    package static let marker: String = "x-stubwright-usage"
    private static let usualMethods: Set<String> = [
        "GET", "PUT", "POST", "DELETE", "OPTIONS", "HEAD", "PATCH", "TRACE", "QUERY",
    ]

    private let name: String
    /// One for each operation, in the order of their paths.
    private var operations: [UsageRecord] = []
    private let records: [String: [UsageRecord]]
    /// What several records hold, by its pointer in the contract, with the first of them.
    private var shared: [[String]: (value: JSON?, record: UsageRecord)] = [:]

    /// The same records give the same contract, in any order and however often each is given.
    package static func json(named name: String, from records: [UsageRecord]) throws(Finding) -> JSON {
        try DeepStack.run {
            Result { () throws(Finding) -> JSON in try UsageContract(name: name, records: records).json() }
        }.get()
    }

    private init(name: String, records all: [UsageRecord]) throws(Finding) {
        self.name = name
        let own: [UsageRecord] = all.filter { $0.contract == name }
            .sorted { ($0.path, $0.method, $0.location?.path ?? "") < ($1.path, $1.method, $1.location?.path ?? "") }
        records = Dictionary(grouping: own, by: \.title)
        for record in own {
            if record.kind == .operation {
                if operations.last?.title != record.title { operations.append(record) }
                try share(record.content["operation"], at: ["paths", record.title], from: record)
                for key in ["openapi", "servers"] { try share(record.content[key], at: [key], from: record) }
            }
            for section in ["schemas", "securitySchemes"] {
                for member in record.content[section]?.members ?? [] {
                    try share(member.value, at: [section, member.key], from: record)
                }
            }
        }
        if let stray = own.first(where: { shared[["paths", $0.title]] == nil }) {
            throw Finding(
                .unreadable,
                "the record of \(stray.title.printable) that this one belongs to is missing; "
                    + "empty the folder and run the tests again", at: stray.location)
        }
    }

    private mutating func share(_ value: JSON?, at place: [String], from record: UsageRecord) throws(Finding) {
        guard let first = shared[place] else {
            shared[place] = (value, record)
            return
        }
        guard first.value != value else { return }
        throw Finding(
            .unreadable,
            "these records come from different versions of \(name.printable), which differ in "
                + "\(place[place.count - 1].quoted); empty the folder and run the tests again", at: record.location,
            notes: [Note("the other is here", at: first.record.location)])
    }

    private func json() throws(Finding) -> JSON {
        let whole: [JSON] = operations.map { $0.content["operation"] ?? [:] }
        let contract = try Contract(name: name, document: try document(of: whole).document(path: name))
        let writer = SchemaWriter(contract)
        let bodies: [String: APIOperation] = Dictionary(contract.operations.map { ($0.title, $0) }) { first, _ in first
        }
        var narrowed: [JSON] = []
        for (record, json) in zip(operations, whole) {
            let own: [UsageRecord] = records[record.title] ?? []
            let usage = OperationUsage(
                whole: json, calls: own.filter { $0.kind == .request }.map { RecordedCall($0.content) },
                models: own.filter { $0.kind == .model }.map { RecordedModel($0.content) })
            var request: BodyDeclaration?
            if let operation = bodies[record.title] { request = try contract.requestBody(of: operation) }
            narrowed.append(usage.json(request: request, writer: writer))
        }
        if let defect = writer.defect { throw defect }
        return document(of: narrowed)
    }

    /// The contract in which `operations` are as given, with the components that those need.
    private func document(of written: [JSON]) -> JSON {
        var paths: [String: JSON] = [:]
        for (record, json) in zip(operations, written) {
            var item: JSON = paths[record.path] ?? [:]
            if Self.usualMethods.contains(record.method) {
                item[record.method.lowercased()] = json
            } else {
                let others: [JSON.Member] = item["additionalOperations"]?.members ?? []
                item["additionalOperations"] = .object(others + [JSON.Member(record.method, json)])
            }
            paths[record.path] = item
        }
        var schemes: [String: JSON] = [:]
        for scheme in written.flatMap({ $0["security"]?.items ?? [] }).flatMap(\.members) {
            schemes[scheme.key] = shared[["securitySchemes", scheme.key]]?.value
        }
        let sections: [(name: String, members: [String: JSON])] = [
            ("schemas", schemas(reachedFrom: written)), ("securitySchemes", schemes),
        ]
        let components: [JSON.Member] = sections.filter { !$0.members.isEmpty }.map {
            JSON.Member($0.name, JSON(sorting: $0.members))
        }
        var json: JSON = [:]
        let hasFallback: Bool = (written + sections[0].members.values).contains(where: Self.hasDefaultMapping)
        json["openapi"] = hasFallback ? "3.2.0" : shared[["openapi"]]?.value
        json["info"] = [
            "title": "What the app needs of \(name)", "version": "1",
            "description": "Written by `stubwright usage` from the app's tests. Do not edit.",
        ]
        json[Self.marker] = .string(name)
        json["servers"] = shared[["servers"]]?.value
        json["paths"] = JSON(sorting: paths)
        json["components"] = components.isEmpty ? nil : .object(components)
        return json
    }

    /// OpenAPI 3.1 has no word for what a model does with a tag that it does not know.
    private static func hasDefaultMapping(_ json: JSON) -> Bool {
        json["discriminator"]?["defaultMapping"] != nil
            || (json.items + json.members.map(\.value)).contains(where: hasDefaultMapping)
    }

    private func schemas(reachedFrom roots: [JSON]) -> [String: JSON] {
        var found: [String: JSON] = [:]
        var pending: [JSON] = roots
        while let json = pending.popLast() {
            pending += json.items + json.members.map(\.value)
            guard let text = json.string, text.hasPrefix(SchemaWriter.referencePrefix) else { continue }
            let name = String(text.dropFirst(SchemaWriter.referencePrefix.count))
            guard found[name] == nil, let schema = shared[["schemas", name]]?.value else { continue }
            found[name] = schema
            pending.append(schema)
        }
        return found
    }
}
