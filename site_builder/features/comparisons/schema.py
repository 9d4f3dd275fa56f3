"""What comparisons.toml may hold."""

from typing import Self

from pydantic import Field, model_validator

from site_builder.content.toml_file import Table

Values = dict[str, str | int | float]
# A number, "optimum", or a set-up such as "sarsa" or "sarsa@0.5".
Quantity = float | str


class Claim(Table):
    of: str
    above: Quantity | None = None
    below: Quantity | None = None
    near: Quantity | None = None
    within: float | None = Field(default=None, gt=0)

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if [self.above, self.below, self.near].count(None) != 2:
            raise ValueError("A claim takes exactly one of above, below and near")
        if (self.near is None) != (self.within is None):
            raise ValueError("near and within go together, as in near = 15, within = 1")
        return self


class Entry(Table):
    caption: str
    settings: Values = Field(default_factory=dict)
    setups: dict[str, Values]
    seeds: int | None = None
    episodes: int | None = None
    sweeps: int | None = None
    steps: int | None = None
    scored_from: int | None = Field(default=None, alias="from")
    measure: str | None = None
    sweep: str | None = None
    sweep2: str | None = None
    claims: list[Claim] = Field(default_factory=list)
