/// Which scopes a piece of code runs in.
extension Stubs {
    /// The scopes around the current task, innermost last.
    @TaskLocal package static var enclosing: [Stubs] = []

    /// The open scopes that a request which starts now may belong to. Linux starts a request on its sender's task, which
    /// rules out other tests. Apple's session does not, and a dispatch queue or a detached task has no scope around it.
    static var possibleSenders: [Stubs] {
        let open: [Stubs] = ProtocolClasses.openScopes
        let narrowed: [Stubs] = open.filter { stubs in !stubs.enclosesTask || enclosing.contains { $0 === stubs } }
        return narrowed.contains(where: \.enclosesTask) ? narrowed : open
    }
}
