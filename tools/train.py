"""`paddle-senti train`, under the name that Paddle's suites use."""

from paddle_senti.cli.model_commands import train

if __name__ == "__main__":
    train()
