"""Installs postedit into .venv beside this file, if that is needed, and runs it.

python3 run.py            serve the workbench
python3 run.py demo       or any other postedit command, with its options
python3 run.py test       run the tests; more arguments go to pytest
python3 run.py install    only install, with the development tools
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def fingerprint() -> str:
    """Of all that an installation is made from, apart from the Python source, which is used in place."""
    scripts = (
        file for file in sorted((ROOT / "static").rglob("*.*")) if "dist" not in file.relative_to(ROOT).parts
    )
    files = [ROOT / "pyproject.toml", ROOT / "constraints.txt", ROOT / "package-lock.json", *scripts]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def install(development: bool) -> None:
    stamp = VENV / ("installed-dev" if development else "installed")
    if stamp.exists() and stamp.read_text() == fingerprint():
        return
    print("Installing postedit into .venv; this takes a minute or two.", file=sys.stderr)
    if not any(VENV.glob("*/pip*")):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    package = ".[dev]" if development else "."
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--constraint", "constraints.txt", "--editable", package], cwd=ROOT):
        sys.exit("The installation failed; the reason is above.")
    for done in {stamp, VENV / "installed"}:
        done.write_text(fingerprint())


def run(*arguments: str) -> None:
    command = [str(PYTHON), "-m", *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("postedit needs Python 3.11 or newer.")
    if not arguments or arguments[0] in ("--host", "--port"):
        arguments = ["serve", *arguments]
    install(development=arguments[0] in ("test", "install"))
    if arguments[0] == "test":
        if not (
            os.environ.get("POSTEDIT_TEST_CHROMIUM") or any(map(shutil.which, ("chromium", "google-chrome")))
        ):
            subprocess.call([PYTHON, "-m", "playwright", "install", "chromium"])
        os.chdir(ROOT)
        run("pytest", *arguments[1:])
    elif arguments[0] != "install":
        run("postedit", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
