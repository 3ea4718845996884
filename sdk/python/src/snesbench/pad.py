"""The buttons of a pad."""

from enum import IntFlag

BUTTONS = ("B", "Y", "SELECT", "START", "UP", "DOWN", "LEFT", "RIGHT", "A", "X", "L", "R")
"""The order of an action's twelve entries, which is stable-retro's."""


class Pad(IntFlag):
    """The buttons that are held, as the word that snesbench uses everywhere."""

    NONE = 0
    B = 0x8000
    Y = 0x4000
    SELECT = 0x2000
    START = 0x1000
    UP = 0x0800
    DOWN = 0x0400
    LEFT = 0x0200
    RIGHT = 0x0100
    A = 0x0080
    X = 0x0040
    L = 0x0020
    R = 0x0010

    def action(self) -> list[int]:
        """Give the same buttons as an action of twelve zeros and ones."""
        return [int(Pad[name] in self) for name in BUTTONS]
