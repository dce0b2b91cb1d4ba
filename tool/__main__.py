from tool.cli.main import run

run()
