"""Small items made of named shapes."""

from PIL import Image, ImageDraw

from core.booklet import Item

SIDE = 120
SHAPES = {
    "o": [(48, 40), (72, 40), (84, 60), (72, 80), (48, 80), (36, 60)],
    "t": [(30, 90), (90, 90), (30, 30)],
    "T": [(30, 90), (90, 90), (90, 30)],
    "f": [(30, 25), (85, 25), (85, 45), (45, 45), (45, 95), (30, 95)],
    "F": [(90, 25), (35, 25), (35, 45), (75, 45), (75, 95), (90, 95)],
    "-": [(20, 53), (100, 53), (100, 67), (20, 67)],
    "|": [(53, 20), (67, 20), (67, 100), (53, 100)],
    "1": [(12, 12), (32, 12), (32, 32), (12, 32)],
    "2": [(84, 12), (108, 12), (96, 36)],
    "3": [(10, 96), (38, 96), (38, 106), (10, 106)],
    "4": [(98, 80), (108, 80), (108, 108), (98, 108)],
}


def picture(shapes, fill="black", outline=None):
    image = Image.new("RGB", (SIDE, SIDE), "white")
    for shape in shapes:
        ImageDraw.Draw(image).polygon(SHAPES[shape], fill, outline, 3)
    return image


def item_of(cells, options):
    """Each is a list of pictures, or words whose letters are shapes. The first option is the key."""
    cells, options = ([*map(picture, one.split())] if isinstance(one, str) else one for one in (cells, options))
    return Item("item", "", 1, tuple(cells), tuple(options))
