"""Translating the interface from strings.toml."""

import ast
import re
import tomllib

import pytest

from site_builder.content.strings import interface_texts, load_translations, translation_template
from site_builder.support.errors import BuildError
from site_builder.support.locations import ENGINE, PACKAGE

WITH_PLACEHOLDER = "Text and figures: {licence}."


@pytest.fixture(scope="module")
def texts():
    return interface_texts()


def translations(folder, source, warnings=None):
    (folder / "strings.toml").write_text(source, encoding="utf-8")
    return load_translations(folder, lambda place, text: warnings.append((place.line, text)))


def test_texts_come_from_engine_templates_and_scripts(texts):
    assert {name.rpartition(".")[2] for name in texts} == {"py", "html", "ts"}
    assert any(name.startswith("qengine/") for name in texts)
    everything = {text for group in texts.values() for text in group}
    assert {"Step", "Run", "Pause", "Reset", "Contents", "Warning"} <= everything


def test_no_text_is_built_in_a_way_that_hides_it_from_translators():
    hidden = [
        f"{path.name}: {match[0]}"
        for path in [*PACKAGE.rglob("*.ts"), *PACKAGE.rglob("*.html")]
        if "node_modules" not in path.parts
        for match in re.finditer(
            r'(?<![\w.$])[t_]\(\s*(`.*|"(\\.|[^"\\])*"\s*[+~"].*)', path.read_text(encoding="utf-8")
        )
    ]
    for path in ENGINE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(ast.Name("_" | "translatable"), [ast.JoinedStr() | ast.BinOp(), *_]):
                    hidden.append(f"{path.name}:{node.lineno}")
    assert hidden == []


def test_template_is_complete_and_keeps_what_was_written(texts):
    template = tomllib.loads(translation_template({"Contents": 'In"halt', "Gone": "Weg"}))
    assert set(template) == {text for group in texts.values() for text in group} | {"Gone"}
    assert {key: text for key, text in template.items() if text} == {
        "Contents": 'In"halt',
        "Gone": "Weg",
    }


def test_every_text_can_be_translated(tmp_path, texts):
    written = {text: f"«{text}»" for group in texts.values() for text in group}
    assert translations(tmp_path, translation_template(written)) == written


def test_stale_key_warns_and_empty_text_stays_english(tmp_path):
    warnings = []
    source = '"Citation" = ""\n"Contnts" = "{x"\n"Licence" = "Lizenz"'
    assert translations(tmp_path, source, warnings) == {"Licence": "Lizenz"}
    assert warnings == [(2, 'The interface has no text "Contnts". Did you mean "Contents"?')]


@pytest.mark.parametrize(
    ("translation", "cause"),
    [
        ("{lizenz}", "Unknown placeholder {lizenz}"),
        ("{licence.upper}", "Unknown placeholder {licence.upper}"),
        ("{licence:d}", "Unknown placeholder {licence:d}"),
        ("Text", "lacks {licence}"),
        ("{licence", "no partner"),
    ],
)
def test_placeholders_must_match(tmp_path, translation, cause):
    with pytest.raises(BuildError) as caught:
        translations(tmp_path, f'\n"{WITH_PLACEHOLDER}" = "{translation}"')
    assert cause in caught.value.message
    assert (caught.value.line, caught.value.hint) == (2, "Use exactly {licence}.")
