"""Set B: 2×2 analogies. `which` picks the subject, and `changed` is 1 once the change has been made to it."""

from core.drawing.figures import Figure, Part, around, figure, repeat
from core.drawing.sets.kit import Kit, laid_out


def twins(kit: Kit, which: int, changed: int) -> Figure:
    return figure(Part(kit.frames[which], 0.62), Part(kit.marks[which], 0.25, "black"))


def shading(kit: Kit, which: int, changed: int) -> Figure:
    return figure(Part(kit.shapes[which], 0.6, kit.fills[changed]))


def gaining(kit: Kit, which: int, changed: int) -> Figure:
    return figure(Part(kit.frames[which], 0.62), *[Part(kit.marks[0], 0.26, kit.tones[0])] * changed)


def quarters(kit: Kit, which: int, changed: int) -> Figure:
    """The four cells make one symmetrical whole."""
    row = changed if kit.transposed else which
    motif = Part(kit.handed[0], 0.48, kit.fills[0], 0.15 + 0.15j, kit.turn)
    return figure(motif, Part(kit.shapes[0], 0.16, "black", -0.62 - 0.62j)).turned(180 * row, mirror=which != changed)


def shrinking(kit: Kit, which: int, changed: int) -> Figure:
    return figure(Part(kit.shapes[which], (0.68, 0.36)[changed], kit.fills[which]))


def tripling(kit: Kit, which: int, changed: int) -> Figure:
    return figure(*repeat(Part(kit.shapes[which], 0.23, kit.tones[which]), 1 + 2 * changed, 0.6 * kit.step))


def mirroring(kit: Kit, which: int, changed: int) -> Figure:
    return figure(Part(kit.handed[which], 0.6, kit.fills[which])).turned(180 * changed * kit.transposed, bool(changed))


def escaping(kit: Kit, which: int, changed: int) -> Figure:
    mark = Part(kit.marks[which], 0.17, "black", 0.74 * changed * kit.step * kit.way)
    return figure(Part(kit.frames[which], 0.42), mark)


def turning(kit: Kit, which: int, changed: int) -> Figure:
    pointer = Part(kit.pointed[which], 0.52, kit.fills[changed], turn=kit.turn)
    return figure(pointer.turned(90 * kit.way * changed))


def trading_places(kit: Kit, which: int, changed: int) -> Figure:
    """Two shapes change places, and the fills stay where they were."""
    pair = kit.shapes[2 * which : 2 * which + 2]
    return figure(
        *(Part(pair[side ^ changed], 0.33, kit.fills[side], (side - 0.5) * 0.88 * kit.step) for side in (0, 1))
    )


def inside_out(kit: Kit, which: int, changed: int) -> Figure:
    pair = kit.frames[2 * which : 2 * which + 2]
    return figure(Part(pair[changed], 0.7), Part(pair[1 - changed], 0.33, kit.shades[changed]))


def scattering(kit: Kit, which: int, changed: int) -> Figure:
    """The middle shape and the four about it change roles."""
    pair = kit.shapes[2 * which : 2 * which + 2]
    spots = around(Part(pair[1 - changed], 0.16, kit.tones[1], -0.66j), 4)
    upright = (spot.turned(45 * changed).upright() for spot in spots)
    return figure(Part(pair[changed], 0.3, kit.tones[0]), *upright)


_EASIER = (twins, shading, gaining, shrinking, tripling, quarters)
_HARDER = (mirroring, escaping, turning, trading_places, inside_out, scattering)
LADDER = [laid_out(design, 2) for design in (*_EASIER, *_HARDER)]
