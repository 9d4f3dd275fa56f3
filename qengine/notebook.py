"""How the engine's objects show in Jupyter. The drawing is the builder's, and loads on demand."""

from importlib import import_module
from typing import Any


class Shown:
    def _repr_svg_(self) -> str | None:
        picture: str | None = import_module("site_builder.notebook").picture(self)
        return picture

    def lab(self, height: int = 720) -> Any:
        """The live lab on this, for a notebook to show. It needs no hosted page."""
        return import_module("site_builder.notebook").LiveLab(self, height)
