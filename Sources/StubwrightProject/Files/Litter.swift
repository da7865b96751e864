import StubwrightDocument

/// What operating systems, sync clients, editors and merges leave in a folder, beside dotfiles.
enum Litter {
    /// In lower case.
    private static let names: Set<String> = [
        "thumbs.db", "ehthumbs.db", "ehthumbs_vista.db", "thumbs.db:encryptable", "desktop.ini", "icon\r", "__macosx",
        "$recycle.bin", "system volume information", "lost+found", "@eadir",
    ]
    /// Windows spells a stream's colon as U+F03A in a Linux folder.
    private static let endings: [String] = [
        ":zone.identifier", "\u{F03A}zone.identifier", ":com.dropbox.attrs", "~", ".bak", ".orig", ".rej", ".swp",
        ".swo", ".tmp", "___jb_tmp___", "___jb_old___",
    ]

    static func includes(_ name: String) -> Bool {
        guard !name.hasSuffix(".json") || name.hasPrefix("~$") else { return false }
        let lower: String = name.lowercased()
        return names.contains(lower) || endings.contains(where: lower.hasSuffix) || name.hasPrefix("~$")
            || (name.hasPrefix("#") && name.hasSuffix("#"))
    }
}
