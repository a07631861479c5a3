"""Set C: something grows, multiplies or moves on by one step from each cell to the next."""

from core.drawing.figures import Figure, Part, array, figure, heading, repeat
from core.drawing.sets.kit import Kit, laid_out


def counting(kit: Kit, line: int, step: int) -> Figure:
    return figure(*repeat(Part(kit.shapes[line], 0.22, kit.tones[0]), step + 1, 0.58 * kit.step))


def growing(kit: Kit, line: int, step: int) -> Figure:
    return figure(Part(kit.shapes[line], (0.26, 0.44, 0.64)[step], kit.fills[line]))


def arrays(kit: Kit, line: int, step: int) -> Figure:
    rows = line + 1 if kit.way > 0 else 3 - line
    return figure(*array(Part((kit.shapes, kit.pointed)[kit.extra][0], 0.2, kit.tones[0]), rows, step + 1, 0.56))


def nesting(kit: Kit, line: int, step: int) -> Figure:
    rings = (Part(kit.frames[line], size) for size in (0.38, 0.57, 0.76)[: step + 1])
    return figure(Part(kit.marks[line], 0.16, "black"), *rings)


def stretching(kit: Kit, line: int, step: int) -> Figure:
    lengths = (0.26, 0.48, 0.74)
    width, height = lengths[step], lengths[:: kit.way][line]
    shape = next(shape for shape in kit.shapes if shape in ("circle", "square", "cross", "triangle", "heart"))
    return figure(Part(shape, width, kit.fills[0], tall=height / width))


def parting(kit: Kit, line: int, step: int) -> Figure:
    pair = repeat(Part(kit.shapes[line], 0.18, kit.tones[line]), 2, (0.5, 0.95, 1.4)[step] * kit.step)
    return figure(*pair, Part("line", 0.6, turn=90 * (kit.step == 1)))


def sprouting(kit: Kit, line: int, step: int) -> Figure:
    return figure(Part("star" if kit.way > 0 else "flower", 0.62, kit.fills[line], lobes=4 + kit.extra + step))


def swinging(kit: Kit, line: int, step: int) -> Figure:
    return figure(Part(kit.pointed[line], 0.58, kit.fills[0], turn=kit.turn + 45 * kit.way * (line + step)))


def blossoming(kit: Kit, line: int, step: int) -> Figure:
    petal = Part("petal", 0.27, kit.tones[0], 0.58, tall=0.45)
    petals = (petal.turned(kit.turn + 45 * kit.way * index) for index in range(2 + line + step))
    return figure(Part(kit.shapes[line], 0.18, kit.tones[1]), *petals)


def darkening(kit: Kit, line: int, step: int) -> Figure:
    spots = array(Part(kit.shapes[line], 0.21), 2, 3, 0.58)
    return figure(*(spot._replace(fill="black") if index <= line + step else spot for index, spot in enumerate(spots)))


def orbiting(kit: Kit, line: int, step: int) -> Figure:
    moon = Part(kit.marks[0], 0.15, "black", 0.76 * heading(kit.turn + 45 + 90 * kit.way * (line + step)))
    return figure(Part(kit.frames[line], (0.2, 0.3, 0.42)[step], kit.tones[0]), moon)


def clockwork(kit: Kit, line: int, step: int) -> Figure:
    """A pointer and a spot turn opposite ways, at different speeds."""
    pointer = Part(kit.pointed[0], 0.36, kit.tones[line], turn=kit.turn + 90 * kit.way * step)
    spot = Part("circle", 0.11, "black", 0.62 * heading(kit.turn - 45 * kit.way * (line + step)))
    return figure(Part("circle", 0.9), pointer, spot)


_EASIER = (counting, growing, arrays, nesting, stretching, parting)
_HARDER = (sprouting, swinging, blossoming, darkening, orbiting, clockwork)
LADDER = [laid_out(design, 3) for design in (*_EASIER, *_HARDER)]
