import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightYAML
import Testing

extension JSON {
    fileprivate var members: [Member] { if case .object(let members) = self { members } else { [] } }

    fileprivate func changing(_ path: ArraySlice<String>, _ change: (inout [Member]) -> Void) -> JSON {
        if case .array(var items) = self, let index = path.first.flatMap({ Int($0) }) {
            items[index] = items[index].changing(path.dropFirst(), change)
            return .array(items)
        }
        var members = members
        if let step = path.first, let index = members.firstIndex(where: { $0.key == step }) {
            members[index].value = members[index].value.changing(path.dropFirst(), change)
        } else {
            change(&members)
        }
        return .object(members)
    }
}

private func misspelled(_ name: String, _ random: inout SeededGenerator) -> String {
    var letters = Array(name)
    let place = Int.random(in: 0..<letters.count, using: &random)
    switch Int.random(in: 0..<5, using: &random) {
    case 0: letters.remove(at: place)
    case 1: letters.insert(letters[place], at: place)
    case 2: letters.swapAt(place, (place + 1) % letters.count)
    case 3: letters[place] = "q"
    default: return name.uppercased()
    }
    return String(letters)
}

/// The slips that could happen to one key: a typing error, a level too far out or in, and a value of another shape.
private func slips(at key: Node, in contract: JSON, _ random: inout SeededGenerator) -> [(String, JSON)] {
    guard let holder = key.parent, let name = key.string, let value = holder[name] else { return [] }
    let member = JSON.Member(name, JSON(value))
    let position = holder.members.firstIndex { $0.key == key } ?? 0
    let without = contract.changing(holder.path[...]) { $0.remove(at: position) }
    let typed = misspelled(name, &random)
    var edits = [("named \(typed)", contract.changing(holder.path[...]) { $0[position].key = typed })]
    if let outer = sequence(first: holder, next: \.parent).dropFirst().first(where: { $0.kind == .object }) {
        let after = outer.members.firstIndex { $0.name == holder.path[outer.path.count] } ?? 0
        edits.append(("further out", without.changing(outer.path[...]) { $0.insert(member, at: after + 1) }))
    }
    if position > 0, case let before = holder.members[position - 1].value, before.kind == .object {
        edits.append(("further in", without.changing(before.path[...]) { $0.append(member) }))
    }
    let shapes: [JSON] = [.null, [member.value], ["value": member.value], "text", 7, false]
    for shape in shapes.shuffled(using: &random).filter({ (try? $0.document())?.root.kind != value.kind }).prefix(2) {
        edits.append(
            ("as \(shape.text().prefix(20))", contract.changing(holder.path[...]) { $0[position].value = shape }))
    }
    return edits
}

private func passes(_ verdict: ExchangeVerdict) -> Bool { verdict.operation != nil && !verdict.findings.hasErrors }

@Test(arguments: zip(FullContract.all, [1, 2, 3] as [UInt64]))
func noSlipChangesAVerdictWithoutAFinding(full: FullContract, seed: UInt64) throws {
    let document = try Document.parse(yaml: Source(path: "api.yaml", text: full.text))
    let sound = ContractChecker(contract: try Contract(name: "api", document: document))
    #expect(sound.audit().map(\.message) == [])
    for group in full.groups {
        #expect(group.map { passes(ExchangeChecker(sound).check($0)) } == group.indices.map { $0 == 0 })
    }
    var random = SeededGenerator(state: seed)
    let keys = (0..<document.size).map(document.node(at:)).filter(\.isKey)
    let whole = JSON(document.root)
    var unreported: [String] = []
    for key in keys {
        for (how, edited) in slips(at: key, in: whole, &random) {
            // A contract that is refused whole gives no verdict.
            guard let contract = try? Contract(name: "api", document: edited.document(path: "api.yaml")) else {
                continue
            }
            let bodies = ContractChecker(contract: contract)
            let checker = ExchangeChecker(bodies)
            for group in full.groups {
                let valid = checker.check(group[0])
                // An exchange that now fails says so itself, and one that now passes needs a word from the same run.
                guard passes(valid), valid.findings.isEmpty,
                    contract.slips(bearingOn: [.exchange(valid.operation)]).isEmpty,
                    let index = group.indices.dropFirst().first(where: {
                        let verdict = checker.check(group[$0])
                        return verdict.operation != nil && verdict.findings.isEmpty
                    })
                else { continue }
                unreported.append("\(key.pointer) \(how): exchange \(index)")
            }
        }
    }
    #expect(keys.count > 100)
    #expect(unreported.isEmpty, "\(unreported.joined(separator: "\n"))")
}
