from paddle_senti.app.cli import main

main(prog_name="paddle-senti")
