"""`python -m mlrun`."""

from mlrun.cli.process import run

if __name__ == "__main__":
    run()
