"""The `paddle-senti` command. Each verb imports what it needs, so that `--help` never waits for Paddle."""

from paddle_senti.app.cli import making, using
from paddle_senti.app.cli.group import main

__all__ = ["main", "making", "using"]
