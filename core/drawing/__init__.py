"""Original matrix items, drawn from a seed, whose options have known codes."""

from core.drawing.booklet import draw_booklet
from core.drawing.examples import draw_example
from core.drawing.items import DrawnItem
from core.drawing.practice import draw_practice

__all__ = ["DrawnItem", "draw_booklet", "draw_example", "draw_practice"]
