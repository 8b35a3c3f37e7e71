"""Tries the Lampo that is installed for this interpreter, from the root of a checkout.

It needs every optional library, so that a release cannot lose one unnoticed.
"""

import base64
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

import lampo
import lampo.onnx.parser

PACKAGE = Path(lampo.__file__).parent
COLOUR = (200, 100, 50)
# Two by two pixels of that colour.
IMAGES = {
    "JPEG": (
        "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAIBAQEBAQIBAQECAgICAgQDAgICAgUEBAMEBgUGBgYFBgYGBwkIBgcJ"
        "BwYGCAsICQoKCgoKBggLDAsKDAkKCgr/2wBDAQICAgICAgUDAwUKBwYHCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoK"
        "CgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgr/wAARCAACAAIDASIAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAA"
        "AAX/xAAUEAEAAAAAAAAAAAAAAAAAAAAA/8QAFAEBAAAAAAAAAAAAAAAAAAAACP/EABQRAQAAAAAAAAAAAAAAAAAA"
        "AAD/2gAMAwEAAhEDEQA/AJ4Armw//9k="
    ),
    "PNG": (
        "iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAFklEQVR4nGM8kWLEwMDAxMDAwMDAAAARKAFipiAq"
        "oAAAAABJRU5ErkJggg=="
    ),
    "WEBP": ("UklGRh4AAABXRUJQVlA4TBEAAAAvAUAAAAdQsiJXpv+BiOh/AAA="),
    "JPEG2000": (
        "/0//UQAvAAAAAAACAAAAAgAAAAAAAAAAAAAAAgAAAAIAAAAAAAAAAAADBwEBBwEBBwEB/1IADAAAAAEAAQQEAAH/"
        "XAAHQEBISFD/ZAAFAAEg/5AACgAAAAAAIAAB/5PPtAgET8PnBAlvz7QIBs+AgID/2Q=="
    ),
}
OPERATORS = """
<ir_version: 10, opset_import: ["": 20]>
uses_libraries (uint8[size] file, string[1] word)
    => (uint8[?, ?, 3] image, string[?] lower, bool[1] matches) {
  image = ImageDecoder(file)
  lower = StringNormalizer<case_change_action = "LOWER">(word)
  matches = RegexFullMatch<pattern = "É.+">(word)
}
"""


def shell(script: str) -> str:
    """Runs commands that find no program but those of this environment."""
    environment = os.environ | {"PATH": str(Path(sys.executable).parent)}
    return subprocess.check_output(["/bin/sh", "-ec", script], env=environment, text=True)


def try_the_readme() -> None:
    blocks = re.findall(
        r"^```(\w+)\n(.*?)^```$", Path("README.md").read_text("utf-8"), re.MULTILINE | re.DOTALL
    )
    example = next(code for language, code in blocks if language == "python")
    printed = subprocess.check_output([sys.executable, "-c", example], text=True)
    assert "[0 1 2 3 4 5 6 7 8 9]" in printed, printed
    printed = shell(next(code for _, code in blocks if code.startswith("lampo run")))
    assert "probabilities" in printed, printed


def try_the_libraries() -> None:
    session = lampo.InferenceSession(lampo.onnx.parser.parse_model(OPERATORS))
    for kind, text in IMAGES.items():
        file = np.frombuffer(base64.b64decode(text), np.uint8)
        image, lower, matches = session.run(None, {"file": file, "word": np.array(["ÉTÉ"], object)})
        np.testing.assert_allclose(
            image.astype(int), np.full((2, 2, 3), COLOUR), 0, 2, err_msg=kind
        )
        assert (lower.tolist(), matches.tolist()) == (["été"], [True])
    if sys.platform != "linux":
        return
    loaded = set(re.findall(r"/.*", Path("/proc/self/maps").read_text("utf-8")))
    for library in ("re2", "utf8proc", "jpeg", "png16", "webp", "openjp2"):
        folders = {Path(path).parent for path in loaded if f"lib{library}.so" in path}
        assert folders == {PACKAGE.resolve() / "libs"}, f"lib{library} came from {folders}"


def try_the_files() -> None:
    for name in ("py.typed", "_core.pyi", "ops.pyi", "licenses/GGML_LICENSE"):
        assert (PACKAGE / name).is_file(), name
    missing = PACKAGE / "licenses" / "MISSING"
    assert not missing.exists(), missing.read_text("utf-8")


def try_the_plugin(path: str) -> None:
    model = "examples/plugin/smooth.onnxtxt"
    shell(f"lampo run {model} --random --dim n=16 --plugin '{path}'")
    lampo.load_plugin(path)
    lampo.InferenceSession(lampo.onnx.load(model))


if __name__ == "__main__":
    assert PACKAGE.is_relative_to(sys.prefix), f"{PACKAGE} is not installed in {sys.prefix}"
    try_the_readme()
    try_the_libraries()
    try_the_files()
    for plugin in sys.argv[1:]:
        try_the_plugin(plugin)
    print(f"Lampo {lampo.__version__} works in {sys.prefix}")
