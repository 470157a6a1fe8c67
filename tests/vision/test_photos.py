import io
import struct
import sys
import zlib
from random import Random

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from companion.table import BadInput
from vision.photos import decode_photo, load_photo, photo_size


def picture():
    """Red at the top left, blue at the top right, and grey below."""
    image = Image.new("RGB", (160, 120), (90, 90, 90))
    image.paste((220, 20, 20), (0, 0, 80, 60))
    image.paste((20, 20, 220), (80, 0, 160, 60))
    return image


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def assert_shows(frame, image):
    assert frame.dtype == np.uint8
    assert np.abs(frame[..., ::-1].astype(int) - np.asarray(image)).mean() < 4


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("orientation", range(10))
def test_a_photo_comes_out_upright(tmp_path, kind, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    (path := tmp_path / "photo").write_bytes(saved(picture(), kind, exif=exif))
    with Image.open(path) as stored:
        upright = ImageOps.exif_transpose(stored)
    assert_shows(load_photo(path), upright)
    assert photo_size(path) == upright.size


@pytest.mark.parametrize(
    ("mode", "kind"), [("RGBA", "PNG"), ("P", "PNG"), ("L", "JPEG"), ("CMYK", "JPEG")]
)
def test_every_colour_mode_becomes_bgr(mode, kind):
    image = picture().convert(mode)
    assert_shows(decode_photo(saved(image, kind), "photo"), image.convert("RGB"))


def test_sixteen_bit_grey_keeps_its_tones():
    grey = picture().convert("L")
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    assert_shows(decode_photo(saved(deep, "PNG"), "photo"), grey.convert("RGB"))


def test_heic_is_read_upright_with_the_extra_and_refused_by_name_without(monkeypatch):
    pytest.importorskip("pillow_heif").register_heif_opener()
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    data = saved(picture(), "HEIF", quality=95, exif=exif.tobytes())
    assert_shows(decode_photo(data, "photo"), picture().rotate(-90, expand=True))
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(BadInput, match="`heic` extra"):
        decode_photo(data, "photo")


def test_a_fifty_megapixel_sensor_is_let_in_and_reduced():
    data = saved(Image.new("L", (8192, 6144), 77), "JPEG")
    frame = decode_photo(data, "photo")
    assert frame.shape == (1536, 2048, 3)
    assert frame.min() == frame.max() == 77


def claiming(size, progressive=False):
    """A grey JPEG of any size. Its blocks are all alike, so a small one's are repeated."""
    data = saved(Image.new("L", (64, 64), 128), "JPEG", progressive=progressive)
    frame, scan = (
        data.index(b"\xff\xc2" if progressive else b"\xff\xc0") + 5,
        data.index(b"\xff\xda"),
    )
    head = data[:frame] + struct.pack(">HH", *size[::-1]) + data[frame + 4 : scan + 10]
    return head + data[scan + 10 : -2] * (size[0] * size[1] // 64**2) + data[-2:]


def test_a_jpeg_of_two_hundred_megapixels_is_let_in_unless_it_is_progressive(tmp_path):
    (path := tmp_path / "photo.jpg").write_bytes(claiming((16384, 12288)))
    assert photo_size(path) == (16384, 12288)
    assert np.array_equal(load_photo(path), np.full((1536, 2048, 3), 128))
    for data in claiming((16384, 12288), progressive=True), claiming((16384, 16384)):
        with pytest.raises(BadInput, match="200 for a JPEG that is not progressive"):
            decode_photo(data, "photo")


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}])
def test_a_jpeg_may_lack_its_end_marker_and_nothing_more(options):
    noise = np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)
    data = saved(Image.fromarray(noise), "JPEG", **options)
    for lacking in (1, 2):
        assert np.array_equal(decode_photo(data[:-lacking], "photo"), decode_photo(data, "photo"))
    markers = [n for n in range(3, len(data) - 2) if data[n] == 0xFF and data[n + 1]]
    for end in [*markers, *range(len(data) - 40, len(data) - 3)]:
        with pytest.raises(BadInput, match="damaged or cut short"):
            decode_photo(data[:end], "photo")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("block", [b"no TIFF header", b"II*\0", b"MM\0*\xff\xff\xff\xff", b"I"])
def test_an_exif_block_that_does_not_parse_is_passed_over(kind, block):
    data = saved(picture(), kind, dpi=(72, 72), exif=b"Exif\0\0" + block)
    assert_shows(decode_photo(data, "photo"), picture())


@pytest.mark.parametrize("size", [(9000, 6000), (60_000, 60_000)])
def test_a_larger_photo_is_refused_from_its_header(size):
    data = saved(picture(), "PNG")
    header = b"IHDR" + struct.pack(">II", *size) + data[24:29]
    with pytest.raises(BadInput, match="limit of 50 megapixels"):
        decode_photo(data[:12] + header + zlib.crc32(header).to_bytes(4) + data[33:], "photo")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photo_that_is_cut_short_is_refused(kind):
    data = saved(picture(), kind)
    with pytest.raises(BadInput, match=r"half\.jpg is damaged or cut short"):
        decode_photo(data[: len(data) * 3 // 4], "half.jpg")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "an empty file"),
        (b"<html>", "not a JPEG"),
        (saved(Image.new("L", (9, 9)), "PNG"), "under 64 pixels"),
    ],
    ids=["empty", "text", "tiny"],
)
def test_what_is_no_photo_is_refused(data, cause):
    with pytest.raises(BadInput, match=cause):
        decode_photo(data, "photo")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_damaged_bytes_give_a_frame_or_a_refusal_and_no_chatter(kind, capfd):
    chance, clean, outcomes = Random(2), saved(picture(), kind), set()
    for _ in range(100):
        data = bytearray(clean)
        data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            outcomes.add(decode_photo(bytes(data), "photo").shape[2])
        except BadInput:
            outcomes.add("refused")
    assert outcomes == {3, "refused"}
    assert capfd.readouterr().err == ""
