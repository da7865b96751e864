#!/usr/bin/env python3
"""Measure expectDecodes on Spotify's album in a debug build, from a cold start, with the contract yet to be read.

The peer is the same model decoding the same covering set with JSONDecoder alone, as if those were saved fixtures.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "Tools"))

from support.corpus import corpus_folder
from support.swift_compiler import DebugLibrary, require
from support.tally import REPOSITORY

RUNS = 5
DRIVER = """
    import StubwrightStubs

    // Every property that the contract declares, as it declares it.
    struct Links: Decodable { let spotify: URL? }
    struct Artist: Decodable {
        enum Kind: String, Decodable { case artist }
        let externalUrls: Links?, href: URL?, id: String?, name: String?, type: Kind?, uri: String?
    }
    struct Track: Decodable {
        struct Origin: Decodable { let externalUrls: Links?, href: URL?, id: String?, type: String?, uri: String? }
        struct Restriction: Decodable { let reason: String? }
        let artists: [Artist]?, availableMarkets: [String]?, discNumber: Int?, durationMs: Int?, explicit: Bool?
        let externalUrls: Links?, href: URL?, id: String?, isPlayable: Bool?, linkedFrom: Origin?, isLocal: Bool?
        let restrictions: Restriction?, name: String?, previewUrl: URL?, trackNumber: Int?, type: String?, uri: String?
    }
    struct Album<Item: Decodable>: Decodable {
        enum Kind: String, Decodable { case album, single, compilation }
        enum Precision: String, Decodable { case year, month, day }
        enum Reason: String, Decodable { case market, product, explicit }
        struct Image: Decodable { let url: URL, height: Int?, width: Int? }
        struct Restriction: Decodable { let reason: Reason? }
        struct Copyright: Decodable { let text: String?, type: String? }
        struct Codes: Decodable { let isrc: String?, ean: String?, upc: String? }
        struct Page: Decodable { let href: URL, limit, offset, total: Int, next, previous: URL?, items: [Item] }
        let albumType: Kind, totalTracks: Int, availableMarkets: [String], externalUrls: Links, href: URL, id: String
        let images: [Image], name: String, releaseDate: String, releaseDatePrecision: Precision, type: String
        let restrictions: Restriction?, uri: String, artists: [Artist], tracks: Page, copyrights: [Copyright]
        let externalIds: Codes, genres: [String], label: String, popularity: Int
    }
    // Nine mistakes: eight properties that may be absent, and an integer that is too narrow.
    struct CarelessTrack: Decodable {
        let artists: [Artist], discNumber: Int, durationMs: Int32, explicit: Bool, id, name: String, previewUrl: URL
        let trackNumber: Int
    }

    let decoder = JSONDecoder()
    decoder.keyDecodingStrategy = .convertFromSnakeCase
    let bodies = CommandLine.arguments[1] == "peer" ? SpotifyAPI.getAnAlbum.samples.map(\\.body) : []
    let trial = DecodingTrial(operation: SpotifyAPI.getAnAlbum._operation)
    let start = clock()
    switch CommandLine.arguments[1] {
    case "peer": for body in bodies { _ = try decoder.decode(Album<Track>.self, from: body) }
    case "faithful": expect(0, trial.failures(of: Album<Track>.self, decoder: decoder))
    case "careless": expect(9, trial.failures(of: Album<CarelessTrack>.self, decoder: decoder))
    default: expect(9, trial.failures { try? decoder.decode(Album<CarelessTrack>.self, from: $0) })
    }
    print(Double(clock() - start) / Double(CLOCKS_PER_SEC))

    func expect(_ count: Int, _ failures: [String]) {
        guard failures.count != count else { return }
        print("expected \\(count) failures, not \\(failures.count):", failures.joined(separator: "\\n"))
        exit(1)
    }
"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    tool = parser.parse_args().tool.resolve()
    spotify = corpus_folder() / "apis/spotify/official-spotify-open-api.yml"
    library = DebugLibrary.build()
    # Built here, since the whole of StubwrightXCTest would need the test frameworks' own runtime.
    folder = REPOSITORY / "Sources/StubwrightXCTest/Decoding"
    checker = [path for path in sorted(folder.glob("*.swift")) if path.name != "ExpectDecodes.swift"]
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary).resolve()
        (work / "stubwright.yaml").write_text(f"contracts: {{spotify: '{spotify}'}}", encoding="utf-8")
        require(tool, "generate", "--contract", "spotify", "--output", "SpotifyAPI.swift", folder=work)
        (work / "main.swift").write_text(DRIVER, encoding="utf-8")
        sources = [work / "main.swift", work / "SpotifyAPI.swift", *checker, *library.objects]
        require(
            "swiftc",
            "-Onone",
            "-package-name",
            REPOSITORY.name.lower(),
            *library.imports,
            *sources,
            "-o",
            work / "driver",
        )
        seconds = {
            mode: statistics.median(float(require(work / "driver", mode).output) for _ in range(RUNS))
            for mode in ["peer", "faithful", "careless", "silent"]
        }
    print("| expectDecodes, Spotify's album, debug build | CPU time | Peer | Ratio |")
    print("| --- | --- | --- | --- |")
    peer = seconds["peer"]
    for mode, label in [
        ("faithful", "A faithful model"),
        ("careless", "A model with nine mistakes"),
        ("silent", "The same, in a closure that only returns nil"),
    ]:
        print(f"| {label} | {seconds[mode]:.2f} s | {peer:.3f} s | {seconds[mode] / peer:.0f} |")
    return 0


if __name__ == "__main__":
    sys.exit(main())
