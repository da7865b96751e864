import StubwrightTesting

/// An event stream, divided as a network may divide it.
@Suite struct ChatTests {
    @Test(arguments: ChatAPI.streamReply.ok.splits)
    func readsTheReplyHoweverItIsSplit(_ stub: Stub) async throws {
        try await withStubs(ChatAPI.contract) { stubs in
            stubs.add(stub)
            let reply = try await ChatClient(configuration: stubs.configuration).reply()
            #expect(reply == "Tea at the café ☕")
        }
    }

    @Test func aNaiveParserPassesUntilTheStreamIsSplit() async {
        await withStubs(ChatAPI.contract) { stubs in
            let client = ChatClient(configuration: stubs.configuration, parser: NaiveParser())
            var misread: [String] = []
            for stub in [ChatAPI.streamReply.ok] + ChatAPI.streamReply.ok.splits {
                stubs.add(stub)
                if (try? await client.reply()) != "Tea at the café ☕" { misread.append(stub.description) }
            }
            #expect(
                misread == [
                    "streamReply.ok (200, split inside characters)", "streamReply.ok (200, split inside lines)",
                    "streamReply.ok (200, split across items)",
                ])
        }
    }

    @Test func showsEachPieceAsItComes() async throws {
        try await withStubs(ChatAPI.contract) { stubs in
            let response = stubs.hold(ChatAPI.streamReply.ok)
            var pieces = ChatClient(configuration: stubs.configuration).pieces().makeAsyncIterator()
            for expected in ["Tea", " at the café", " ☕"] {
                response.releaseNext()
                let piece = try await pieces.next()
                #expect(piece == expected)
            }
            let end = try await pieces.next()
            #expect(end == nil)
        }
    }

    @Test func keepsWhatCameBeforeTheConnectionWasLost() async {
        await withStubs(ChatAPI.contract) { stubs in
            stubs.add(ChatAPI.streamReply.ok.cut(after: 30))
            var reply = ""
            do {
                for try await piece in ChatClient(configuration: stubs.configuration).pieces() { reply += piece }
                Issue.record("the stream ended as if it were whole")
            } catch {
                #expect((error as? URLError)?.code == .networkConnectionLost && reply == "Tea")
            }
        }
    }
}
