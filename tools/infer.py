"""`paddle-senti predict`, under the name that Paddle's suites use."""

from paddle_senti.cli.text_commands import predict

if __name__ == "__main__":
    predict()
