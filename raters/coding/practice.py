"""The practice round, in the shape of a pass, with its answers."""

from functools import cache
from typing import Any

from core.booklet import OPTION_LETTERS
from core.codebook import Kind
from core.drawing import draw_practice
from core.images import data_url, digest, png_bytes


@cache
def practice_round(kind: Kind) -> dict[str, Any]:
    items = []
    pictures: dict[str, str] = {}
    for number, drawn in enumerate(draw_practice(), 1):
        item = drawn.item
        shown = [*item.options, *item.cells, *filter(None, [item.matrix])]
        pictures |= {digest(image): data_url(png_bytes(image)) for image in shown}
        options = [
            {
                "label": label,
                "picture": digest(image),
                "code": None,
                "is_key": kind is Kind.TWO and codes.correct,
                "answer": codes.kind1 if kind is Kind.ONE else codes.kind2,
                "reason": reasons.get(kind, ""),
            }
            for label, image, codes, reasons in zip(
                OPTION_LETTERS, item.options, drawn.codes, drawn.reasons, strict=False
            )
        ]
        matrix = {"cells": [digest(cell) for cell in item.cells], "matrix": digest(item.matrix) if item.matrix else ""}
        items.append({"number": number, "options": options} | (matrix if kind is Kind.ONE else {}))
    return {"items": items, "pictures": pictures}
