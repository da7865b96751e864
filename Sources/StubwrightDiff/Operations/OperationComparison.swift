import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Compares all of one operation that is not a schema, and hands the schemas on.
struct OperationComparison {
    let old: Contract
    let new: Contract
    let pair: OperationPair
    let log: ChangeLog
    let values: ValueComparison
    let security: (old: Security, new: Security)

    func run() {
        if pair.new.node["deprecated"]?.bool == true, pair.old.node["deprecated"]?.bool != true {
            add(.deprecatedOperation, "", "is now deprecated", old: pair.old.node, new: pair.new.node["deprecated"])
        }
        if pair.hasMoved, let (before, after) = pair.endpoints {
            let paths: [String] = [before, after].map {
                $0.basePaths.map { $0.isEmpty ? "/" : $0 }.uniqued.listed("or")
            }
            add(
                .breakingRequest, "the base path", "is now \(paths[1]), not \(paths[0])", old: before.servers,
                new: after.servers)
        }
        // A broken part of either version stops only its own comparison.
        do { try compareRequestBodies() } catch { log.problems.append(error) }
        guard pair.endpoints != nil else { return }
        do { try compareParameters() } catch { log.problems.append(error) }
        do { try compareResponses() } catch { log.problems.append(error) }
    }

    /// With no node for a version, the change is located at its operation.
    func add(_ rule: Rule?, _ subject: String, _ predicate: String, old: Node?, new: Node?, shared: [Node?]? = nil) {
        log.add(
            rule, subject, predicate, in: pair.new, old: old ?? pair.old.node, new: new ?? pair.new.node, shared: shared
        )
    }

    private func compareRequestBodies() throws(Finding) {
        let subject = "the request body"
        let before: BodyDeclaration? = try old.requestBody(of: pair.old)
        let after: BodyDeclaration? = try new.requestBody(of: pair.new)
        let isHook: Bool = pair.endpoints == nil
        let part = MessagePart(pair: pair, title: subject, direction: .request, isSentByClient: !isHook, body: .request)
        if !isHook, let after, after.isRequired != (before?.isRequired ?? false) {
            add(
                after.isRequired ? .breakingRequest : nil, subject,
                after.isRequired ? "is now required" : "is now optional",
                old: before?.node, new: after.node["required"] ?? after.node)
        } else if before == nil, let after {
            add(nil, subject, "is new", old: nil, new: after.node)
        }
        guard let before else { return }
        compareContents(before, after, of: part)
    }

    /// A client sends, or asks for, any media type that its version has. Another beside those harms nobody.
    func compareContents(_ before: BodyDeclaration, _ after: BodyDeclaration?, of part: MessagePart) {
        guard let after, !after.contents.isEmpty || before.contents.isEmpty else {
            let predicate: String = part.isSentByClient ? "is no longer accepted" : "no longer has a body"
            return add(part.rule, part.title, predicate, old: before.node, new: after?.node)
        }
        var compared: Set<[Node]> = []
        // Swagger 2.0 with no `consumes` or `produces` stands for JSON, and lets other types pass.
        let contents: [MediaContent] = before.contents.filter { content in
            !content.mediaType.isWildcard
                || !before.contents.contains { $0.node == content.node && !$0.mediaType.isWildcard }
        }
        for content in contents {
            let covered: MediaContent? =
                after.content(for: content.mediaType)
                ?? (content.mediaType.isWildcard
                    ? (after.contents.filter(\.mediaType.isJSON) + after.contents).first {
                        $0.mediaType.distance(to: content.mediaType) != nil
                    } : nil)
            guard let partner = covered else {
                let verb: String = part.isSentByClient ? "is no longer accepted" : "is no longer sent"
                add(part.rule, part.title, "\(verb) as \(content.mediaType.text)", old: content.node, new: after.node)
                continue
            }
            if compared.insert([content.node, partner.node]).inserted { compare(content, partner, of: part) }
        }
        for content in after.contents
        where before.content(for: content.mediaType) == nil && !content.mediaType.isWildcard {
            add(nil, part.title, "may now be \(content.mediaType.text)", old: before.node, new: content.node)
        }
    }

    private func compare(_ before: MediaContent, _ after: MediaContent, of whole: MessagePart) {
        var part: MessagePart = whole
        part.mediaType = before.mediaType.isWildcard ? after.mediaType : before.mediaType
        guard let wire = part.mediaType.flatMap(Wire.init) else { return }
        if wire.isText, part.isSentByClient { compareEncodings(before, after) }
        if (before.itemSchema == nil) != (after.itemSchema == nil),
            let plain = before.itemSchema == nil ? before.schema : after.schema, plain["type"]?.string != "string"
        {
            return add(
                .undecidedChange, part.title,
                "is described item by item in only one version, so the two cannot be compared",
                old: before.itemSchema ?? before.schema, new: after.itemSchema ?? after.schema)
        }
        if before.itemSchema != nil || after.itemSchema != nil {
            values.add(part, old: (before.itemSchema, before.node), new: (after.itemSchema, after.node), wire: wire)
            guard before.schema != nil, after.schema != nil else { return }
        }
        values.add(part, old: (before.schema, before.node), new: (after.schema, after.node), wire: wire)
    }

    private func compareEncodings(_ before: MediaContent, _ after: MediaContent) {
        let names: [String] = [before, after].flatMap { $0.node["encoding"]?.members.map(\.name) ?? [] }.uniqued
        for name in names {
            let (was, now): (Node?, Node?) = (before.node["encoding"]?[name], after.node["encoding"]?[name])
            let types: [[MediaType]] = [was, now].map { entry in
                entry?["contentType"]?.string?.split(atEach: ",").map { MediaType($0.trimmed) } ?? []
            }
            let lost: MediaType? = types[0].first { own in
                !types[1].isEmpty && types[1].allSatisfy { own.distance(to: $0) == nil }
            }
            let isRestyled: Bool = Serialization(was, usual: .form) != Serialization(now, usual: .form)
            guard lost != nil || isRestyled else { continue }
            let sent: TypeSet? = values.types(at: before.schema, in: .old, key: name)
            guard let sent, values.types(at: after.schema, in: .new, key: name) != nil else { continue }
            if let lost {
                add(
                    .breakingRequest, "the field \(name.quoted)", "is no longer accepted as \(lost.text)", old: was,
                    new: now)
            } else if !sent.isDisjoint(with: [.array, .object]) {
                add(.breakingRequest, "the field \(name.quoted)", "is now written in another style", old: was, new: now)
            }
        }
    }
}

/// A body, a parameter or a header of one operation.
struct MessagePart {
    let pair: OperationPair
    /// As in "the 200 response".
    let title: String
    let direction: Direction
    let isSentByClient: Bool
    /// Nil for a parameter or a header.
    var body: BodyPart?
    var mediaType: MediaType?

    var rule: Rule { isSentByClient ? .breakingRequest : .breakingResponse }
}
