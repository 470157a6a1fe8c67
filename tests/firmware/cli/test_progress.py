import io

from firmware.cli.progress import ProgressBar


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_gets_a_bar_that_is_wiped_at_the_end(monkeypatch):
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    with ProgressBar() as show:
        show(0.5, "learning")
        show(0.501, "learning")
    bar, wipe = filter(None, terminal.getvalue().split("\r"))
    assert bar == "[############............]  50% learning"
    assert wipe == " " * len(bar)


def test_a_pipe_gets_nothing(capsys):
    with ProgressBar() as show:
        show(0.5, "learning")
    assert capsys.readouterr() == ("", "")
