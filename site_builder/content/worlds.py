"""worlds.toml: the author's own worlds, checked by the engine and kept as key=value text."""

import re
from pathlib import Path
from typing import Any

from qengine import WORLDS, LabError, make_settings
from qengine.settings import parse_value, setting_key, tidy_name, write_value
from site_builder.content.toml_file import TomlFile, load_toml
from site_builder.support.errors import check_each


def load_worlds(folder: Path) -> dict[str, dict[str, str]]:
    file = load_toml(folder / "worlds.toml", dict[str, dict[str, Any]])
    worlds: dict[str, dict[str, str]] = {}

    def add(typed_name: str) -> None:
        name, place = tidy_name(typed_name), file.place(typed_name)
        if not re.fullmatch(r"\w[\w-]*", name) or name in worlds:
            hint = "Give each world its own name, of letters, digits and dashes."
            raise place.error(f'A world cannot be called "{typed_name}"', hint)
        worlds[name] = _checked_settings(file, typed_name)
        if "map" not in worlds[name] and name not in WORLDS:
            raise place.error(f'The world "{name}" has no map', 'Add one, such as map = "S..G".')
        try:
            make_settings({"world": name}, worlds)
        except LabError as error:
            raise file.place(typed_name, error.key or "wind").error(str(error)) from None

    check_each(file.value, add)
    return worlds


def _checked_settings(file: TomlFile[dict[str, dict[str, Any]]], name: str) -> dict[str, str]:
    settings: dict[str, str] = {}
    for typed_key, value in file.value[name].items():
        place = file.place(name, typed_key)
        try:
            key = setting_key(typed_key)
            text = write_value(parse_value(key, value))
        except LabError as error:
            raise place.error(str(error)) from None
        if key == "world":
            raise place.error("A world cannot name another", "Give it a map instead.")
        if key in settings:
            raise place.error(f'"{key}" is given twice', "Keep one of the two.")
        settings[key] = text
    return settings
