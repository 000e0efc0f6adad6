"""A fixture that runs the `phi` command in this process, in the test's own folder."""

import sys

import pytest

from phi.cli import main


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def cli(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["phi", *map(str, arguments)])
        monkeypatch.setattr(sys, "excepthook", sys.excepthook)  # Typer replaces it
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert stop.value.code == code, printed.out + printed.err
        return printed

    return cli
