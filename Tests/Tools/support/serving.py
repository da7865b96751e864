"""Running `stubwright serve` for as long as a script needs it."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO


@dataclass
class Server:
    process: subprocess.Popen[str]
    url: str


@contextmanager
def serving(
    tool: str,
    folder: Path,
    *options: str,
    log: IO[str] | int = subprocess.DEVNULL,
    environment: dict[str, str] | None = None,
) -> Iterator[Server]:
    """It listens on a free loopback port. Afterwards, the process has its exit status."""
    command = [tool, "serve", "--port", "0", *options]
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=log, encoding="utf-8"
    ) as process:
        try:
            url = process.stdout.readline().strip() if process.stdout else ""
            if not url.startswith("http://127.0.0.1:"):
                sys.exit(f"{' '.join(command)} did not listen in {folder}")
            yield Server(process, url)
        finally:
            process.terminate()
