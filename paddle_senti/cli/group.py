"""The command itself: how its verbs take overrides and report mistakes."""

import gc
import io
import re
import sys
from typing import Any

import click

import paddle_senti
from paddle_senti.core.errors import UserError

_OVERRIDE = re.compile(r"[\w.]+=")


class _Program(click.Command):
    """The command, or a verb that a script in tools/ starts by itself."""

    def main(self, *args: Any, **options: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        # On Windows, Click would put file names and variables in place of a review's `*`, `?`, `~`, `$` and `%`.
        options["windows_expand_args"] = False
        return super().main(*args, **options)


class _Verb(_Program):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """As in Paddle's suites, one `-o` takes several KEY=VALUE pairs."""
        spread: list[str] = []
        for argument in args:
            follows_an_override = len(spread) > 1 and spread[-2] in ("-o", "--override")
            if follows_an_override and _OVERRIDE.match(argument):
                spread.append("-o")
            spread.append(argument)
        return super().parse_args(ctx, spread)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            if self.name != "models":
                import paddle_senti.runtime  # noqa: F401 (first, as it explains a missing Paddle)

                gc.freeze()  # or every full collection, and the exit, would walk through all that Paddle has loaded
            from paddle_senti.cli.console import showing_work

            with showing_work():
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly
        except (UserError, OSError) as error:
            raise click.ClickException(str(error)) from None
        except KeyboardInterrupt:
            advice = " Repeat the command with --resume to go on." if self.name == "train" else ""
            click.echo(f"Interrupted.{advice}", err=True)
            ctx.exit(130)


class _Verbs(_Program, click.Group):
    command_class = _Verb


@click.group(cls=_Verbs, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(paddle_senti.__version__)
def main() -> None:
    """Sentiment analysis on PaddlePaddle, for English and Chinese."""
