"""Copies into a staged Python package the shared libraries that it uses, and their licences.

cmake/Wheel.cmake runs this on Linux, for every wheel and so for every `pip install`.
"""

import argparse
import importlib.metadata
import re
import shutil
import subprocess
import sys
from pathlib import Path

# A copy has a name of its own, so that it neither stands in for the library of another package in
# the process nor is replaced by it. ImageDecoder knows this prefix too.
PREFIX = "lampo-"
# The C and C++ run-time libraries, of which a process can have only one.
SYSTEM = re.compile(r"(ld-|ld64|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|c\+\+|c\+\+abi)\.)")


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def libraries_of(binary: Path) -> dict[str, Path]:
    """The file of each library that the binary needs, directly or not, but for the system's."""
    found = {}
    for name, place in re.findall(
        r"^\s*(\S+) => (.*?)(?: \(0x.*)?$", output("ldd", binary), re.MULTILINE
    ):
        if place == "not found":
            sys.exit(f"{binary} needs {name}, which was not found")
        if not SYSTEM.match(Path(name).name):
            found[name] = Path(place)
    return found


def redirect(patchelf: str, binary: Path, names: list[str], folder: str) -> None:
    """Makes the binary take these libraries from a folder, which is relative to its own."""
    renames = [word for name in names for word in ("--replace-needed", name, PREFIX + name)]
    if renames:
        output(patchelf, *renames, binary)
    output(patchelf, "--set-rpath", f"$ORIGIN/{folder}", binary)


def packaged_notices(path: Path) -> list[Path]:
    """The licence files of the system's package that holds a path."""
    real = str(path.resolve())
    # dpkg may know a file of /usr/lib as one of /lib.
    for known_as in (real, real.removeprefix("/usr")) if shutil.which("dpkg-query") else ():
        query = ["dpkg-query", "--search", known_as]
        owner = subprocess.run(query, capture_output=True, text=True, check=False).stdout
        if owner:
            return list(Path("/usr/share/doc", re.split("[:,]", owner)[0]).glob("copyright"))
    if shutil.which("rpm"):
        query = ["rpm", "--query", "--licensefiles", "--file", real]
        listed = subprocess.run(query, capture_output=True, text=True, check=False).stdout
        return [file for file in map(Path, listed.splitlines()) if file.is_file()]
    return []


def copy_notices(path: Path, licenses: Path) -> None:
    """Copies the notices of a library, an installed package's folder or a folder of sources."""
    notices = sorted(path.glob("LICENSE*")) if path.is_dir() else []
    notices = [file for file in notices or packaged_notices(path) if file.is_file()]
    if not notices:
        with (licenses / "MISSING").open("a", encoding="utf-8") as missing:
            print(f"No licence was found for {path.name}.", file=missing)
    for notice in notices:
        shutil.copyfile(notice, licenses / f"{notice.parent.name}-{notice.name}")
        # Debian's notices refer to the long texts instead of holding them.
        text = notice.read_text("utf-8", "replace")
        for common in map(Path, re.findall(r"/usr/share/common-licenses/[\w.-]*\w", text)):
            if common.is_file():
                shutil.copyfile(common, licenses / common.name)


def copy_nanobind_notices(licenses: Path) -> None:
    files = {file.name: file for file in importlib.metadata.files("nanobind") or []}
    (licenses / "nanobind-LICENSE").write_text(files["LICENSE"].read_text(), "utf-8")
    # The hash table that nanobind includes has its licence at the top of its headers.
    comment = files["robin_map.h"].read_text().partition("*/")
    (licenses / "robin-map-LICENSE").write_text("".join(comment[:2]) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path)
    parser.add_argument("--patchelf", required=True)
    for option, meaning in [
        ("--loaded", "a library that is loaded on first use"),
        ("--compiled-in", "the folder of a package whose code is compiled in"),
    ]:
        parser.add_argument(option, type=Path, action="append", default=[], help=meaning)
    args = parser.parse_args()

    [module] = args.package.glob("_core.*.so")
    binaries = {module: "libs", args.package / "bin" / "lampo": "../libs"}
    libraries = {output(args.patchelf, "--print-soname", path): path for path in args.loaded}
    for binary in [*binaries, *args.loaded]:
        libraries |= libraries_of(binary)

    (args.package / "libs").mkdir(exist_ok=True)
    for name, original in libraries.items():
        copy = shutil.copyfile(original, args.package / "libs" / (PREFIX + name))
        output(args.patchelf, "--set-soname", copy.name, copy)
        binaries[copy] = "."
    for binary, folder in binaries.items():
        redirect(args.patchelf, binary, list(libraries), folder)

    for path in [*libraries.values(), *args.compiled_in]:
        copy_notices(path, args.package / "licenses")
    copy_nanobind_notices(args.package / "licenses")


if __name__ == "__main__":
    main()
