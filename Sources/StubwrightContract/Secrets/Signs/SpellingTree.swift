import StubwrightDocument

/// A radix tree of the spellings of known secrets. Adding one, and finding those that a text starts with, take a time that
/// depends on their length and not on how many there are.
struct SpellingTree: Sendable {
    enum Kind {
        case plain, distinctive
        /// No spelling ends here, though a distinctive one starts so.
        case unfinished
    }

    private struct Branch {
        /// Offsets into the tree's `letters`.
        var letters: Range<Int>
        var firstChild: Int?
        var nextSibling: Int?
        var endsSpelling: Bool = true
        var endsDistinctive: Bool
        /// Whether a distinctive spelling ends here or further on.
        var leadsToDistinctive: Bool
    }

    /// How many bytes make an opening. No spelling is shorter.
    static let openingLength: Int = 4

    /// The branch for what follows each opening.
    private var roots: [UInt32: Int] = [:]
    private var branches: [Branch] = []
    private var letters: [UInt8] = []

    static func opening(of text: UnsafeBytes, at start: Int) -> UInt32 {
        UnsafeRawBufferPointer(text).loadUnaligned(fromByteOffset: start, as: UInt32.self)
    }

    mutating func insert(_ spelling: UnsafeBytes, isDistinctive: Bool) {
        let opening: UInt32 = Self.opening(of: spelling, at: 0)
        var end: Int = Self.openingLength
        guard var here = roots[opening] else {
            let root: Int = addBranch(spelling[end...], isDistinctive: isDistinctive, before: nil)
            roots[opening] = root
            return
        }
        while true {
            let shared: Int = sharedLength(of: branches[here], with: spelling, from: end)
            if shared < branches[here].letters.count { split(here, after: shared) }
            end += shared
            if isDistinctive { branches[here].leadsToDistinctive = true }
            guard end < spelling.count else { break }
            guard let next = child(of: branches[here], startingWith: spelling[end]) else {
                let leaf: Int = addBranch(
                    spelling[end...], isDistinctive: isDistinctive, before: branches[here].firstChild)
                branches[here].firstChild = leaf
                return
            }
            here = next
        }
        branches[here].endsSpelling = true
        if isDistinctive { branches[here].endsDistinctive = true }
    }

    /// Gives the end of each spelling that stands at `start`, the shortest first, and then where the text leaves the
    /// last distinctive one.
    func forEachSpelling(at start: Int, in text: UnsafeBytes, _ visit: (_ end: Int, Kind) -> Void) {
        var next: Int? = roots[Self.opening(of: text, at: start)]
        var end: Int = start + Self.openingLength
        while let here = next {
            let branch: Branch = branches[here]
            let shared: Int = sharedLength(of: branch, with: text, from: end)
            let isWhole: Bool = shared == branch.letters.count
            end += shared
            if isWhole, branch.endsSpelling { visit(end, branch.endsDistinctive ? .distinctive : .plain) }
            next = isWhole && end < text.count ? child(of: branch, startingWith: text[end]) : nil
            if next == nil, branch.leadsToDistinctive { visit(end, .unfinished) }
        }
    }

    private func sharedLength(of branch: Branch, with text: UnsafeBytes, from start: Int) -> Int {
        let most: Int = min(branch.letters.count, text.count - start)
        var length = 0
        while length < most, letters[branch.letters.lowerBound + length] == text[start + length] { length += 1 }
        return length
    }

    private func child(of branch: Branch, startingWith letter: UInt8) -> Int? {
        var next: Int? = branch.firstChild
        while let here = next, letters[branches[here].letters.lowerBound] != letter {
            next = branches[here].nextSibling
        }
        return next
    }

    private mutating func addBranch(_ rest: Slice<UnsafeBytes>, isDistinctive: Bool, before sibling: Int?) -> Int {
        let start: Int = letters.count
        letters += UnsafeBytes(rebasing: rest)
        branches.append(
            Branch(
                letters: start..<letters.count, nextSibling: sibling, endsDistinctive: isDistinctive,
                leadsToDistinctive: isDistinctive))
        return branches.count - 1
    }

    private mutating func split(_ place: Int, after length: Int) {
        var lower: Branch = branches[place]
        lower.letters = lower.letters.dropFirst(length)
        lower.nextSibling = nil
        branches[place].letters = branches[place].letters.prefix(length)
        branches[place].firstChild = branches.count
        branches[place].endsSpelling = false
        branches[place].endsDistinctive = false
        branches.append(lower)
    }
}
