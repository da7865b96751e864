// For targets that cannot import Swift Testing, as UI test targets cannot. StubwrightTesting has its own `withStubs` and
// `expectDecodes`, which report to either framework, so the ones here give way wherever both are in sight.
@_exported import StubwrightStubs
