"""`python -m phi` is the `phi` command."""

from phi.cli import main

main()
