import io
import shutil
import struct
from pathlib import Path

import numpy as np
import onnx
import pandas as pd
import pytest
from onnx import helper
from PIL import Image, ImageDraw, ImageOps
from pillow_heif import from_pillow
from sklearn.datasets import load_digits, load_sample_images

import ulmus
from ulmus._encoders import default_encoder, defaults, open_encoder

SIDES = ["left", "top"]


def picture(side, seed=0, size=(48, 48)):
    """Grey noise, brighter on one side."""
    values = np.random.default_rng(seed).integers(0, 90, (12, 12), np.uint8)
    (values[:, :6] if side == "left" else values[:6])[:] += 150
    return Image.fromarray(values).resize(size, Image.NEAREST).convert("RGB")


def table(result):
    return pd.read_csv(io.StringIO(result.stdout), index_col="file")


def pixels(*paths):
    return open_encoder(False, "pixels").encode(
        [path.encode() for path in paths], 1, lambda _: None
    )


@pytest.fixture
def photos(run):
    """Two images of each class in subfolders, and twenty at the top. Returns those twenty's."""
    truth = {}
    for k in range(24):
        side = SIDES[k % 2]
        name = (
            f"{side}/{k}.png" if k < 4 else f"{k}.{['JPG', 'png', 'webp', 'tiff', 'jpeg'][k % 5]}"
        )
        Path("photos", name).parent.mkdir(parents=True, exist_ok=True)
        picture(side, k, (30 + 7 * k, 90 - k)).save(Path("photos", name))
        truth |= {name: side} if k >= 4 else {}
    for clutter in (".DS_Store", "._4.jpeg", "notes.txt"):
        Path("photos", clutter).write_text("not a photo")
    return pd.Series(truth)


def test_a_folder_is_labelled_from_its_subfolders(run, photos):
    result = run("label", "photos/", "--save=m")
    rows = table(result)
    assert "warning" not in result.stderr
    assert list(rows.index) == sorted(rows.index)
    assert (len(rows), list(rows.columns)) == (24, ["ulmus_predicted", "ulmus_confidence"])
    assert (rows["ulmus_predicted"][photos.index] == photos).all()
    assert (table(run("predict", "m", "photos"))["ulmus_predicted"][photos.index] == photos).all()
    assert "100.00%" in run("evaluate", "photos", "--model=m").stdout


def test_bad_images_are_named_and_left_without_a_prediction(run, photos):
    Path("photos/left/empty.jpg").touch()
    Path("photos/cut.png").write_bytes(Path("photos/6.png").read_bytes()[:90])
    Path("photos/gone.jpg").symlink_to("nowhere")
    Image.new("1", (12_000, 12_000)).save("photos/huge.png")
    Path("photos/phone.dng").touch()
    bad = ["cut.png", "gone.jpg", "huge.png", "left/empty.jpg"]
    for line in (["label", "photos", "--save=m"], ["predict", "m", "photos"]):
        result = run(*line, "-q")
        rows = table(result)
        assert list(rows.index[rows.isna().all(axis=1)]) == bad
        assert all(name in result.stderr for name in [*bad, "phone.dng", "megapixels"])
        assert (rows["ulmus_predicted"][photos.index] == photos).all()
    for options in (["-n20"], ["-n20", "--random"]):
        assert set(table(run("suggest", "photos", *options)).index) == set(photos.index)
    run("label", "photos", "-o", "out.xlsx")
    assert pd.read_excel("out.xlsx", engine="openpyxl")["ulmus_confidence"].isna().sum() == len(bad)


@pytest.mark.usefixtures("run")
def test_rotation_depth_and_transparency_give_the_plain_image():
    plain = picture("left")
    plain.save("plain.png")
    exif = Image.Exif()
    exif[0x0112] = 6  # The viewer is to turn it clockwise.
    plain.rotate(90).save("turned.png", exif=exif)
    plain.rotate(90).save("turned.tif", exif=exif)
    plain.rotate(90).save("turned.jpg", exif=exif, quality=100)
    Image.fromarray(np.asarray(plain.convert("L"), np.uint16) * 257).save("deep.png")
    ink = Image.new("RGBA", plain.size)
    ink.putalpha(plain.convert("L").point(lambda value: 255 - value))
    ink.save("ink.png")
    plain.convert("CMYK").save("print.tif")
    from_pillow(plain).save("phone.heic", quality=-1)
    first, *others = pixels(
        "plain.png",
        "turned.png",
        "turned.tif",
        "turned.jpg",
        "deep.png",
        "ink.png",
        "print.tif",
        "phone.heic",
    ).values
    np.testing.assert_allclose(others, [first] * len(others), atol=0.02)


@pytest.mark.usefixtures("run")
def test_the_cache_goes_by_content():
    picture("left").save("a.png")
    first = pixels("a.png")
    shutil.copy("a.png", "b.png")
    picture("top").save("a.png")
    second = pixels("a.png", "b.png")
    assert second.n_cached == 1
    assert [np.array_equal(first.values[0], row) for row in second.values] == [False, True]


@pytest.mark.parametrize("prefix", ["", "photos/", "C:\\pictures\\photos\\"])
def test_a_sheet_labels_a_folder(run, photos, prefix):
    for side in SIDES:
        shutil.rmtree(f"photos/{side}")
    sheet = table(run("suggest", "photos", "-n6"))
    assert list(sheet.columns) == ["ulmus_row", "ulmus_asked", "label"]
    answers = pd.DataFrame({"file": prefix + sheet.index, "side": photos[sheet.index]})
    answers.to_csv("answers.csv", index=False)
    rows = table(run("label", "photos", "--labels=answers.csv"))
    assert (rows["ulmus_predicted"][photos.index] == photos).all()


def test_a_column_of_paths_starts_from_its_tables_folder(run, photos):
    frame = pd.DataFrame({"file": photos.index, "side": photos.where(np.arange(20) < 4)})
    frame.to_csv("photos/list.csv", index=False)
    assert (table(run("label", "photos/list.csv"))["ulmus_predicted"] == photos).all()
    paths = [Path("photos", name) for name in photos.index]
    model = ulmus.SemiSupervisedELMClassifier().fit(paths, frame["side"])
    assert (model.predict(paths) == photos).all()


def test_an_onnx_encoder_with_fixed_sizes_gets_its_own_preprocessing(run, photos):
    value = helper.make_tensor_value_info
    graph = helper.make_graph(
        [helper.make_node("Flatten", ["pixels"], ["features"])],
        "flat",
        [value("pixels", onnx.TensorProto.FLOAT, [1, 3, 4, 6])],
        [value("features", onnx.TensorProto.FLOAT, [1, 72])],
    )
    Path("e").mkdir()
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, "e/model.onnx")
    Path("e/preprocessor_config.json").write_text('{"image_mean": [1,0,0], "image_std": [1,1,4]}')
    Image.new("RGB", (9, 9), "white").save("white.png")
    values = open_encoder(False, "e").encode([b"white.png"], 1, lambda _: None).values
    np.testing.assert_allclose(values[0], np.repeat([0, 1, 0.25], 24), atol=1e-6)
    rows = table(run("label", "photos", "--encoder=e"))
    assert (rows["ulmus_predicted"][photos.index] == photos).all()


@pytest.mark.usefixtures("run")
def test_a_network_may_take_blue_first():
    Path("e").mkdir()
    Path("e/model.onnx").write_bytes(onnx.ModelProto().SerializeToString())
    Path("e/preprocessor_config.json").write_text('{"size": 2, "do_flip_channel_order": true}')
    channels = open_encoder(False, "e").prepare(Image.new("RGB", (9, 9), "red"))
    assert channels.mean(axis=(1, 2)).tolist() == [0, 0, 1]


def crops(photo, count):
    return [
        Image.fromarray(photo).crop((25 * k, 9 * k, 25 * k + 300, 300 + 9 * k))
        for k in range(count)
    ]


def discs(colours):
    images = [Image.new("RGB", (64, 64), "white") for _ in colours]
    for image, colour in zip(images, colours, strict=True):
        ImageDraw.Draw(image).ellipse((9, 9, 50, 50), colour)
    return images


@pytest.mark.usefixtures("run")
def test_only_ink_on_paper_is_compared_by_its_pixels():
    digits = [Image.fromarray(np.uint8(15 * digit)) for digit in load_digits().images[:20]]
    photos = crops(load_sample_images().images[1], 6)
    for images, expected in [
        (digits, "pixels"),
        (
            [ImageOps.colorize(digit, "ivory", "navy").resize((64, 64)) for digit in digits],
            "pixels",
        ),
        (photos, defaults.PHOTOS),
        ([Image.fromarray(np.uint8(np.indices((99, 99)).sum(axis=0)))], defaults.PHOTOS),
        (discs(["red", "green", "blue"]), defaults.PHOTOS),
    ]:
        for k, image in enumerate(images):
            image.save(f"{k}.png")
        assert default_encoder(False, [b"%d.png" % k for k in range(len(images))])[0] == expected


def test_photos_need_no_option(run):
    for name, photo in zip(("temple", "flower"), load_sample_images().images, strict=True):
        Path("photos", name).mkdir(parents=True)
        for k, image in enumerate(crops(photo, 4)):
            image.save(f"photos/{name}{'-' if k else '/'}{k}.jpg")
    result = run("label", "photos")
    assert "with facebook/dinov2-small, the default for photos" in result.stderr
    assert all(file.startswith(name) for file, name in table(result).ulmus_predicted.items())


def test_folders_of_a_split_are_no_classes(run, photos):
    expected = table(run("label", "photos"))
    for path in list(Path("photos").iterdir()):
        (folder := Path("photos", "train" if path.is_dir() else "test")).mkdir(exist_ok=True)
        path.rename(folder / path.name)
    found = table(run("label", "photos")).rename(index=lambda name: name.partition("/")[2])
    assert found.ulmus_predicted.to_dict() == expected.ulmus_predicted.to_dict()


def test_white_shapes_on_a_clear_ground_are_seen(run):
    shape = picture("left").convert("L")
    white = Image.new("RGBA", shape.size, "white")
    white.putalpha(shape)
    white.save("white.png")
    ImageOps.invert(shape).save("black.png")
    np.testing.assert_allclose(*pixels("white.png", "black.png").values, atol=0.005)


def test_a_turned_tiff_and_odd_metadata_give_the_upright_image(run):
    upright = picture("top", size=(20, 40)).convert("L")
    upright.save("plain.png")
    turned = upright.transpose(Image.Transpose.ROTATE_90)
    turned.save("turned.tif", tiffinfo={274: 6})
    # An orientation, and a resolution that is text.
    entries = struct.pack("<HHIIHHI4s", 274, 3, 1, 6, 282, 2, 3, b"72")
    turned.save("odd.png", exif=b"Exif\0\0II*\0\x08\0\0\0\x02\0" + entries + bytes(4))
    first, *others = pixels("plain.png", "turned.tif", "odd.png").values
    np.testing.assert_array_equal(others, [first, first])


def test_deep_images_share_one_scale_that_the_model_keeps(run):
    random = np.random.default_rng(0)
    for name, level in (("dim", 200), ("bright", 3300)):
        Path("scans", name).mkdir(parents=True)
        for k in range(5):
            values = random.uniform(0.9 * level, level, (8, 8)).astype(np.float32)
            Image.fromarray(values).save(f"scans/{name}/{k}.tif")
    values = pixels("scans/dim/0.tif", "scans/bright/0.tif").values.mean(axis=1)
    assert values[1] / values[0] == pytest.approx(16.5, rel=0.1)
    run("train", "scans", "--method=elm", "-o", "m")
    together = table(run("predict", "m", "scans")).filter(like="dim", axis=0)
    np.testing.assert_array_equal(table(run("predict", "m", "scans/dim")), together)


def test_a_damaged_entry_of_the_cache_is_a_miss(run):
    picture("left").save("a.png")
    expected = pixels("a.png").values
    (path,) = Path("cache").glob("*.sqlite")
    part = expected.tobytes()[400:440]
    path.write_bytes(path.read_bytes().replace(part, bytes(40), 1))
    again = pixels("a.png")
    assert again.n_cached == 0 and (again.values == expected).all()
