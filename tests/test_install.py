import subprocess

from sklearn.datasets import load_iris


def test_an_outside_project_finds_the_installed_package(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    iris = load_iris(as_frame=True)
    iris.data.assign(kind=iris.target_names[iris.target]).to_csv("iris.csv", index=False)
    for line in (
        ["cmake", "--install", root / "build/release", "--prefix", "prefix"],
        ["cmake", "-S", root / "examples/cpp", "-B", "b", f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix"],
        ["cmake", "--build", "b"],
    ):
        subprocess.run(line, check=True)
    assert subprocess.check_output(["b/label_table", "iris.csv", "m"]) == b"Row 1 is a setosa\n"
    assert b"versicolor" in subprocess.check_output(["prefix/bin/ulmus", "info", "m"])
