import StubwrightHTTP
import Testing

@Test(arguments: [
    ("", "https://shop.example/v1/items/7?page=2"), ("#top", "https://shop.example/v1/items/7?page=2"),
    ("?page=3", "https://shop.example/v1/items/7?page=3"), ("8", "https://shop.example/v1/items/8"),
    (".", "https://shop.example/v1/items/"), ("..", "https://shop.example/v1/"),
    ("../users/./1?a=../b", "https://shop.example/v1/users/1?a=../b"), ("../../../../x", "https://shop.example/x"),
    ("/a/../b", "https://shop.example/b"), ("..a/b.", "https://shop.example/v1/items/..a/b."),
    ("//Other.example", "https://Other.example"), ("HTTP://other.example/a/../b", "http://other.example/b"),
    ("urn:shop:7", "urn:shop:7"),
])
func aReferenceIsResolvedAgainstAURL(reference: String, expected: String) {
    #expect(URLParts("https://shop.example/v1/items/7?page=2#end").resolving(URLParts(reference)).address == expected)
}

@Test(
    arguments: [
        ("a", "https://shop.example:8443"), ("//Other.example:443/a", "https://other.example"),
        ("//shop.example@other.example", "https://other.example"), ("/.//other.example", "https://shop.example:8443"),
        ("ftp://shop.example", nil), ("https:a", nil),
    ] as [(String, String?)])
func aResolvedURLHasTheOriginThatItsTextHas(reference: String, origin: String?) {
    let url = URLParts("https://shop.example:8443").resolving(URLParts(reference))
    #expect(url.origin == origin)
    #expect(URLParts(url.address).origin == origin)
}

@Test(
    arguments: [
        ("api/a.yaml", "b%20c.yaml", "api/b c.yaml"), ("./a.yaml", "../../b.yaml", "../../b.yaml"),
        ("x:y/50%41?#/a.yaml", "b.yaml", "x:y/50%41?#/b.yaml"), ("a.yaml", "file:///b.yaml", "/b.yaml"),
        ("a.yaml", "//shop.example/b.yaml", nil), ("a.yaml", "https://shop.example/b.yaml", nil),
    ] as [(String, String, String?)])
func aReferenceIsResolvedAgainstAFile(path: String, reference: String, expected: String?) {
    #expect(URLParts(filePath: path).resolving(URLParts(reference)).filePath == expected)
}
