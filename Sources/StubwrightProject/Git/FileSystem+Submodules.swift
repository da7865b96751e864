import StubwrightDocument

extension FileSystem {
    /// The error for an empty folder that `.gitmodules` lists. Nil for any other.
    func missingSubmodule(at folder: String) -> Finding? {
        let absolute: String = self.absolute(folder)
        let isListed: Bool = Path.ancestry(of: absolute).contains { top in
            let file: String = Path.join(top, ".gitmodules")
            guard kind(of: file) == .file, let lines = try? text(at: file).text.split(atEach: "\n") else {
                return false
            }
            return lines.map { $0.split(atFirst: "=") }.contains { key, value in
                key.trimmed == "path"
                    && Path.join(top, (value ?? "").trimmed.replacing(each: "\"", with: "")) == absolute
            }
        }
        guard isListed else { return nil }
        return Finding(
            .nothingChecked, "this submodule is not checked out, so nothing in it was checked",
            at: Location(path: canonical(folder)),
            notes: [Note("run `git submodule update --init`, or list it under `ignore` in stubwright.yaml")])
    }
}
