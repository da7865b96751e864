import StubwrightCrypto
import StubwrightDocument

extension Configuration {
    /// Reads every key under `keys`. One that is faulty stays in the keyring as a fault, so that the rest can be checked.
    func keyring(in system: any FileSystem) -> Keyring {
        var keyring = Keyring()
        for (name, entry) in keys {
            do throws(Finding) {
                switch entry.origin {
                case .file(let path): keyring.add(try key(name, at: path, entry.location, in: system))
                case .environment(let variable):
                    // CI services hand an empty string to a job that may not see a secret.
                    let text: String = Disk.environment(variable) ?? ""
                    let isUsual: Bool = variable == variable.uppercased() && variable.contains(substring: "_")
                    let origin: String = isUsual || !Self.isKey(variable) ? "$\(variable)" : "its variable"
                    if text.trimmed.isEmpty {
                        keyring.addAbsent(name, reason: "the key \(name.quoted) is missing, since \(origin) is not set")
                    } else {
                        keyring.add(try TestKey(name: name, text: text, origin: origin, at: entry.location))
                    }
                }
            } catch {
                keyring.addFaulty(name, error)
            }
        }
        return keyring
    }

    private func key(
        _ name: String, at path: String, _ location: Location, in system: any FileSystem
    ) throws(Finding) -> TestKey {
        func fault(_ predicate: String) -> Finding {
            TestKey.finding(name: name, origin: path, predicate, at: location)
        }
        // A key is often kept out of version control, so a view of the repository may lack it.
        let holder: any FileSystem = system.kind(of: path) == nil ? Disk() : system
        guard let kind = holder.kind(of: path) else {
            let written: String = Path.relative(
                system.absolute(path), to: system.absolute(root))
            guard Self.isKey(written) else { throw fault("is missing: there is no such file") }
            throw TestKey.finding(name: name, origin: "its file", "is missing: give a path, not the key", at: location)
                .withoutExcerpt
        }
        guard kind == .file else { throw fault("is not a file") }
        let source: Source
        do { source = try holder.text(at: path) } catch { throw fault("is not available: \(error.message)") }
        return try TestKey(name: name, text: source.text, origin: path, at: location)
    }

    /// A key that was pasted in place of its path or its variable must not be printed as one.
    private static func isKey(_ text: String) -> Bool {
        (try? TestKey(name: "", text: text, origin: "", at: nil)) != nil
    }
}
