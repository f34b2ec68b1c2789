"""`paddle-senti export`, under the name that Paddle's suites use."""

from paddle_senti.cli.model_commands import export

if __name__ == "__main__":
    export()
