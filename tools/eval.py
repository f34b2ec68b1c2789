"""`paddle-senti eval`, under the name that Paddle's suites use."""

from paddle_senti.app.cli.making import evaluate

if __name__ == "__main__":
    evaluate()
