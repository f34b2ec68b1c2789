from paddle_senti.cli import main

main(prog_name="paddle-senti")
