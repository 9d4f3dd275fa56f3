"""Runs in the page: imports numpy's compiled parts from its zip, and names what was left out."""

import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, ModuleSpec
from zipimport import zipimporter

from qengine.text.wording import _

NUMPY_ARCHIVE = "/lib/numpy.zip"
HAS_NUMPY = os.access(NUMPY_ARCHIVE, os.R_OK)


class LastResort:
    """Asked only for the modules that every other finder missed."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package = name.partition(".")[0]
        if package == "numpy" and HAS_NUMPY:
            return _unpack_extension(name)
        if package == "numpy" or name in sys.stdlib_module_names:
            message = _("The module {name} was left out of this page to keep it small.", name=name)
            raise ModuleNotFoundError(message, name=name)
        return None


def _unpack_extension(name: str) -> ModuleSpec | None:
    """Compiled code can be loaded only from a file of its own."""
    suffix = EXTENSION_SUFFIXES[0]
    try:
        code = zipimporter(NUMPY_ARCHIVE).get_data(name.replace(".", "/") + suffix)
    except OSError:
        return None
    path = f"/lib/{name}{suffix}"
    with open(path, "wb") as file:  # noqa: PTH123 (importing pathlib would slow every start)
        file.write(code)
    return ModuleSpec(name, ExtensionFileLoader(name, path), origin=path)


def install() -> None:
    sys.meta_path.append(LastResort)
