import StubwrightTesting

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

@Test func thePluginsStubsAreServed() async throws {
    try await withStubs(ShopAPI.contract) { stubs in
        stubs.add(ShopAPI.item.ok)
        let (body, _) = try await stubs.session.data(from: try #require(URL(string: "https://shop.example/item")))
        #expect(try JSONDecoder().decode([String: String].self, from: body) == ["name": "Tea"])
    }
}
