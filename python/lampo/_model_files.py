"""Tells whether the files of a model are still those that a session was made from."""

import os
import stat
import time
from pathlib import Path
from typing import TypeAlias

from lampo._errors import FileError, MissingFileError
from lampo.onnx import external_data_helper
from lampo.onnx._files import load

# A file's size, times and number, which tell that it is unchanged without reading it.
_Stamp: TypeAlias = tuple[int, int, int, int]


def _stamp(path: Path) -> _Stamp | None:
    """Returns None for anything but a regular file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def _digest(path: Path) -> bytes:
    import hashlib  # it loads OpenSSL, which most programs can do without

    digest = hashlib.sha256()
    try:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    except OSError as error:
        raise FileError(f"{path}: cannot read the file: {error.strerror}") from None
    return digest.digest()


class ModelFiles:
    """A model's path. Pickling it adds a digest of the model and of its external data."""

    def __init__(self, path: bytes) -> None:
        """Notes the state of the file, just before a session loads it."""
        given = Path(os.fsdecode(path))
        self._opened_ns = time.time_ns()
        self._stamp = _stamp(given)
        # If the file is not found, neither may the working directory be.
        self.path = given if self._stamp is None else given.absolute()
        self._contents: dict[Path, tuple[_Stamp, bytes]] = {}

    def __getstate__(self) -> dict[str, object]:
        if not self._contents:
            self._contents = self._read_contents()
        return vars(self)

    def require_unchanged(self) -> None:
        """Raises unless each file has the contents that were pickled, here or in a copy."""
        for path, (stamp, digest) in self._contents.items():
            found = _stamp(path)
            if found is None:
                raise MissingFileError(f"{path}: the pickled session needs this file")
            if found != stamp and (found[0] != stamp[0] or _digest(path) != digest):
                raise FileError(f"{path}: the file is not the one that the pickled session ran")

    def _read_contents(self) -> dict[Path, tuple[_Stamp, bytes]]:
        contents = {self.path: self._read(self.path)}
        model = load(self.path, load_external_data=False)
        for tensor in external_data_helper._get_all_tensors(model):
            if external_data_helper.uses_external_data(tensor):
                path = self.path.parent / external_data_helper.ExternalDataInfo(tensor).location
                if path not in contents:
                    contents[path] = self._read(path)
        return contents

    def _read(self, path: Path) -> tuple[_Stamp, bytes]:
        refusal = f"{path}: cannot pickle the session, since"
        advice = "a session that is made from bytes needs no file"
        stamp = _stamp(path)
        if stamp is None:
            raise MissingFileError(f"{refusal} there is no such regular file now; {advice}")
        if path == self.path:
            # Not the time of the last change of status, which a new link or owner moves too.
            first = self._stamp
            changed = first is None or (first[:2], first[3]) != (stamp[:2], stamp[3])
        else:
            changed = min(stamp[1:3]) > self._opened_ns
        if changed:
            raise FileError(f"{refusal} the file has changed since it was loaded; {advice}")
        return stamp, _digest(path)
