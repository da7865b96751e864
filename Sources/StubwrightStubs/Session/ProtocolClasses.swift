import Foundation
import StubwrightDocument

/// Gives each test a `URLProtocol` subclass of its own, which is how a request finds its test.
///
/// A session tells a protocol nothing about itself: on Linux its extra headers never arrive, and task-local values are
/// gone by the time loading starts. A class is never used twice, so a late request cannot reach a later test.
enum ProtocolClasses {
    private static let count: Locked<Int> = Locked(0)
    private static let owners: Locked<[ObjectIdentifier: Stubs]> = Locked([:])
    private static let retired: Locked<[ObjectIdentifier: LateRequests]> = Locked([:])

    private enum Zero<Rest> {}
    private enum One<Rest> {}
    private final class Numbered<Digits>: StubProtocol {}

    static var openScopes: [Stubs] { owners.withLock { Array($0.values) } }

    static func next() -> StubProtocol.Type {
        let number: Int = count.withLock { count in
            count += 1
            return count
        }
        return spelling(number, onto: Void.self)
    }

    static func bind(_ type: StubProtocol.Type, to stubs: Stubs) {
        owners.withLock { $0[ObjectIdentifier(type)] = stubs }
    }

    static func retire(_ type: StubProtocol.Type, leaving late: LateRequests) {
        retired.withLock { $0[ObjectIdentifier(type)] = late }
        // Returned so that the last reference is not dropped under the lock.
        _ = owners.withLock { $0.removeValue(forKey: ObjectIdentifier(type)) }
    }

    static func lateRequests(of type: StubProtocol.Type) -> LateRequests? {
        retired.withLock { $0[ObjectIdentifier(type)] }
    }

    static func owner(of type: StubProtocol.Type) -> Stubs? { owners.withLock { $0[ObjectIdentifier(type)] } }

    /// The runtime makes a class for each type argument, and nested types spell the number in binary.
    private static func spelling<Digits>(_ number: Int, onto _: Digits.Type) -> StubProtocol.Type {
        guard number > 0 else { return Numbered<Digits>.self }
        return number % 2 == 0
            ? spelling(number / 2, onto: Zero<Digits>.self) : spelling(number / 2, onto: One<Digits>.self)
    }
}
