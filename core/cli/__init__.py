"""The `dscorelab` command."""

from importlib import import_module
from typing import Any

import click

from .. import memory
from ..errors import InputError
from ..version import __version__
from .saving import outputs
from .wording import explained

# Listed here so that help is instant, and a command loads only its own libraries.
_COMMANDS = {
    "score": "Compute D scores.",
    "analyse": "Test a hypothesis.",
    "models": "Fit the Rasch and log-normal models.",
    "process": "Fit a process model.",
    "report": "Write a report, or a zip to deposit.",
    "predict": "Predict IAT effects from words.",
    "stimuli": "Check a study's word stimuli.",
    "fetch": "Download word vectors or norms.",
    "plan": "Simulate a study's power and reliability.",
    "simulate": "Write a simulated study.",
}


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        memory.keep_freed()
        memory.collect_seldom()
        command: click.Command = import_module(f".{cmd_name}", __name__).command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with outputs().all_or_none():
                return super().invoke(ctx)
        except InputError as error:
            raise _BadInput(explained(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except OSError as error:
            raise _BadInput(f"{error.filename or 'The output'}: {error.strerror}.") from error


@click.group(
    cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.option(
    "--port", type=click.IntRange(1, 65535), help="The app's port (default: 8501, or the next free one)."
)
@click.option("--no-browser", is_flag=True, help="Do not open the app in a browser.")
@click.option("--share", is_flag=True, help="Let others on your network open the app, as for a live class.")
@click.version_option(__version__)
@click.pass_context
def main(context: click.Context, port: int | None, no_browser: bool, share: bool) -> None:
    """Score, model and report Implicit Association Tests. Without a command, start the app."""
    if context.invoked_subcommand is None:
        from .launch import launch

        launch(port, open_browser=not no_browser, share=share)
