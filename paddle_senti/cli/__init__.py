"""The `paddle-senti` command. Each verb imports what it needs, so that `--help` never waits for Paddle."""

from paddle_senti.cli import model_commands, text_commands
from paddle_senti.cli.group import main

__all__ = ["main", "model_commands", "text_commands"]
