"""`paddle-senti predict`, under the name that Paddle's suites use."""

from paddle_senti.app.cli.using import predict

if __name__ == "__main__":
    predict()
