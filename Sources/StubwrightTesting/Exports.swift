// One import is all that a test needs.
@_exported import StubwrightStubs
@_exported import StubwrightXCTest

#if canImport(Testing)
    @_exported import Testing
#endif
