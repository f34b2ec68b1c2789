"""The `paddle-senti` command. Each verb imports what it needs, so that `--help` never waits for Paddle."""

from paddle_senti.cli import analyze_command, model_commands, text_commands
from paddle_senti.cli.group import main

__all__ = ["analyze_command", "main", "model_commands", "text_commands"]
