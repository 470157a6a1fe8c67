"""The map, the cards and the pieces, as the rest of the product asks for them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from companion.game import (
    Equipment,
    Stock,
)
from companion.games.nomnom import (
    art,
)
from companion.games.nomnom.position import Position
from companion.table import Cell, Layout, Scene

if TYPE_CHECKING:
    from companion.games.nomnom.game import NomNom


class NomNomEquipment(Equipment[Position]):
    game: "NomNom"

    @property
    def scene(self) -> Scene:
        return self.game.table.scene

    def lesson(self) -> Sequence[Layout]:
        return self.game.table.lesson()

    def stock(self) -> Sequence[Stock]:
        return self.game.table.stock

    def cell_name(self, cell: Cell) -> str:
        if cell.zone == art.SPOT:
            return f"the card spot's {art.SPOT_PLACES[cell.col]} place"
        return self.game.rules.map.name(cell.row * self.game.rules.map.cols + cell.col)

    def label_name(self, label: str) -> str:
        return super().label_name(label).replace("a ace", "an ace")
