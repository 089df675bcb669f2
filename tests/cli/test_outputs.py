"""No output destroys an input, another output or a warning."""

import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import scipy.io


@pytest.mark.parametrize(
    "other", ["./out", "../{}/out", pytest.param("link", marks=pytest.mark.posix)]
)
def test_two_names_for_one_output_are_refused(command, iris, other):
    if other == "link":
        Path("link").symlink_to("out")
    run = command(
        "label", "iris.csv", "-o", "out", "--save", other.format(Path.cwd().name), status=2
    )
    assert "name one file" in run.stderr and not Path("out").exists()


@pytest.mark.parametrize(
    "line",
    [
        "train - -o iris.csv <iris.csv",
        "train /dev/stdin -o iris.csv <iris.csv",
        "label - --save iris.csv <iris.csv",
        "label iris.csv >>iris.csv",
        "label iris.csv --save out >>out",
        "label iris.csv --save /dev/stdout >>out",
        "label iris.csv --labels - -o out <out",
        "label - -o x.npy <x.npy",
        "train x.mat:x -o x.mat",
    ],
)
def test_an_input_or_output_behind_another_name_is_not_replaced(executable, iris, line):
    x = np.c_[iris[list("abcd")], np.arange(150) // 50]
    np.save("x.npy", x)
    scipy.io.savemat("x.mat", {"x": x})
    Path("out").write_text("p\nq\n" * 75)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    run = subprocess.run(f"{executable} {line}", shell=True, stderr=subprocess.PIPE, text=True)
    assert run.returncode in (1, 2) and ("input" in run.stderr or "one file" in run.stderr)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("output", ["/dev/stdout >>log", "/dev/fd/3 3>>log", "link >>log"])
@pytest.mark.posix
def test_a_named_descriptor_is_appended_to(command, executable, iris, output):
    Path("log").write_text("earlier\n")
    Path("link").symlink_to("/proc/self/fd/1")
    subprocess.run(f"{executable} label iris.csv -q -o {output}", shell=True, check=True)
    assert Path("log").read_text() == "earlier\n" + command("label", "iris.csv").stdout


@pytest.mark.parametrize("output", ["-", "/dev/stdout"])
@pytest.mark.posix
def test_a_terminal_gets_no_control_character_by_any_name(command, executable, output):
    Path("t.csv").write_text("x,y\n1,\x1b[2J\n2,b\n")
    screen, terminal = os.openpty()
    subprocess.run([executable, "label", "t.csv", "-o", output], stdout=terminal, check=True)
    shown = os.read(screen, 9999)
    os.close(screen)
    os.close(terminal)
    assert b"\\x1b[2J" in shown and b"\x1b" not in shown


@pytest.mark.posix
def test_a_link_to_a_file_to_come_survives(command, iris):
    Path("link").symlink_to("out.csv")
    command("label", "iris.csv", "-o", "link")
    assert Path("link").is_symlink() and Path("out.csv").read_text().startswith("a,b")


@pytest.mark.posix
def test_a_reader_that_stops_loses_neither_the_model_nor_a_warning(command, executable, iris):
    iris.loc[1, "kind"] = "SETOSA"
    iris.to_csv("t.csv", index=False)
    reading, writing = os.pipe()
    os.close(reading)
    line = [executable, "label", "t.csv", "--save", "m", "-q"]
    run = subprocess.run(line, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert run.returncode == -signal.SIGPIPE
    assert run.stderr == "warning: the labels 'SETOSA', 'setosa' are taken for one class\n"
    command("info", "m")


def temporary_files(process):
    with suppress(OSError):
        files = [link.readlink() for link in Path(f"/proc/{process.pid}/fd").iterdir()]
        return {f for f in files if f.parent == Path.cwd() / "out" and f.suffix == ".tmp"}
    return set()


@pytest.fixture
def writing(command, executable, iris):
    """Starts a long write to out/p.csv.gz, and returns the process once that has begun."""
    command("train", "iris.csv", "--method", "elm", "--n-hidden", 5, "-o", "m")
    np.save("x.npy", np.random.default_rng(0).random((300_000, 4)))
    Path("out").mkdir()
    Path("out/p.csv.gz").write_text("earlier")

    def start(**options):
        line = [executable, "predict", "m", "x.npy", "-q", "-o", "out/p.csv.gz"]
        process = subprocess.Popen(line, **options)
        while not temporary_files(process):
            assert process.poll() is None
        return process

    return start


@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT", "SIGTERM", "SIGHUP"])
@pytest.mark.posix
def test_a_stop_while_writing_leaves_the_earlier_file(writing, name):
    stop = signal.Signals[name]
    with writing(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)) as process:
        process.send_signal(stop)
    assert process.returncode == -stop
    assert Path("out/p.csv.gz").read_text() == "earlier"
    assert len(list(Path("out").iterdir())) == (2 if stop == signal.SIGKILL else 1)


@pytest.mark.posix
def test_an_ignored_hangup_stays_ignored(writing):
    with writing(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)) as process:
        process.send_signal(signal.SIGHUP)
    assert process.returncode == 0
