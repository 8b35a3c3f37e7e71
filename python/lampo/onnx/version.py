"""`lampo.onnx.__version__`, where some scripts look for it."""

from lampo.onnx import _versions

__all__ = ["version"]

version = _versions.NEWEST_RELEASE
