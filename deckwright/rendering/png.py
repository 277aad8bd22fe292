"""A drawing as pixels."""

import io
import math

from PIL import Image, ImageChops, ImageDraw

from deckwright.rendering.fonts import CJK, raster_font, runs, width_of
from deckwright.rendering.pictures import encoded, fitted_image
from deckwright.rendering.shapes import Box, Drawing, Figure, Picture, Polygon, Text

__all__ = ["ASCENT", "DESCENT", "as_png", "encoded", "fitted_image", "lettering"]

_OVERSAMPLING = 2  # Pillow smooths text, but not the edges of shapes
ASCENT, DESCENT = 1.2, 0.4  # the room around a baseline, in font sizes


def as_png(drawing: Drawing, zoom: float = 1) -> bytes:
    """`zoom` pixels a unit, in halves. The corners stay square, since programs that show cards round them."""
    scale = round(_OVERSAMPLING * max(1, zoom))
    size = (round(drawing.width) * scale, round(drawing.height) * scale)
    image = Image.new("RGB", size)
    pen = ImageDraw.Draw(image)
    for shape in drawing.shapes:
        if isinstance(shape, Polygon):
            pen.polygon([(x * scale, y * scale) for x, y in shape.points], shape.colour)
        elif isinstance(shape, Figure):
            _fill(image, shape, scale)
        elif isinstance(shape, Picture):
            _paste(image, shape, scale)
        elif isinstance(shape, Box):
            edges = [
                scale * edge for edge in (shape.x, shape.y, shape.x + shape.width, shape.y + shape.height)
            ]
            fill = None if shape.outline else shape.colour
            pen.rounded_rectangle(
                edges, shape.radius * scale, fill, shape.colour, round(shape.outline * scale)
            )
        elif shape.text:
            corner = (round(shape.x * scale), round((shape.baseline - ASCENT * shape.size) * scale))
            image.paste(shape.colour, corner, _as_measured(shape, scale))
    corners = Image.new("1", size, 1)
    ImageDraw.Draw(corners).rounded_rectangle((0, 0, *size), drawing.radius * scale, 0)
    image.paste(drawing.edge_colour, mask=corners)
    return encoded(image.reduce(round(scale / zoom)), "PNG")


def lettering(line: Text, scale: float) -> Image.Image:
    """A line's ink as a mask, whose top is `ASCENT` above the baseline."""
    size = max(1, math.floor(line.size * scale))
    pieces = [(font, raster_font(font, size), text) for font, text in runs(line.text, line.bold, line.italic)]
    width = sum(face.getlength(text) for _, face, text in pieces)
    mask = Image.new(
        "L",
        (math.ceil(width + line.italic * size / 4) + 2, math.ceil((ASCENT + DESCENT) * line.size * scale)),
    )
    pen, x = ImageDraw.Draw(mask), 0.0
    for font, face, text in pieces:
        thicken = size / 60 if line.bold and font == CJK else 0
        pen.text((x, ASCENT * line.size * scale), text, 255, face, "ls", stroke_width=thicken)
        x += face.getlength(text)
    return mask


def _as_measured(line: Text, scale: float) -> Image.Image:
    """Whole font sizes and kerning make letters a little narrow, which would show before the next run."""
    mask = lettering(line, scale)
    spare = 2 + line.italic * line.size * scale / 4
    width = round(width_of(line.text, line.size * scale, line.bold, line.italic) + spare)
    return mask.resize((width, mask.height)) if abs(width / mask.width - 1) < 0.08 else mask


def _fill(image: Image.Image, figure: Figure, scale: float) -> None:
    """Finer than other shapes, since a symbol is as small as a letter."""
    xs, ys = zip(*(point for contour in figure.contours for point in contour), strict=True)
    left, top = math.floor(min(xs) * scale), math.floor(min(ys) * scale)
    size = (2 * (math.ceil(max(xs) * scale) - left + 1), 2 * (math.ceil(max(ys) * scale) - top + 1))
    mask = Image.new("1", size)
    for contour in figure.contours:
        inside = Image.new("1", size)
        ImageDraw.Draw(inside).polygon(
            [(2 * (x * scale - left), 2 * (y * scale - top)) for x, y in contour], 1
        )
        mask = ImageChops.logical_xor(mask, inside)
    image.paste(figure.colour, (left, top), mask.convert("L").reduce(2))


def _paste(image: Image.Image, picture: Picture, scale: float) -> None:
    size = (max(1, round(picture.width * scale)), max(1, round(picture.height * scale)))
    with Image.open(io.BytesIO(picture.content)) as stored:
        pixels = stored.convert("RGBA").resize(size)
    image.paste(pixels, (round(picture.x * scale), round(picture.y * scale)), pixels)
