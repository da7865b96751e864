extension Dictionary {
    /// The value for a key, which `make` gives the first time. `make` must not use this dictionary.
    @inlinable
    package mutating func cached(_ key: Key, _ make: () -> Value) -> Value {
        if let known = self[key] { return known }
        let value: Value = make()
        updateValue(value, forKey: key)
        return value
    }
}
