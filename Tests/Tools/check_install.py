#!/usr/bin/env python3
"""Clone this checkout from a git URL, and run `make check`, `make install` and `make dist` in the clone.

The clone is then deleted. The installed tool and the unpacked one must each check a project and serve it, with an empty
environment, so that nothing leads them to Swift's libraries.
"""

import argparse
import http.client
import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from urllib.parse import urlparse

from support.serving import serving
from support.tally import BAD, FIXTURE, GOOD, Tally, must, project, publish, run, write


def expect_checks(tally: Tally, way: str, tool: Path, folder: Path) -> None:
    clean = run(project(folder), "env", "-i", tool, "check")
    tally.expect(f"{way}: a sound project passes", clean.returncode == 0 and "1 file" in clean.stdout, clean)
    broken = run(write(folder, {FIXTURE: BAD}), "env", "-i", tool, "check")
    tally.expect(f"{way}: a stale fixture fails", broken.returncode == 1 and "(required)" in broken.stdout, broken)


def expect_serves(tally: Tally, way: str, tool: Path, folder: Path) -> None:
    with (
        serving(str(tool), project(folder), environment={}) as server,
        closing(http.client.HTTPConnection(urlparse(server.url).netloc, timeout=60)) as connection,
    ):
        connection.request("GET", "/item")
        answer = connection.getresponse()
        served = (answer.status, answer.read().decode())
    tally.expect(f"{way}: the fixture is served", served == (200, GOOD), served)
    tally.expect(f"{way}: the server ends well", server.process.returncode == 0, server.process.returncode)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="FILE", help="copy the installed tool there, for other checks")
    options, tally = parser.parse_args(), Tally()
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary).resolve()
        clone, prefix, unpacked = work / "clone", work / "a prefix", work / "unpacked"
        must(work, "git", "clone", "--quiet", publish(work / "stubwright"), clone)
        print(must(clone, "make", "check", "install", "dist", f"PREFIX={prefix}"), end="")
        unpacked.mkdir()
        must(unpacked, "tar", "--strip-components=1", "-xzf", next(clone.glob(".build/dist/*.tar.gz")))
        shutil.rmtree(clone)
        for way, root in [("make install", prefix), ("make dist", unpacked)]:
            expect_checks(tally, way, root / "bin/stubwright", work / way / "checked")
            expect_serves(tally, way, root / "bin/stubwright", work / way / "served")
            tally.expect(f"{way}: completions", (root / "share/zsh/site-functions/_stubwright").stat().st_size > 0)
        if sys.platform == "linux":
            libraries = run(unpacked, "ldd", "bin/stubwright").stdout
            tally.expect("the archive needs no Swift library", "swift" not in libraries.lower(), libraries)
        if options.keep:
            options.keep.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(prefix / "bin/stubwright", options.keep)
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())
