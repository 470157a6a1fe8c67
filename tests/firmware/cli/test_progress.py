import io

from firmware.cli.progress import progress_bar


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_gets_a_bar_that_is_wiped_at_the_end(monkeypatch):
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    with progress_bar() as show:
        show(0.5, "learning")
    *_, bar, wipe = filter(None, terminal.getvalue().split("\r"))
    assert bar.split("|") == [" 50% ", "#" * 12 + " " * 12, " learning"]
    assert wipe == " " * len(bar)


def test_a_pipe_gets_nothing(capsys):
    with progress_bar() as show:
        show(0.5, "learning")
    assert capsys.readouterr() == ("", "")
