import StubwrightAuthoring
import StubwrightCodegen
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

/// What `init` makes of some JSON files: the operations and the name of each, or why it has none. What it binds,
/// `generate` accepts, at most with a baseline.
struct BindingPlan {
    struct Binding {
        let contract: String
        let operation: APIOperation
        let part: BodyPart
        var name: String?
    }

    struct File {
        let path: String
        var bindings: [Binding]
        let doubt: String?
        fileprivate let isFailure: Bool
        fileprivate let breaksContract: Bool
        /// Whether it has comments or trailing commas, which keep it from being checked.
        fileprivate let needsMending: Bool
    }

    private struct Response: Hashable {
        let operation: APIOperation
        let part: BodyPart
    }

    /// The operations that each kind of file speaks for.
    private struct Uses {
        var bound: Set<APIOperation> = []
        var doubtful: Set<APIOperation> = []
        var existing: Set<APIOperation> = []
    }

    /// How many operations get an error's body, where nothing says which of them the app calls.
    private static let mostSharingAnError: Int = 8

    private(set) var bound: [File] = []
    private(set) var doubtful: [File] = []
    private(set) var unmatched: [(path: String, reason: String)] = []
    private let checkers: [String: ContractChecker]
    /// The fixtures that the project has already, and what each is bound to.
    private let existing: [(fixture: Fixture, binding: Binding)]

    /// By contract.
    private var uses: [String: Uses] = [:]

    var total: Int { bound.count + doubtful.count + unmatched.count }

    /// A file that nothing is like is mentioned only if it `isFixtureLike`, or lies beside a fixture. `called` are
    /// operations that the app is known to call.
    init(
        _ paths: [String], captures: [String], checkers all: [ContractChecker], existing fixtures: [Fixture],
        called: Set<APIOperation> = [], in system: any FileSystem, isFixtureLike: (String) -> Bool
    ) {
        let checkers: [String: ContractChecker] = Dictionary(all.map { ($0.contract.name, $0) }) { first, _ in first }
        self.checkers = checkers
        existing = fixtures.compactMap { fixture in
            guard case .body(let name, let part) = fixture.binding.subject,
                let operation = checkers[fixture.binding.contract]?.contract.operation(ifNamed: name)
            else { return nil }
            return (fixture, Binding(contract: fixture.binding.contract, operation: operation, part: part))
        }
        let binder = Binder(contracts: paths.isEmpty ? [] : all.map(\.contract))
        for path in paths {
            let source: Source? = try? system.read(path)
            let root: Node? = source.flatMap(Self.value(of:))
            let folder: String = path.split(atEach: "/").dropLast().last ?? ""
            if let source, let root,
                let proposal = binder.proposal(for: root, name: Path.stem(of: path), folder: folder)
            {
                add(source, at: path, proposal)
            } else {
                unmatched.append((path, root == nil ? ConfigurationText.notJSON : "no body in the contract is like it"))
            }
        }
        unmatched += captures.map { ($0, "it is a capture, which `stubwright import` turns into fixtures") }
        let folders: Set<String> = Set((bound.map(\.path) + fixtures.map(\.path)).map(Path.folder(of:)))
        unmatched.removeAll { !isFixtureLike($0.path) && !folders.contains(Path.folder(of: $0.path)) }
        narrowErrors(to: called)
        giveNames()
        for new in bound.flatMap(\.bindings) { uses[new.contract, default: Uses()].bound.insert(new.operation) }
        for new in doubtful.flatMap(\.bindings) { uses[new.contract, default: Uses()].doubtful.insert(new.operation) }
        for (_, old) in existing { uses[old.contract, default: Uses()].existing.insert(old.operation) }
    }

    /// A file with comments still has keys to go by, and `check` will say what is wrong with it.
    static func value(of source: Source) -> Node? { try? Document.parse(commentedJSON: try source.decoded()).root }

    /// What to tell the user, with the next step last. `subject` is what was found, and `outputs` are the files of stubs.
    func summary(of subject: String, inPlace: Int = 0, outputs: [String]) -> [String] {
        let counts: [String] = [
            (bound.count, "bound"), (inPlace, "already in place"), (doubtful.count, "doubtful"),
            (unmatched.count, "not matched"),
        ].filter { $0.0 > 0 }.map { "\($0) \($1)" }
        var lines: [String] = ["Found \(subject)\(counts.isEmpty ? "" : ": " + counts.listed("and"))."]
        if total > bound.count {
            lines.append("Files that are not bound are listed in comments, and are not checked until you bind them.")
        }
        let failing: Int = bound.count(where: \.breaksContract)
        if failing > 0 {
            lines.append(
                "The contract refuses \(failing.counted("bound file")): `stubwright check` says why, "
                    + "and `stubwright baseline` accepts that for now.")
        }
        let last: String =
            outputs.isEmpty
            ? "`stubwright check`" : "`stubwright generate`, which writes \(outputs.listed("and", most: 3).printable)"
        let unread: Int = bound.count(where: \.needsMending)
        guard unread > 0 else { return lines + ["Next, run \(last)."] }
        return lines + [
            "No baseline accepts the comments or trailing commas in \(unread.counted("bound file")).",
            "Next, run `stubwright lint --fix`, then `stubwright baseline`\(failing > 0 ? "" : " if `check` fails"), and then \(last).",
        ]
    }

    /// Those of one contract that the new files are bound to, in the contract's order.
    func newOperations(of contract: String) -> [APIOperation] { operations(of: contract) { $0.bound } }

    /// The same with those of the fixtures that the project has already.
    func operations(of contract: String) -> [APIOperation] { operations(of: contract) { $0.bound.union($0.existing) } }

    /// Those that only doubtful files speak for.
    func doubtfulOperations(of contract: String) -> [APIOperation] {
        operations(of: contract) { $0.doubtful.subtracting($0.bound).subtracting($0.existing) }
    }

    private func operations(of name: String, choosing choose: (Uses) -> Set<APIOperation>) -> [APIOperation] {
        guard let contract = checkers[name]?.contract, let chosen = uses[name].map(choose) else { return [] }
        return (contract.operations + contract.webhooks).filter(chosen.contains)
    }

    private mutating func add(_ source: Source, at path: String, _ proposal: Binder.Proposal) {
        let best: Binder.Candidate = proposal.candidates[0]
        let findings: [Finding] =
            checkers[best.contract]?.findings(
                for: Body(source: source, mediaType: .json), as: best.part, of: best.operation) ?? []
        // No baseline accepts a file that cannot be checked, so binding it would stop every stub.
        let obstacle: String? = findings.first(where: \.isFatal).map { "checking it ends in \($0.rule.rawValue)" }
        let faults: [Finding] = FixtureName.marksInvalid(path) ? [] : findings
        let file = File(
            path: path,
            bindings: proposal.candidates.map {
                Binding(contract: $0.contract, operation: $0.operation, part: $0.part)
            },
            doubt: obstacle ?? proposal.doubt, isFailure: proposal.isFailure,
            breaksContract: faults.filter { !$0.rule.isMendable }.hasErrors,
            needsMending: faults.filter(\.rule.isMendable).hasErrors)
        if file.doubt == nil { bound.append(file) } else { doubtful.append(file) }
    }

    /// A whole API may share one error's schema, which says nothing of what the app calls.
    private mutating func narrowErrors(to listed: Set<APIOperation>) {
        let others: [Binding] = bound.filter { !$0.isFailure }.flatMap(\.bindings) + existing.map(\.binding)
        let called: Set<APIOperation> = listed.union(others.map(\.operation))
        func narrowed(_ file: File) -> File {
            guard file.isFailure else { return file }
            var narrow: File = file
            narrow.bindings = file.bindings.filter { called.contains($0.operation) }
            if narrow.bindings.isEmpty { narrow.bindings = Array(file.bindings.prefix(Self.mostSharingAnError)) }
            return narrow
        }
        bound = bound.map(narrowed)
        doubtful = doubtful.map(narrowed)
    }

    /// Doubtful files are named too, so that accepting one brings no clash.
    private mutating func giveNames() {
        var counts: [Response: Int] = [:]
        let valid: [Binding] =
            existing.filter { !$0.fixture.isInvalid }.map(\.binding)
            + bound.filter { !FixtureName.marksInvalid($0.path) }.flatMap(\.bindings)
        for binding in valid { counts[Response(operation: binding.operation, part: binding.part), default: 0] += 1 }
        let members: [APIOperation: [ResponseFixture]] = Dictionary(
            grouping: existing.compactMap { fixture, binding in
                guard case .response(let key) = binding.part else { return nil }
                let unread = Source(path: fixture.path, text: "")
                return ResponseFixture(fixture, holding: unread, operation: binding.operation, key: key)
            }, by: \.operation)
        var namers: [APIOperation: FixtureNamer] = [:]
        let checkers: [String: ContractChecker] = checkers
        func named(_ file: File) -> File {
            var result: File = file
            let isInvalid: Bool = FixtureName.marksInvalid(file.path)
            let stem: String = FixtureName.unmarkedStem(of: file.path)
            for (index, binding) in file.bindings.enumerated() {
                guard case .response(let key) = binding.part else { continue }
                let operation: APIOperation = binding.operation
                if namers[operation] == nil {
                    let declared: [DeclaredResponse]? = try? checkers[binding.contract]?.contract.responses(
                        of: operation)
                    namers[operation] = FixtureNamer(
                        declared: declared?.map(\.key) ?? [], existing: members[operation] ?? [])
                }
                let isOnly: Bool =
                    file.doubt == nil && !isInvalid && counts[Response(operation: operation, part: binding.part)] == 1
                result.bindings[index].name = namers[operation]?.name(
                    forStem: stem, folder: Path.name(of: Path.folder(of: file.path)), key: key, isOnly: isOnly)
            }
            return result
        }
        bound = bound.map(named)
        doubtful = doubtful.map(named)
    }
}
