import StubwrightContract

/// A contract that a responder serves, at the base URLs of its checker's router.
package struct ServedAPI: Sendable {
    let owner: ObjectIdentifier
    var checker: ExchangeChecker

    /// `owner` is the object that holds the contract, by which an `OperationID` names it. It must outlive the responder.
    package init(owner: AnyObject, checker: ExchangeChecker) {
        self.owner = ObjectIdentifier(owner)
        self.checker = checker
    }
}
