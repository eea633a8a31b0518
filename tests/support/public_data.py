"""Public files, which lie beside the checkout because several may not be redistributed."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DATA = Path(os.environ.get("POSTEDIT_TEST_DATA") or ROOT.parent / "shared" / "data")


def public(relative=""):
    """The path of a public file or folder; skips the test where it is absent."""
    path = DATA / relative
    if not path.exists():
        pytest.skip(f"the public data is not at {path}; POSTEDIT_TEST_DATA names its folder")
    return path
