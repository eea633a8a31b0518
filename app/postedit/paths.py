"""Where the folders that are not Python lie: inside the package in a wheel, at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent.parent

TEMPLATES = _ROOT / "templates"
BUNDLES = _ROOT / "static" / "dist"
MIGRATIONS = _ROOT / "migrations"
DOCS = _ROOT / "docs"
