#!python
"""The `lampo` command of a wheel: becomes the program inside the package, without importing it."""

import os
import sys
from importlib.util import find_spec

package = find_spec("lampo")
# An editable install has two folders.
for folder in (package and package.submodule_search_locations) or []:
    if os.access(program := f"{folder}/bin/lampo", os.X_OK):
        os.execv(program, ["lampo", *sys.argv[1:]])
sys.exit(f"lampo: {sys.executable} has no package lampo with a program in it; install it again")
