#!/usr/bin/env python3
"""Draws atlas.png and hills.png. The atlas's cell order must match src/art.rs."""
import math
import random
import struct
import zlib
from pathlib import Path

CELL_SIZE, COLUMN_COUNT = 16, 8
OUTLINE, WHITE, SKIN = "2b2138", "ffffff", "ffd6a5"
RED, DARK_RED, BLUE = "e8504a", "a83248", "3f6fd8"
TEAL, DARK_TEAL = "2aa7a1", "1b6f78"
GOLD, DARK_GOLD, PALE_GOLD = "ffc933", "e08e1b", "fff3b0"
WOOD, DARK_WOOD, PALE_WOOD = "c98a4b", "8a5533", "e8b673"
STEEL, DARK_STEEL = "cdd6e4", "7c89a3"
GREEN, DARK_GREEN, PALE_GREEN = "5fc15a", "35904e", "a5e46b"
VIOLET, DARK_VIOLET, CYAN = "b06ae8", "7442b0", "6fe8ee"
# The surface's highlight, midtone and shadow, then the soil and its dark and light specks.
MEADOW = (PALE_GREEN, GREEN, DARK_GREEN, "9a6540", "85543a", "b07a4c")
CAVE = ("b4bce8", "8088c0", "5a5f96", "45466f", "3a3a60", "545683")


class Image:
    def __init__(self, width=CELL_SIZE, height=CELL_SIZE):
        self.width, self.height, self.pixels = width, height, {}

    def fill_where(self, color, contains):
        self.pixels.update({(x, y): color for x in range(self.width) for y in range(self.height) if contains(x, y)})
        return self

    def fill_rect(self, color, left, top, width, height):
        return self.fill_where(color, lambda x, y: left <= x < left + width and top <= y < top + height)

    def fill_ellipse(self, color, cx, cy, rx, ry):
        return self.fill_where(color, lambda x, y: ((x + 0.5 - cx) / rx) ** 2 + ((y + 0.5 - cy) / ry) ** 2 <= 1)

    def add_outline(self):
        shape = set(self.pixels)
        return self.fill_where(OUTLINE, lambda x, y: (x, y) not in shape and shape & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)})

    def paste_image(self, other, left, top):
        self.pixels.update({(x + left, y + top): color for (x, y), color in other.pixels.items()})

    def save_png(self, name):
        def encode_pixel(x, y):
            return bytes.fromhex(self.pixels[x, y] + "ff") if (x, y) in self.pixels else bytes(4)

        def encode_chunk(chunk_type, data):
            return struct.pack(">I", len(data)) + chunk_type + data + struct.pack(">I", zlib.crc32(chunk_type + data))

        rows = b"".join(b"\0" + b"".join(encode_pixel(x, y) for x in range(self.width)) for y in range(self.height))
        header = struct.pack(">IIBBBBB", self.width, self.height, 8, 6, 0, 0, 0)
        chunks = encode_chunk(b"IHDR", header) + encode_chunk(b"IDAT", zlib.compress(rows, 9)) + encode_chunk(b"IEND", b"")
        Path(__file__).with_name(name).write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)


def draw_hero(back_foot, front_foot, bob=0, arm=11):
    image = Image()
    for x, y in (back_foot, front_foot):
        image.fill_rect(DARK_WOOD, x, y, 3, 2)
    image.fill_rect(WHITE, 5, 9 + bob, 6, 4).fill_ellipse(SKIN, 8, 6 + bob, 4.4, 3.6).fill_rect(RED, 5, 9 + bob, 6, 1)
    image.fill_rect(TEAL, 5, 1 + bob, 6, 1).fill_rect(TEAL, 4, 2 + bob, 8, 2).fill_rect(DARK_TEAL, 4, 4 + bob, 10, 1)
    return image.fill_rect(SKIN, 3, arm, 2, 2).fill_rect(OUTLINE, 8, 5 + bob, 1, 2).fill_rect(OUTLINE, 11, 5 + bob, 1, 2).add_outline()


def draw_slime(squash):
    image = Image().fill_ellipse(DARK_VIOLET, 8, 15, 6 + squash, 10 - squash).fill_ellipse(VIOLET, 8.5, 13, 5 + squash, 7.5 - squash)
    image.pixels = {(x, y): color for (x, y), color in image.pixels.items() if y < 15}
    for x in (7, 11):
        image.fill_rect(WHITE, x - 1, 9 + squash, 2, 3).fill_rect(OUTLINE, x, 10 + squash, 1, 2)
    return image.add_outline()


def draw_bat(flap):
    image = Image().fill_where(DARK_RED, lambda x, y: 0 < x < 15 and abs(y - 7.5 - flap * (abs(x - 7.5) - 2)) < 1.9)
    image.fill_ellipse(RED, 8, 8, 3.2, 3.6).fill_rect(RED, 5, 3, 1, 3).fill_rect(RED, 10, 3, 1, 3)
    return image.fill_rect(PALE_GOLD, 6, 7, 1, 2).fill_rect(PALE_GOLD, 9, 7, 1, 2).add_outline()


def draw_coin(width):
    image = Image().fill_ellipse(DARK_GOLD, 8, 8, width, 4.6).fill_ellipse(GOLD, 7.6, 7.6, width * 0.8, 3.8)
    return image.fill_rect(PALE_GOLD, 7, 5, 1, 4).add_outline()


def draw_gem():
    image = Image().fill_where(BLUE, lambda x, y: y > 2 and abs(x - 7.5) + abs(y - 6) * 0.85 < 6.5)
    return image.fill_where(CYAN, lambda x, y: (x, y) in image.pixels and (y < 7 or x < 8)).fill_rect(WHITE, 5, 4, 2, 2).add_outline()


def draw_heart(color):
    image = Image().fill_ellipse(color, 5, 6, 3.2, 3.2).fill_ellipse(color, 11, 6, 3.2, 3.2)
    return image.fill_where(color, lambda x, y: y > 5 and abs(x - 7.5) < 13.6 - y and 1 < x < 14).fill_rect(WHITE, 4, 4, 2, 1).add_outline()


def draw_ground(colors, surface_y):
    """Draws soil below the row `surface_y(x)` of each column, with a surface layer along that row."""
    image, rng = Image(), random.Random(4)
    image.fill_where(colors[3], lambda x, y: y >= surface_y(x))
    for index in range(10):
        x, y = rng.randrange(CELL_SIZE - 1), rng.randrange(CELL_SIZE)
        if y >= max(surface_y(x), surface_y(x + 1)):
            image.fill_rect(colors[4 + index % 2], x, y, 2, 1)
    for color, depth in ((colors[2], 5), (colors[1], 3), (colors[0], 1)):
        image.fill_where(color, lambda x, y: 0 <= y - surface_y(x) < depth + (depth > 1 and x % 4 < 2))
    return image


def draw_terrain(colors, decorations):
    surfaces = (lambda x: 0, lambda x: -CELL_SIZE, lambda x: CELL_SIZE - 1 - x, lambda x: -1 - x)
    return [draw_ground(colors, surface_y) for surface_y in surfaces] + decorations


def draw_tuft():
    image = Image().fill_rect(GREEN, 4, 13, 1, 3).fill_rect(DARK_GREEN, 6, 11, 1, 5)
    return image.fill_rect(GREEN, 8, 12, 1, 4).fill_rect(GREEN, 11, 14, 1, 2)


def draw_flower():
    return Image().fill_rect(DARK_GREEN, 7, 11, 1, 5).fill_ellipse(WHITE, 7.5, 9.5, 2.4, 2.4).fill_rect(GOLD, 7, 9, 1, 1)


def draw_mushroom(color, height):
    return Image().fill_ellipse(color, 8, CELL_SIZE - height, 3.5, 2).fill_rect(STEEL, 7, CELL_SIZE - height + 1, 2, height)


def draw_plank(color, shade, light):
    image = Image().fill_rect(shade, 0, 0, 16, 5).fill_rect(color, 0, 0, 15, 4).fill_rect(light, 0, 0, 15, 1)
    return image.fill_rect(shade, 2, 2, 1, 1).fill_rect(shade, 12, 2, 1, 1)


def draw_spikes():
    image = Image().fill_where(STEEL, lambda x, y: 0 < x < 15 and abs(x % 5 - 2.5) * 3.2 < y - 6)
    return image.fill_where(DARK_STEEL, lambda x, y: (x, y) in image.pixels and x % 5 > 2).add_outline()


def draw_spring():
    image = Image().fill_where(STEEL, lambda x, y: y > 9 and 4 + y % 2 <= x < 11 + y % 2).fill_rect(DARK_STEEL, 3, 14, 10, 2)
    return image.fill_rect(RED, 2, 8, 12, 2).add_outline()


def draw_crate():
    image = Image().fill_rect(OUTLINE, 0, 0, 16, 16).fill_rect(PALE_WOOD, 1, 1, 14, 14).fill_rect(DARK_WOOD, 3, 3, 10, 10)
    return image.fill_where(WOOD, lambda x, y: 2 < x < 13 and 2 < y < 13 and (abs(x - y) < 2 or abs(x + y - 15) < 2))


def draw_flag(color, top):
    image = Image().fill_where(color, lambda x, y: x > 4 and abs(y - top - 2.5) * 3 < 15 - x)
    return image.fill_rect(STEEL, 4, 1, 1, 15).add_outline()


def draw_door():
    image = Image().fill_ellipse(DARK_STEEL, 8, 7, 6, 6).fill_rect(DARK_STEEL, 2, 7, 12, 9)
    image.fill_ellipse(WOOD, 8, 7, 4, 4).fill_rect(WOOD, 4, 7, 8, 9)
    return image.fill_rect(DARK_WOOD, 6, 4, 1, 12).fill_rect(DARK_WOOD, 9, 4, 1, 12).fill_rect(GOLD, 10, 10, 1, 2).add_outline()


def draw_atlas():
    heroes = [
        draw_hero((5, 13), (9, 13)),
        draw_hero((3, 12), (10, 13)),
        draw_hero((6, 13), (8, 13), 1),
        draw_hero((9, 12), (4, 13)),
        draw_hero((3, 13), (10, 11), arm=7),
    ]
    rows = [
        heroes + [draw_heart(RED), draw_heart(DARK_STEEL), draw_gem()],
        [draw_slime(0), draw_slime(1), draw_bat(-0.8), draw_bat(0.6), draw_coin(4.2), draw_coin(3), draw_coin(1.4), draw_crate()],
        draw_terrain(MEADOW, [draw_tuft(), draw_flower()]) + [draw_plank(WOOD, DARK_WOOD, PALE_WOOD), draw_plank(STEEL, DARK_STEEL, WHITE)],
        draw_terrain(CAVE, [draw_mushroom(CYAN, 5), draw_mushroom(VIOLET, 3)]) + [draw_spikes(), draw_spring()],
        [draw_flag(DARK_STEEL, 8), draw_flag(GOLD, 1), draw_door()],
    ]
    sheet = Image(COLUMN_COUNT * CELL_SIZE, COLUMN_COUNT * CELL_SIZE)
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            sheet.paste_image(cell, column * CELL_SIZE, row * CELL_SIZE)
    return sheet


def draw_hills():
    """Draws clouds in the top half and a ridge in the bottom half, in white so that scenes can tint them. Both tile horizontally."""
    image = Image(256, 256)
    for x, y, size in ((40, 40, 1), (130, 85, 0.7), (205, 25, 0.8)):
        image.fill_ellipse(WHITE, x, y, 26 * size, 6 * size)
        image.fill_ellipse(WHITE, x - 7, y - 5, 11 * size, 8 * size)
        image.fill_ellipse(WHITE, x + 7, y - 4, 9 * size, 6 * size)

    def compute_ridge_y(x):
        return 160 + sum(size * math.sin(x / 256 * math.tau * waves + waves) for size, waves in ((13, 1), (9, 3), (3, 7)))

    return image.fill_where(WHITE, lambda x, y: y > compute_ridge_y(x))


draw_atlas().save_png("atlas.png")
draw_hills().save_png("hills.png")
