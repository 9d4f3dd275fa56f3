"""Gives pip the dependencies, so that qengine installs even where Deno does not.

A marker cannot tell Alpine from other Linux, so this asks the Python that is installing.
"""

import re

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.tags import platform_tags

HAS_PROGRAMS = re.compile(r"win_amd64|macosx_.*_(x86_64|arm64)|manylinux_.*_(x86_64|aarch64)")


class Dependencies(MetadataHookInterface):
    def update(self, metadata):
        has_programs = any(map(HAS_PROGRAMS.fullmatch, platform_tags()))
        programs = self.config["programs"] if has_programs else []
        metadata["dependencies"] = self.config["everywhere"] + programs
