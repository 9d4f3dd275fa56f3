"""The build, stage by stage: read the project, render its content, assemble the page, write it."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from markupsafe import Markup

from qengine import LabError, read_link
from qengine.compare import read_comparison
from qengine.experiments.fragment import read_pairs
from site_builder.content.citation import bibtex, plain_citation
from site_builder.content.project import Project, load_project
from site_builder.features import comparisons, exercises, lab, lesson
from site_builder.features.lesson.demos import Demos
from site_builder.markdown.article import Article, render_article
from site_builder.markdown.images import data_url
from site_builder.runtime.assets import page_assets
from site_builder.support.errors import BuildError
from site_builder.support.files import read_text, write_atomically
from site_builder.support.locations import TEMPLATES

_PARTS = (lab, comparisons, lesson, exercises)


@dataclass(frozen=True)
class Content:
    """Everything on the page except its scripts, styles, fonts and Python."""

    project: Project
    article: Article
    body: Markup
    """Title, lab, lesson and footer."""
    panels: Markup
    """The dialogs."""
    page_data: dict[str, Any]


def build(content: Path, out: Path) -> Path:
    """Build the content folder into `out`/index.html. A failure leaves the previous page."""
    path = out / "index.html"
    write_atomically(path, assemble(render_content(content)).encode())
    return path


def render_content(folder: Path) -> Content:
    project = load_project(folder)
    page_data = _gather_contributions(project)
    article = render_article(folder, project.markdown)
    body = project.render(
        "body.html",
        article=article,
        citation=plain_citation(project.site),
        bibtex=bibtex(project.site),
    )
    panels = project.render("panels.html")
    fill_in = project.markdown.formulas.fill_in
    body, panels = fill_in(body), fill_in(panels)
    _check_links(project, body + panels)
    article = Article(fill_in(article.html), article.sections)
    return Content(project, article, body, panels, fill_in(page_data))


def _gather_contributions(project: Project) -> dict[str, Any]:
    """Let each part of the page add its template names and directives; return the page data."""
    page_data: dict[str, Any] = {"strings": project.strings, "worlds": project.worlds}
    for part in _PARTS:
        contribution = part.contribute(project)
        project.templates.globals.update(contribution.context)
        project.markdown.register(contribution.directives)
        page_data |= contribution.page_data
    return page_data


def _check_links(project: Project, html: str) -> None:
    project.markdown.anchors.check(html, elsewhere=["licences", "page-data"])
    demos = cache(lambda: Demos(project.folder, project.worlds))
    for fragment, place in project.markdown.lab_links:
        try:
            if "compare" in read_pairs(f"#{fragment}")[0]:
                read_comparison(f"#{fragment}", worlds=project.worlds)
            elif (demo := read_link(f"#{fragment}", worlds=project.worlds).demo) is not None:
                demos().find(demo)
        except (LabError, BuildError) as error:
            raise place.error(f"This link cannot set up the lab. {error}") from None


def assemble(content: Content) -> str:
    project = content.project
    shown_text = (
        f"{content.body}{content.panels}{json.dumps(content.page_data, ensure_ascii=False)}"
    )
    return project.render(
        "page.html",
        content=content,
        assets=page_assets(shown_text, numpy=project.site.numpy),
        css=Markup(project.markdown.formulas.css + project.site.colours.css),
        icon=data_url("image/svg+xml", read_text(TEMPLATES / "icon.svg").encode()),
    )
