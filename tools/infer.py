"""`paddle-senti predict`, under the name that Paddle's suites use."""

from paddle_senti.app.cli import predict

if __name__ == "__main__":
    predict()
