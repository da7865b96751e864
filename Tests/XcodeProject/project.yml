# XcodeGen makes an Xcode project of this, in which the GitHub workflow tries the build plugin.
name: App
packages:
  Stubwright: {path: ../..}
targets:
  AppTests:
    type: bundle.unit-test
    platform: iOS
    deploymentTarget: "17.0"
    sources: [AppTests]
    settings: {GENERATE_INFOPLIST_FILE: YES, PRODUCT_BUNDLE_IDENTIFIER: example.stubwright.AppTests, SWIFT_VERSION: "6.0"}
    dependencies:
      - {package: Stubwright, product: StubwrightTesting}
    buildToolPlugins:
      - {package: Stubwright, plugin: StubwrightPlugin}
schemes:
  AppTests:
    build: {targets: {AppTests: [test]}}
    test: {targets: [AppTests]}
