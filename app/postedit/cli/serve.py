"""`postedit serve`."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from postedit.services.workbench import Workbench

host_option = click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on; 0.0.0.0 for the whole network.",
)
port_option = click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))


def run(
    host: str,
    port: int,
    jobs: bool = True,
    prepare: "Callable[[Workbench, str], str] | None" = None,
    quiet: bool = False,
) -> None:
    """`prepare` is given the workbench and its address, and returns more lines to print."""
    from postedit.services import server_log
    from postedit.services.workbench import open_workbench
    from postedit.web import server
    from postedit.worker.embedded import embedded_worker

    with (
        server.listen(host, port) as listener,
        open_workbench() as bench,
        embedded_worker() if jobs else nullcontext(),
    ):
        server_log.start(bench.settings.log_level)
        if not quiet:
            _greet(bench, server.address(bench, listener), prepare)
        server.serve(bench, listener)


def _greet(bench: "Workbench", url: str, prepare: "Callable[[Workbench, str], str] | None") -> None:
    from postedit.services import accounts
    from postedit.services.signing_in import first_link

    more = prepare(bench, url) if prepare else ""
    click.echo(f"postedit is at {url}")
    if secret := first_link(bench):
        click.echo(
            f"Manager, make your account with this one-time link: {accounts.link(url, secret)}", err=True
        )
    elif prepare:
        click.echo(f"Manager, sign in at: {url}/sign-in")
    click.echo(more, nl=bool(more))


@click.command("serve")
@host_option
@port_option
@click.option("--jobs/--no-jobs", default=True, help="With --no-jobs, `postedit worker` must run them.")
@click.option(
    "--quiet",
    is_flag=True,
    help="Print only the log, and so no link: `postedit invite` makes the first account.",
)
def command(host: str, port: int, jobs: bool, quiet: bool) -> None:
    """Run the web app and its jobs."""
    run(host, port, jobs, quiet=quiet)
