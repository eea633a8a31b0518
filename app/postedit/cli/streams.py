"""How every command takes its files, writes its table and shows its progress."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from postedit.core.progress import Progress
from postedit.core.tables import Table

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file instead of standard output. For a table, its extension picks the format: "
    "csv, tsv, xlsx, jsonl or parquet.",
)


def write_bytes(chunks: Iterable[bytes], output: Path | None) -> None:
    """Write to standard output, or to a file that appears only once it is whole."""
    if output is None:
        sys.stdout.buffer.writelines(chunks)
        return
    partial = output.with_name(f".{output.name}.partial")
    try:
        with partial.open("wb") as stream:
            stream.writelines(chunks)
        partial.replace(output)
    except OSError as error:
        raise click.ClickException(f"{output}: {error.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)


def write_table(table: Table, output: Path | None) -> None:
    from postedit.formats.table_output import table_chunks

    write_bytes(table_chunks(table, output.suffix.lstrip(".").lower() if output else "csv"), output)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar on standard error, which appears only when the work takes over a second."""
    from tqdm import tqdm

    with tqdm(desc=label, delay=1, leave=False, unit="") as bar:

        def report(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield report
