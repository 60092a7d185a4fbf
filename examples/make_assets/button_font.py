"""Draws the pads' buttons as the glyphs of a font: `button_font.py OUTPUT.ttf`. `scripts/pictures` runs it."""

import math
import sys

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from shapely import LineString, Point, Polygon, affinity, box, get_parts, unary_union
from shapely.geometry.base import BaseGeometry
from shapely.geometry.polygon import orient

Path = list[tuple[float, float]]

# Shapes are drawn around the origin, where a round button has a radius of 1.
EM = 1000
RADIUS = 560
MIDDLE = 330
SIDE_BEARING = 60
STROKE = 0.115


def arc(x: float, y: float, radius: float, start: int, end: int) -> Path:
    angles = (math.radians(start + (end - start) * step / 16) for step in range(17))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


# Each letter is a few strokes, from -1 to 1 in height.
LETTERS: dict[str, list[Path]] = {
    "A": [[(-0.8, -0.9), (0, 1.1), (0.8, -0.9)], [(-0.5, -0.3), (0.5, -0.3)]],
    "B": [
        [(-0.55, 0.05), *arc(0.1, 0.525, 0.475, -90, 90), (-0.55, 1), (-0.55, -1)],
        [(-0.55, -1), *arc(0.2, -0.475, 0.525, -90, 90)],
    ],
    "L": [[(-0.5, 1), (-0.5, -1), (0.55, -1)]],
    "R": [[(-0.55, -1), (-0.55, 1), *arc(0.05, 0.45, 0.55, 90, -90), (-0.55, -0.1)], [(0, -0.1), (0.6, -1)]],
    "T": [[(-0.7, 1), (0.7, 1)], [(0, 1), (0, -1)]],
    "X": [[(-0.7, 1), (0.7, -1)], [(-0.7, -1), (0.7, 1)]],
    "Y": [[(-0.75, 1), (0, -0.05), (0.75, 1)], [(0, -0.05), (0, -1)]],
    "Z": [[(-0.6, 1), (0.6, 1), (-0.6, -1), (0.6, -1)]],
    "1": [[(-0.45, 0.6), (0.1, 1), (0.1, -1)]],
    "2": [[*arc(0, 0.45, 0.55, 170, -35), (-0.55, -1), (0.6, -1)]],
    "3": [arc(0, 0.53, 0.47, 160, -90), arc(0, -0.47, 0.53, 90, -160)],
}


def strokes(*paths: Path, scale: float = 1) -> BaseGeometry:
    lines = [LineString([(x * scale, y * scale) for x, y in path]) for path in paths]
    return unary_union([line.buffer(STROKE, 4) for line in lines])


def word(text: str, scale: float = 0.48) -> BaseGeometry:
    letters = [strokes(*LETTERS[letter], scale=scale) for letter in text]
    offsets = [(index - (len(text) - 1) / 2) * 2.05 * scale for index in range(len(text))]
    return unary_union([affinity.translate(letter, x) for letter, x in zip(letters, offsets)])


def disc(radius: float = 1) -> BaseGeometry:
    return Point(0, 0).buffer(radius, 12)


def round_button(mark: BaseGeometry) -> BaseGeometry:
    return disc() - mark


def bumper(text: str) -> BaseGeometry:
    return box(-0.9, -0.4, 0.9, 0.4).buffer(0.45, 6) - word(text, 0.44)


def trigger(text: str) -> BaseGeometry:
    top = box(-0.4, -0.9, 0.4, 0.2).buffer(0.85, 8) & box(-2, -0.9, 2, 2)
    return top - affinity.translate(word(text, 0.44), 0, -0.05)


def d_pad(degrees: int) -> BaseGeometry:
    """The arm that is meant is solid, and the others are outlines."""
    cross = box(-1.05, -0.42, 1.05, 0.42) | box(-0.42, -1.05, 0.42, 1.05)
    arm = Polygon([(-0.5, 1.1), (0.5, 1.1), (0.5, 0.45), (0, -0.05), (-0.5, 0.45)])
    return affinity.rotate(cross - (cross.buffer(-0.12, join_style="mitre") - arm), degrees, (0, 0))


def stick(letter: str) -> BaseGeometry:
    return (disc(1.05) - disc(0.9)) | (disc(0.76) - word(letter, 0.37))


def glyphs() -> list[BaseGeometry]:
    """In the order of `Glyph` in `src/input/pad_layout.rs`."""
    minus: Path = [(-0.5, 0), (0.5, 0)]
    square: Path = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
    front = box(-0.15, -0.45, 0.55, 0.1)
    return [
        *(round_button(word(letter)) for letter in "ABXY"),
        round_button(strokes([(-1, -1), (1, 1)], [(-1, 1), (1, -1)], scale=0.42)),
        round_button(disc(0.62) - disc(0.4)),
        round_button(strokes(square, scale=0.42)),
        round_button(strokes([(-0.52, -0.33), (0.52, -0.33), (0, 0.57), (-0.52, -0.33)])),
        *(bumper(text) for text in ("LB", "RB")),
        *(trigger(text) for text in ("LT", "RT")),
        *(bumper(text) for text in ("L1", "R1")),
        *(trigger(text) for text in ("L2", "R2")),
        *(bumper(text) for text in "LR"),
        *(trigger(text) for text in ("ZL", "ZR")),
        *(d_pad(degrees) for degrees in (0, 180, 90, 270)),
        *(stick(letter) for letter in "LR"),
        *(disc(1.1) - word(text, 0.4) for text in ("L3", "R3")),
        round_button(strokes(*([(-0.42, y), (0.42, y)] for y in (-0.4, 0, 0.4)))),
        round_button((box(-0.55, -0.1, 0.15, 0.45) - front.buffer(0.14)) | front),
        round_button(strokes(minus, [(0, -0.5), (0, 0.5)])),
        round_button(strokes(minus)),
    ]


def main() -> None:
    outlines = {".notdef": TTGlyphPen(None).glyph()}
    metrics = {".notdef": (EM // 2, 0)}
    characters = {}
    for index, shape in enumerate(glyphs()):
        left, _, right, _ = shape.bounds
        pen = TTGlyphPen(None)
        for part in get_parts(affinity.translate(shape, -left)):
            # TrueType fills what is on the right of an outline.
            polygon = orient(part, -1)
            for ring in (polygon.exterior, *polygon.interiors):
                points = [(round(SIDE_BEARING + x * RADIUS), round(MIDDLE + y * RADIUS)) for x, y in ring.coords]
                pen.moveTo(points[0])
                for point in points[1:-1]:
                    pen.lineTo(point)
                pen.closePath()
        name = f"button{index}"
        outlines[name] = pen.glyph()
        metrics[name] = (round((right - left) * RADIUS) + 2 * SIDE_BEARING, SIDE_BEARING)
        characters[0xE000 + index] = name

    builder = FontBuilder(EM)
    builder.setupGlyphOrder(list(outlines))
    builder.setupCharacterMap(characters)
    builder.setupGlyf(outlines)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=932, descent=-189)
    builder.setupNameTable({"familyName": "Bunnyroids Buttons", "styleName": "Regular"})
    builder.setupPost()
    # With no date in it, the same drawing gives the same file.
    builder.updateHead(created=0, modified=0)
    builder.font.recalcTimestamp = False
    builder.save(sys.argv[1])


if __name__ == "__main__":
    main()
