"""The demo's pictures, as arrays of sRGB values whose first row is the top one."""

import numpy as np

# Each glyph is some pen strokes on a grid of 5 by 7. A point is two digits: across, then up.
GLYPHS = {
    "!": "2622 2020", "-": "1333", ".": "2020", "/": "1036", ":": "2121 2424",
    "0": "100105163645413010", "1": "152620 1030", "2": "05163645440100 0040", "3": "05163645443323 334241301001",
    "4": "30360242", "5": "4606043443413000", "6": "36160501103041433404", "7": "064610",
    "8": "13040516364544331302011030414233", "9": "10304145361605031242",
    "A": "000516364540 0242", "B": "00063645443303 3342413000", "C": "4536160501103041", "D": "00063645413000",
    "E": "46060040 0333", "F": "460600 0333", "G": "45361605011030414323", "H": "0006 4046 0343", "I": "2026 1030 1636",
    "J": "4641301001", "K": "0006 461340 0313", "L": "060040", "M": "0006234640", "N": "00064046",
    "O": "100105163645413010", "P": "00063645433202", "Q": "100105163645413010 2240", "R": "00063645443303 2340",
    "S": "453616050413334241301001", "T": "0646 2620", "U": "060110304146", "V": "062046", "W": "0600234046",
    "X": "0046 0640", "Y": "062346 2320", "Z": "06460040",
}
SLANT = 0.18
CELL = (48, 64)

generator = np.random.default_rng(3)


def strokes(letter):
    """The straight pieces of a glyph, each as its two ends."""
    for stroke in GLYPHS.get(letter, "").split():
        points = [(int(x) + SLANT * int(y), int(y)) for x, y in zip(stroke[::2], stroke[1::2])]
        yield from zip(points, points[1:])


def grid(width, height=None):
    """Each texel's centre, from 0 to 1."""
    return np.meshgrid(*((np.arange(side) + 0.5) / side for side in (width, height or width)))


def noise(size, grain):
    """Tiles, and has a deviation of 1. `grain` is in texels, across and down."""
    x, y = np.meshgrid(*(np.fft.fftfreq(size) * each for each in grain))
    blurred = np.fft.ifft2(np.fft.fft2(generator.normal(size=(size, size))) * np.exp(-4 * (x * x + y * y))).real
    return blurred / blurred.std()


def mix(below, above, share):
    return below + (np.array(above) - below) * np.clip(share, 0, 1)[..., None].astype(float)


def shade(color, amount):
    """Rounded, so that the file stays small."""
    return np.array(color) * (1 + np.round(amount * 25) / 25)[..., None]


def normals(height):
    right, down = (np.round((np.roll(height, 1, axis) - np.roll(height, -1, axis)) * 12) / 12 for axis in (1, 0))
    directions = np.dstack([right, -down, np.ones_like(height)])
    return directions / np.linalg.norm(directions, axis=2, keepdims=True) / 2 + 0.5


def asphalt():
    return shade((0.3, 0.3, 0.32), noise(128, (2, 2)) * 0.04 + noise(128, (24, 40)) * 0.025), normals(noise(128, (2, 2)) * 0.09)


def grass():
    blades = noise(128, (2, 2))
    return shade((0.33, 0.5, 0.24), blades * 0.04 + noise(128, (14, 14)) * 0.03), normals(blades * 0.05)


def planks():
    u, v = grid(128)
    edge = np.minimum(np.minimum(u, 1 - u), np.minimum(v, 1 - v))
    frame = (edge < 0.12) | (abs(u - v) < 0.08)
    height = np.where(frame, 1.0, 0.4 * (v * 6 % 1 > 0.1))
    grain = noise(128, (40, 2))
    return shade((0.72, 0.52, 0.3), height * 0.4 - 0.35 + grain * 0.04), normals(height + grain * 0.03)


def chevrons():
    u, v = grid(128)
    color = mix(np.array((0.93, 0.92, 0.88)), (0.85, 0.12, 0.1), (abs((u + abs(v - 0.5) * 0.7) % 1 - 0.5) - 0.25) * 96 + 0.5)
    return color, normals(noise(128, (5, 5)) * 0.08 - (u < 0.02))


def sprite(fill, color=(1, 1, 1), halo=0):
    """`fill` is how many texels lie between each one and the shape's edge: below zero outside it."""
    solid = np.clip(fill + 0.5, 0, 1)
    shadow = np.clip(1.3 + fill / halo, 0, 1) * 0.85 if halo else 0
    alpha = np.maximum(solid, shadow)
    return np.dstack([np.array(color) * (solid / np.maximum(alpha, 1e-6))[..., None], alpha])


def reach(x, y, start, end):
    """The distance from each point to a line."""
    (x, y), (dx, dy) = (x - start[0], y - start[1]), np.subtract(end, start)
    along = np.clip((x * dx + y * dy) / max(dx * dx + dy * dy, 1e-6), 0, 1)
    return np.hypot(x - along * dx, y - along * dy)


def font():
    """ASCII from `!` to `Z`, in one row."""
    u, v = grid(*CELL)
    x, y = (u * CELL[0] - 8.5) / 6, (53 - v * CELL[1]) / 7
    distances = ([reach(x, y, *ends) for ends in strokes(chr(code))] or [x + 99] for code in range(ord("!"), ord("Z") + 1))
    return np.hstack([sprite(3.8 - 6.5 * np.min(each, axis=0), halo=3.5) for each in distances])


def dial():
    """Its scale runs through three quarters of a turn."""
    x, y = (axis * 256 - 128 for axis in grid(256))
    radius, share = np.hypot(x, y), np.arctan2(x, -y) / (1.5 * np.pi) + 0.5
    from_tick = abs(share - np.clip(np.round(share * 24), 0, 24) / 24) * 1.5 * np.pi * radius
    ticks = np.minimum(2.2 - from_tick, np.minimum(114 - radius, radius - np.where(np.round(share * 24) % 4, 104, 92)))
    marks = sprite(np.maximum(ticks, 1.5 - abs(radius - 123)), mix(np.ones(3), (1, 0.35, 0.2), share * 4 - 2.6))
    marks[..., 3] = np.maximum(marks[..., 3], np.clip(124 - radius, 0, 1) * 0.85)
    return marks


def needle():
    x, y = (axis * 256 - 128 for axis in grid(256))
    return sprite(4.5 - reach(x, y, (0, -66), (0, -112)), (1, 0.75, 0.2), halo=3)


def dot():
    return sprite(14 - np.hypot(*(axis * 32 - 16 for axis in grid(32))))
