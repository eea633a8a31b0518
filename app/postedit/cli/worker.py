"""`postedit worker`."""

import click


@click.command("worker")
def command() -> None:
    """Run jobs only. On PostgreSQL, any number of machines may."""
    from postedit.worker.process import work

    work()
