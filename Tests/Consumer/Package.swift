// swift-tools-version: 6.0
// An app's package. Tests/Tools/check_outside_package.py copies it elsewhere, generates its stubs and runs it.
import PackageDescription

let testing: Target.Dependency = .product(name: "StubwrightTesting", package: "stubwright")

let package: Package = Package(
    name: "Consumer",
    platforms: [.macOS(.v12)],
    dependencies: [.package(url: Context.environment["STUBWRIGHT_URL"] ?? "", from: "1.0.0")],
    targets: [
        .executableTarget(name: "Preview", dependencies: [.product(name: "StubwrightStubs", package: "stubwright")]),
        .testTarget(name: "SwiftTestingTests", dependencies: [testing]),
        .testTarget(name: "XCTestTests", dependencies: [testing], swiftSettings: [.swiftLanguageMode(.v5)]),
        .testTarget(name: "UITests", dependencies: [.product(name: "StubwrightXCTest", package: "stubwright")]),
    ]
)
