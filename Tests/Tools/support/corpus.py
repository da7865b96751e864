"""Finds the test data, which belongs to its publishers and is kept outside the repository."""

import os
from pathlib import Path

from support.tally import REPOSITORY


def shared_folder() -> Path:
    return Path(os.environ.get("SHARED") or REPOSITORY.parent / "shared").resolve()


def is_expected() -> bool:
    """Data that was named, or of which a part is there, must be whole: what lacks a file then fails."""
    return bool(os.environ.get("SHARED")) or any((shared_folder() / part).exists() for part in ("corpus", "tools"))


def corpus_folder() -> Path:
    listing = shared_folder() / "corpus/descriptions.txt"
    if not listing.is_file():
        raise SystemExit(f"error: there is no {listing}: set SHARED to the folder that holds corpus/")
    return listing.parent


def descriptions() -> list[Path]:
    """The published API descriptions."""
    corpus = corpus_folder()
    return [corpus / name for name in (corpus / "descriptions.txt").read_text(encoding="utf-8").split()]
