"""A content folder, read and checked: what every part of the build works from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from qengine.text.wording import plural_form, use_translations
from site_builder.content.folder import check_file_names
from site_builder.content.site import Site, load_site
from site_builder.content.strings import load_translations
from site_builder.content.worlds import load_worlds
from site_builder.markdown.directives import Directive
from site_builder.markdown.renderer import Markdown
from site_builder.support.cache import cache_folder, fingerprint
from site_builder.support.errors import Place, warn
from site_builder.support.icons import icon
from site_builder.support.locations import TEMPLATES, bundled_content

__all__ = ["Contribution", "Project", "bundled_content", "load_project"]


@dataclass(frozen=True)
class Contribution:
    """What one part of the page (the lab, the demos, the exercises) adds to the build."""

    context: dict[str, Any] = field(default_factory=dict)
    """Names for the templates."""
    page_data: dict[str, Any] = field(default_factory=dict)
    """JSON for the page's scripts. Directives may add to it while the Markdown is rendered."""
    directives: Sequence[Directive] = ()


@dataclass(frozen=True)
class Project:
    folder: Path
    site: Site
    worlds: dict[str, dict[str, str]]
    strings: dict[str, str]
    markdown: Markdown

    warn = staticmethod(warn)

    def render(self, template: str, /, **values: object) -> Markup:
        return Markup(self.templates.get_template(template).render(values))

    @cached_property
    def templates(self) -> Environment:
        """Only the generator's own templates go through Jinja, never the author's text."""
        # Compiling the templates would be a third of a rebuild. It depends on the options below.
        compiled = f"templates/{fingerprint(Path(__file__), Path(jinja2.__file__))}"
        environment = Environment(
            loader=FileSystemLoader(TEMPLATES),
            bytecode_cache=FileSystemBytecodeCache(str(cache_folder(compiled))),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.policies["json.dumps_kwargs"] = {
            "separators": (",", ":"),
            "allow_nan": False,
            "ensure_ascii": False,
        }
        environment.globals.update(
            site=self.site, _=self._translate, plural=_plural, maths=self._maths, lucide=icon
        )
        return environment

    def _translate(self, text: str, /, **values: object) -> Markup:
        return escape(self.strings.get(text, text)).format(**values)

    def _maths(self, tex: str, display: bool = False) -> Markup:
        return self.markdown.maths(tex, Place(TEMPLATES), display)


def _plural(one: str, many: str, count: int, /, **values: object) -> Markup:
    return escape(plural_form(one, many, count)).format(**{"count": f"{count:,}", **values})


def load_project(folder: Path) -> Project:
    """Read the folder's settings, and give its translations to the engine."""
    check_file_names(folder)
    site = load_site(folder).value
    strings = load_translations(folder, warn)
    use_translations(strings)
    worlds = load_worlds(folder)
    return Project(folder, site, worlds, strings, Markdown(warn))
