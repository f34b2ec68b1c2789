"""`paddle-senti eval`, under the name that Paddle's suites use."""

from paddle_senti.cli.model_commands import evaluate

if __name__ == "__main__":
    evaluate()
