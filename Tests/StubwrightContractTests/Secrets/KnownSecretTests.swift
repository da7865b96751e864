import StubwrightContract
import Testing

/// Each starts like another, so that their order decides where the index branches.
private let credentials = ["zq8f-one-two", "zq8f-one", "zq8f-only", "zq8f", "zq8f-one-twin"]

@Test(arguments: [
    ("a zq8f-one-two b", "a *** b"),
    ("a zq8f-one-twin b", "a *** b"),
    ("a zq8f-one-tw b", "a ***-tw b"),
    ("a zq8f-on b", "a ***-on b"),
    ("zq8f-onlyzq8f-one", "***"),
    ("a zq8f-one-tw… b", "a ***… b"),
    ("a zq8g-one b", "a zq8g-one b"),
])
func theLongestKnownSecretIsHiddenInAnyOrderOfLearning(message: String, expected: String) {
    for first in credentials.indices {
        var policy = SecretPolicy()
        for value in credentials[first...] + credentials[..<first] { policy.learn(credential: value) }
        #expect(policy.masking(message) == expected)
    }
}

@Test func aCopyOfAPolicyLearnsAlone() {
    var policy = SecretPolicy()
    policy.learn(credential: "zq8f-one")
    var copy = policy
    copy.learn(credential: "zq8f-two")
    #expect(policy.masking("zq8f-one zq8f-two") == "*** zq8f-two")
    #expect(copy.masking("zq8f-one zq8f-two") == "*** ***")
}
