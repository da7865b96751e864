import StubwrightDocument
import StubwrightHTTP

/// What findings carry, so that the last stage can learn the secrets of what they are about.
extension SecretPolicy {
    package func evidence(of payload: Payload, marks: SecretMarks = SecretMarks()) -> Evidence {
        Evidence { [parts(of: payload, marks: marks)] }
    }

    /// For values inside a contract, such as its examples.
    func evidence(of values: [Node], marks: SecretMarks) -> Evidence {
        Evidence {
            search(marks: marks) { search in
                values.compactMap { value -> HiddenParts? in
                    guard let source = value.location.source else { return nil }
                    var parts = HiddenParts(of: source)
                    let holders: [SecretSearch.Holder] = search.holders(
                        in: value, search.validator?.outline(at: marks.own.first))
                    parts.ranges = holders.map(\.node.written.whole)
                    parts.isPartial = true
                    return parts
                }
            }
        }
    }

    func evidence(of url: URLParts, path: [Template], marks: SecretMarks) -> Evidence {
        Evidence {
            var parts = HiddenParts(
                of: url.rawPath.source, search(marks: marks, isHead: true) { $0.secrets(in: url, path: path) })
            parts.isPartial = true
            return [parts]
        }
    }

    /// For an exchange that no contract describes.
    package func evidence(of exchange: Exchange) -> Evidence {
        Evidence { ReadExchange(exchange, checker: nil).parts(by: self) }
    }

    /// For what a HAR file holds beside its messages: its lists of cookies, what is left of damaged bodies, and the
    /// entries that could not be read.
    package func evidence(ofListsIn file: HARFile) -> Evidence {
        Evidence {
            var search: SecretSearch = search()
            var parts = HiddenParts(of: file.document.source)
            parts.isQuotable = false
            let read: Set<Node> = Set(file.entries.map(\.node))
            for entry in file.document.root["log"]?["entries"]?.items ?? [] {
                if !read.contains(entry) {
                    parts.values += search.holders(in: entry, nil).flatMap(\.secrets).flatMap(\.spreading)
                }
                for cookie in ["request", "response"].flatMap({ HARMessage.pairs(in: entry[$0]?["cookies"]) }) {
                    let line = SourceSlice(Source(path: "", text: "\(cookie.name)=\(cookie.text)"))
                    parts.values += search.secrets(inHeaders: [NamedSlice(name: "cookie", key: line, value: line)])
                        .flatMap(\.spreading)
                }
            }
            for case let message? in file.entries.flatMap({ [$0.request, $0.response] }) {
                guard let remains = message.remains, message.mediaType?.isCode != true else { continue }
                let payload = Payload(Body(bytes: remains, mediaType: message.mediaType))
                parts.values += self.parts(of: payload, marks: SecretMarks()).values
            }
            return [parts]
        }
    }

    func parts(of payload: Payload, marks: SecretMarks) -> HiddenParts {
        let found: BodySecrets = search(marks: marks) { $0.secrets(in: payload, own: marks.own) }
        var parts = HiddenParts(of: payload.source, found.secrets)
        parts.isQuotable = found.isQuotable
        return parts
    }
}

extension HiddenParts {
    init(of source: Source, _ secrets: [Secret]) {
        self.init(of: source)
        ranges = secrets.map(\.hidden)
        holders = secrets.map(\.holder)
        values = secrets.flatMap(\.spreading)
    }
}

extension ContractChecker {
    /// The secrets of a body, whether or not anything is wrong with it.
    package func evidence(of body: Body, against expectation: BodyExpectation) -> Evidence {
        evidence(of: payload(of: body, against: expectation), against: expectation)
    }

    func evidence(of payload: Payload, against expectation: BodyExpectation) -> Evidence {
        Evidence { [SecretPolicy(contract).parts(of: payload, marks: contract.marks(for: expectation))] }
    }
}

extension ExchangeChecker {
    /// The secrets of an exchange, whether or not anything is wrong with it.
    package func evidence(of verdict: ExchangeVerdict) -> Evidence {
        Evidence { ReadExchange(verdict, checker: bodies).parts(by: router.security.policy) }
    }

    func evidence(ofResponse response: MessageText, status: Int, of operation: APIOperation) -> Evidence {
        Evidence {
            let message = ReadExchange.Message(response, as: .response(.exact(status)), of: operation, checker: bodies)
            return message.parts(by: router.security.policy)
        }
    }
}
