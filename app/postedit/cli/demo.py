"""`postedit demo`."""

from typing import TYPE_CHECKING

import click

from postedit.cli.serve import host_option, port_option, run

if TYPE_CHECKING:
    from postedit.services.workbench import Workbench


@click.command("demo")
@host_option
@port_option
def command(host: str, port: int) -> None:
    """Run the workbench with a sample project, whose finished work is simulated."""

    def prepare(bench: "Workbench", url: str) -> str:
        from postedit.services.demo import add_demo

        link = add_demo(bench, url)
        return f"Translator, start editing at: {link}" if link else "The sample's link has been revoked."

    run(host, port, prepare=prepare)
