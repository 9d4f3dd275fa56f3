"""[lab] in site.toml: the opening world, and the worlds and algorithms that the menus offer."""

from qengine import LabError, make_settings
from qengine.world.presets import Worlds
from site_builder.content.site import Menus, Site
from site_builder.content.toml_file import TomlFile
from site_builder.support.errors import Mistakes


def checked_menus(site: TomlFile[Site], worlds: Worlds, mistakes: Mistakes) -> Menus:
    """With each name as the engine spells it. The lab opens on the first world of its menu."""

    def known(key: str, typed: list[str], field: str) -> list[str]:
        names = []
        for index, name in enumerate(typed):
            try:
                names.append(getattr(make_settings({key: name}, worlds), key))
            except LabError as error:
                mistakes.add(site.place("lab", field, index).error(error.reason))
        return list(dict.fromkeys(names))

    lab = site.value.lab
    opening = known("world", [lab.world] if lab.world else [], "world")
    offered = known("world", lab.worlds, "worlds")
    return Menus(
        world=next(iter(opening + offered), None),
        worlds=list(dict.fromkeys(offered + opening)) if offered else [],
        algorithms=known("algo", lab.algorithms, "algorithms"),
    )
