import os
import stat
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

TEXTS = {
    "bills": "Pay invoice {} by bank transfer",
    "trips": "Flight {} leaves the airport at noon",
}
LABEL = ["label", "inbox", "--encoder=none"]


def write(name, text):
    path = Path("inbox", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def files(folder):
    record = Path(folder, ".ulmus-predicted")
    found = (path for path in Path(folder).rglob("*") if path.is_file() and path != record)
    return {str(path.relative_to(folder)): path.read_bytes() for path in found}


def give_labels(labels):
    pd.DataFrame(labels.items(), columns=["file", "label"]).to_csv("labels.csv", index=False)
    return "--labels=labels.csv"


@pytest.fixture
def inbox(run):
    """Two texts of each class in subfolders, and four at the top. Returns where all belong."""
    belong = {}
    for k in range(8):
        topic = list(TEXTS)[k % 2]
        write(f"{topic}/{k}.txt" if k < 4 else f"{k}.txt", TEXTS[topic].format(k))
        belong[f"{topic}/{k}.txt"] = TEXTS[topic].format(k).encode()
    return belong


def test_files_are_copied_into_their_classes_folders(run, inbox):
    before = files("inbox")
    os.utime("inbox/4.txt", (1e9, 1e9))
    assert "Copied 8 files into 2 subfolders" in run(*LABEL, "-o", "out/", "--save=m").stderr
    assert (files("out"), files("inbox")) == (inbox, before)
    assert Path("out/bills/4.txt").stat().st_mtime == 1e9
    run("predict", "m", "inbox", "-o", "again/")
    assert files("again") == inbox


def test_photos_are_copied_too(run):
    for k, name in enumerate(["dark/a.png", "light/b.png", "c.png", "d.png"]):
        Path("inbox", name).parent.mkdir(parents=True, exist_ok=True)
        picture = Image.new("L", (16, 16), k)
        picture.paste(250, (0, 0, 8, 16) if k % 2 else (0, 0, 16, 8))
        picture.save(Path("inbox", name))
    Path("inbox/dark/cut.png").write_text("no picture")
    run(*LABEL, "-o", "out/")
    assert set(files("out")) == {
        *(f"dark/{name}.png" for name in ("a", "c", "cut")),
        *(f"light/{name}.png" for name in "bd"),
    }


def test_files_of_one_name_all_arrive_once(run, inbox):
    write("bills/old/0.txt", "Pay the older invoice")
    write("bills/same/0.txt", inbox["bills/0.txt"].decode())
    Path("out/bills").mkdir(parents=True)
    Path("out/bills/0.txt").write_text("Somebody else's")
    Path("out/bills/2.txt").symlink_to("../../elsewhere")
    run(*LABEL, "-o", "out/")
    first = files("out")
    assert first["bills/0.txt"] == b"Somebody else's" and not Path("elsewhere").exists()
    assert sorted(first[f"bills/0 ({k}).txt"] for k in (2, 3, 4)) == sorted(
        [b"Pay the older invoice", *2 * [inbox["bills/0.txt"]]]
    )
    result = run(*LABEL, "-o", "out")
    assert files("out") == first
    assert "it had 10 already" in result.stderr and "warning" not in result.stderr


def test_a_given_label_decides_and_a_rerun_leaves_no_file_under_two_classes(run, inbox):
    run(*LABEL, "-o", "out/")
    line = [*LABEL, give_labels({"4.txt": "trips"}), "-o", "out/", "-q"]
    assert "'bills/4.txt'" in run(*line).stderr
    assert files("out") == inbox
    Path("out/bills/4.txt").unlink()
    assert "subfolder" not in run(*line).stderr
    assert [name for name in files("out") if "4" in name] == ["trips/4.txt"]


def test_no_class_leads_outside_the_folder_or_into_another(run, tmp_path):
    folders = {
        "../up": "_._up",
        "..": "__",
        f"{tmp_path}/abs": f"{tmp_path}/abs".replace("/", "_")[:120],
        "a/b": "a_b (2)",
        "A\\b": "A_b (3)",
        "a_b": "a_b",
        "Con.txt": "_Con.txt",
        "_unsure": "_unsure (2)",
        "é" * 200: "é" * 60,
    }
    for k in range(len(folders)):
        write(f"{k}.txt", f"Text number {k}")
    labels = give_labels({f"{k}.txt": name for k, name in enumerate(folders)})
    run(*LABEL, labels, "-o", "out/")
    found = {int(Path(name).stem): str(Path(name).parent) for name in files("out")}
    assert len({name.lower() for name in found.values()}) == len(folders)
    for k, wanted in enumerate(folders.values()):
        assert found[k] == wanted or (k in (3, 4) and found[k][:5] == wanted[:5])
    assert {path.name for path in tmp_path.iterdir()} <= {"inbox", "out", "labels.csv", "cache"}


def test_a_link_in_the_output_is_not_followed(run, inbox):
    for folder in ("out", "elsewhere"):
        Path(folder).mkdir()
    Path("out/trips").symlink_to("../elsewhere")
    assert "it is a link" in run(*LABEL, "-o", "out/", status=2).stderr
    assert not files("elsewhere") and not files("out")


def test_a_copy_is_no_more_readable_than_its_source(run, inbox):
    for path in ("inbox", "inbox/bills"):
        Path(path).chmod(0o755)
    for name, mode in (("4.txt", 0o600), ("5.txt", 0o640), ("6.txt", 0o777), ("trips", 0o700)):
        Path("inbox", name).chmod(mode)
    earlier = os.umask(0o022)
    try:
        run(*LABEL, "-o", "out/")
    finally:
        os.umask(earlier)
    modes = {"bills/4.txt": 0o600, "trips/5.txt": 0o640, "bills/6.txt": 0o644, "trips/1.txt": 0o600}
    assert {name: stat.S_IMODE(Path("out", name).stat().st_mode) for name in modes} == modes


def test_unsure_and_unreadable_files_have_folders_that_are_no_classes(run, inbox):
    write("blank.txt", " ")
    write("trips/blank.txt", "\n")
    Path("inbox/gone.txt").symlink_to("nowhere")
    result = run(*LABEL, "-o", "out/", "--accept=0.99")
    assert "no copy of what cannot be opened: 'gone.txt'" in result.stderr
    assert set(files("out")) == {
        *list(inbox)[:4],
        *(f"_unsure/{k}.txt" for k in range(4, 8)),
        "_unreadable/blank.txt",
        "trips/blank.txt",
    }
    run("label", "out", "--encoder=none", "-o", "again/")
    assert set(files("again")) == {*inbox, "_unreadable/blank.txt", "trips/blank.txt"}


def test_a_file_is_copied_for_each_of_its_tags(run):
    tags = ["bills", "trips", "bills|trips", "none"] * 2
    for k, cell in enumerate(tags):
        write(f"{k}.txt", " ".join(TEXTS.get(tag, "Hello {}").format(k) for tag in cell.split("|")))
    labels = give_labels({f"{k}.txt": cell for k, cell in enumerate(tags)})
    run(*LABEL, labels, "--task=multilabel", "-o", "out/")
    assert set(files("out")) == {
        f"{tag.replace('none', '_untagged')}/{k}.txt"
        for k, cell in enumerate(tags)
        for tag in cell.split("|")
    }


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (["label", "table.csv", "-o", "out/"], "no folder of images or documents"),
        (["label", "parts", "-o", "out/"], "no folder of images or documents"),
        (["predict", "m", "table.csv", "-o", "out/"], "no folder of images or documents"),
        ([*LABEL, "-o", "inbox/out/"], "within the input"),
        ([*LABEL, "-o", "link/out/"], "within the input"),
        ([*LABEL, "-o", "out/", "--task=regress"], "needs classes or tags"),
        ([*LABEL, "-o", "out/", "--explain"], "no place for the columns of --explain"),
    ],
)
def test_what_cannot_be_sorted_is_refused_before_the_work(run, inbox, line, cause):
    Path("parts").mkdir()
    Path("link").symlink_to("inbox")
    rows = pd.DataFrame({"x": [1, 2], "y": ["a", "b"]})
    rows.to_csv("table.csv")
    rows.to_parquet("parts/0.parquet")
    error = run(*line, status=2).stderr
    assert cause in error and "Read " not in error
    assert not list(Path().rglob("out"))
