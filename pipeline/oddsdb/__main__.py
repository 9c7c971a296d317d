"""`python -m oddsdb`."""

from oddsdb.cli import main

if __name__ == "__main__":
    main()
