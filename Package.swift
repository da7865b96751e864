// swift-tools-version: 6.0
import PackageDescription

let package: Package = Package(
    name: "Stubwright",
    platforms: [.macOS(.v12), .iOS(.v15)],
    products: [
        .executable(name: "stubwright", targets: ["stubwright"]),
        .library(name: "StubwrightStubs", targets: ["StubwrightStubs"]),
        .library(name: "StubwrightTesting", targets: ["StubwrightTesting"]),
        .library(name: "StubwrightXCTest", targets: ["StubwrightXCTest"]),
        .plugin(name: "StubwrightPlugin", targets: ["StubwrightPlugin"]),
    ],
    targets: [
        .target(name: "StubwrightDocument"),
        .systemLibrary(
            name: "CStubwrightYAML", pkgConfig: "yaml-0.1", providers: [.apt(["libyaml-dev"]), .brew(["libyaml"])]),
        .target(name: "StubwrightYAML", dependencies: ["StubwrightDocument", "CStubwrightYAML"]),
        .target(name: "StubwrightHTTP", dependencies: ["StubwrightDocument"]),
        .target(name: "StubwrightSchema", dependencies: ["StubwrightHTTP"]),
        .target(name: "StubwrightOverlays", dependencies: ["StubwrightSchema"]),
        .target(name: "StubwrightContract", dependencies: ["StubwrightSchema"]),
        .systemLibrary(
            name: "CStubwrightCrypto", pkgConfig: "libcrypto", providers: [.apt(["libssl-dev"]), .brew(["openssl@3"])]),
        .target(name: "StubwrightCrypto", dependencies: ["StubwrightContract", "CStubwrightCrypto"]),
        .target(name: "StubwrightSampling", dependencies: ["StubwrightContract"]),
        .target(name: "StubwrightDiff", dependencies: ["StubwrightSampling"]),
        .target(name: "StubwrightUsage", dependencies: ["StubwrightSampling"]),
        .target(name: "StubwrightResponder", dependencies: ["StubwrightSampling"]),
        .target(name: "StubwrightCodegen", dependencies: ["StubwrightResponder"]),
        .target(name: "StubwrightStubs", dependencies: ["StubwrightResponder", "StubwrightUsage"]),
        .target(name: "StubwrightXCTest", dependencies: ["StubwrightStubs"]),
        .target(name: "StubwrightTesting", dependencies: ["StubwrightXCTest"]),
        .target(name: "StubwrightAuthoring", dependencies: ["StubwrightContract"]),
        .target(
            name: "StubwrightProject",
            dependencies: [
                "StubwrightAuthoring", "StubwrightCodegen", "StubwrightCrypto", "StubwrightDiff", "StubwrightOverlays",
                "StubwrightUsage", "StubwrightYAML",
            ]),
        .executableTarget(name: "stubwright", dependencies: ["StubwrightProject"]),
        .plugin(
            name: "StubwrightPlugin", capability: .buildTool(), dependencies: ["stubwright"],
            path: "Sources/StubwrightPlugin"),

        .testTarget(
            name: "StubwrightCommandTests", dependencies: ["stubwright", "StubwrightLoopback"],
            exclude: ["Cases", "Scenarios"]),
        .testTarget(name: "StubwrightProjectTests", dependencies: ["StubwrightProject"]),
        .testTarget(name: "StubwrightAuthoringTests", dependencies: ["StubwrightAuthoring"]),
        .target(name: "StubwrightLoopback", dependencies: ["StubwrightResponder"], path: "Tests/StubwrightLoopback"),
        .testTarget(name: "StubwrightStubsTests", dependencies: ["StubwrightTesting", "StubwrightLoopback"]),
        // Without package access, the examples can use only what an app can.
        .testTarget(
            name: "StubwrightExampleTests", dependencies: ["StubwrightTesting", "StubwrightLoopback"],
            packageAccess: false),
        .testTarget(
            name: "StubwrightCodegenTests", dependencies: ["StubwrightCodegen", "StubwrightTesting", "StubwrightYAML"],
            exclude: ["Project"]),
        .testTarget(name: "StubwrightResponderTests", dependencies: ["StubwrightResponder"]),
        .testTarget(name: "StubwrightDiffTests", dependencies: ["StubwrightDiff", "StubwrightYAML"]),
        .testTarget(
            name: "StubwrightUsageTests", dependencies: ["StubwrightDiff", "StubwrightTesting", "StubwrightYAML"]),
        .testTarget(name: "StubwrightContractTests", dependencies: ["StubwrightContract", "StubwrightYAML"]),
        .testTarget(name: "StubwrightCryptoTests", dependencies: ["StubwrightCrypto"]),
        .testTarget(name: "StubwrightSamplingTests", dependencies: ["StubwrightTesting", "StubwrightYAML"]),
        .testTarget(name: "StubwrightSchemaTests", dependencies: ["StubwrightSchema", "StubwrightYAML"]),
        .testTarget(name: "StubwrightHTTPTests", dependencies: ["StubwrightHTTP"]),
        .testTarget(name: "StubwrightOverlaysTests", dependencies: ["StubwrightOverlays"]),
        .testTarget(name: "StubwrightDocumentTests", dependencies: ["StubwrightDocument"]),
        .testTarget(name: "StubwrightYAMLTests", dependencies: ["StubwrightYAML"]),
    ],
    swiftLanguageModes: [.v6]
)

// SwiftPM does not recompile a target when only an indirect dependency has changed, and code that was built for an
// earlier layout of a type then misreads it. So every target depends directly on all that it can reach.
for target in package.targets where target.type != .plugin {
    var names: [String] = []
    var pending: [Target.Dependency] = target.dependencies
    while case .byNameItem(let name, _)? = pending.popLast() {
        guard !names.contains(name) else { continue }
        names.append(name)
        pending += package.targets.first { $0.name == name }?.dependencies ?? []
    }
    target.dependencies = names.sorted().map { .byName(name: $0) }
}
