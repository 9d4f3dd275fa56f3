"""The directive ::source, which shows code cut from the files that run."""

import ast
import textwrap
from pathlib import Path

from markupsafe import Markup

import qengine
from site_builder.content.project import Project
from site_builder.markdown.code import highlight
from site_builder.markdown.directives import Call
from site_builder.support.errors import BuildError, suggest
from site_builder.support.files import read_text

_ENGINE = Path(qengine.__file__).parent
Definition = ast.FunctionDef | ast.ClassDef


def render_listing(project: Project, call: Call) -> Markup:
    if not call.args or call.options:
        hint = "Write ::source qengine/rules.py q_learning, or just a file of the content folder."
        raise call.error(f'Wrong arguments for "source": {call.text or "none"}', hint)
    name, *definitions = call.args
    source = read_text(_find_file(project.folder, name))
    if definitions:
        source = "\n\n\n".join(cut(source, definition) for definition in definitions)
    return project.render("lesson/listing.html", name=name, code=highlight(source, "python"))


def cut(source: str, dotted_name: str) -> str:
    """A function, a class or a method such as `DoubleQ.learn`, exactly as it is written."""
    try:
        body = ast.parse(source).body
    except SyntaxError as error:
        raise BuildError(f"Line {error.lineno} of that file is not Python: {error.msg}") from None
    for name in dotted_name.split("."):
        known = {node.name: node for node in body if isinstance(node, Definition)}
        if name not in known:
            raise BuildError(f'That file defines no "{name}"', hint=suggest(name, known))
        node, body = known[name], known[name].body
    first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
    return textwrap.dedent("\n".join(source.split("\n")[first - 1 : node.end_lineno]))


def _find_file(folder: Path, name: str) -> Path:
    root, inside = (_ENGINE.parent, _ENGINE) if name.startswith("qengine/") else (folder, folder)
    known = {path.relative_to(root).as_posix(): path for path in sorted(inside.rglob("*.py"))}
    if name not in known:
        message = f'"{name}" is not a Python file of the engine or the content folder'
        raise BuildError(message, hint=suggest(name, known or ["qengine/rules.py"]))
    return known[name]
