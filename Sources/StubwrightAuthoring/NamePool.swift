/// Hands out names, each once.
struct NamePool {
    private var taken: Set<String> = []
    /// For each name that has been numbered, the last number tried.
    private var numbers: [String: Int] = [:]

    mutating func reserve(_ name: String) { taken.insert(name) }

    /// Takes the first name that is free: one of `wanted`, else the last of them with a number.
    mutating func claim(_ wanted: [String], separator: String = "") -> String {
        if let free = wanted.first(where: { taken.insert($0).inserted }) { return free }
        let stem: String = (wanted.last ?? "") + separator
        var number: Int = numbers[stem, default: 1] + 1
        while !taken.insert("\(stem)\(number)").inserted { number += 1 }
        numbers[stem] = number
        return "\(stem)\(number)"
    }
}
