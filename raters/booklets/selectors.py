"""Reading a stored booklet."""

import hashlib
import json
from collections import defaultdict

from django.db.models import QuerySet

from core import booklet
from core.images import read_image
from core.names import listing
from raters.booklets.models import Item, Option, Picture
from raters.studies.models import Study


def items_of(study: Study) -> QuerySet[Item]:
    return study.items.prefetch_related("options")


def options_of(study: Study) -> QuerySet[Option]:
    return Option.objects.filter(item__study=study).order_by("item__number", "number")


def has_pictures(study: Study) -> bool:
    return options_of(study).exclude(picture="").exists()


def load_item(item: Item) -> booklet.Item:
    options = [option.picture for option in item.options.all()]
    stored = Picture.objects.filter(study=item.study_id, digest__in=[*item.cells, *options, item.matrix])
    images = {name: read_image(bytes(png), f"A picture of {item}") for name, png in stored.values_list("digest", "png")}
    return booklet.Item(
        name=item.name,
        set=item.set,
        key=item.key,
        cells=tuple(images[name] for name in item.cells),
        options=tuple(images[name] for name in options),
        matrix=images.get(item.matrix),
    )


def booklet_digest(study: Study) -> str:
    """Changes with any item's name, pictures or key. Blind members must not be shown it, or what depends on it."""
    items = list(study.items.values_list("name", "key", "cells"))
    options = list(options_of(study).values_list("number", "picture"))
    return hashlib.sha256(json.dumps([items, options]).encode()).hexdigest()


def missing_keys(study: Study) -> list[str]:
    return list(study.items.filter(key=None).values_list("name", flat=True))


def duplicate_options(study: Study) -> list[str]:
    """A sentence for each set of options with identical pixels."""
    alike = defaultdict(list)
    for item, number, picture in options_of(study).exclude(picture="").values_list("item__name", "number", "picture"):
        alike[item, picture].append(number)
    return [
        f"Options {listing(numbers)} of {item} are the same picture."
        for (item, _), numbers in alike.items()
        if len(numbers) > 1
    ]
