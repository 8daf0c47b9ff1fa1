"""Makes the demo's track and car.

    blender --background --factory-startup --python demo-game/art/make.py

Z is up here, and a car drives towards +Y. A bulb shines along its own -Z.
"""

import random
from math import atan2, cos, pi, radians, sin, tau
from pathlib import Path

import bmesh
import bpy
from mathutils import Euler, Matrix, Vector

ASSETS = Path(__file__).resolve().parent.parent / "assets"
CORNERS = [(0, -20), (44, -20), (44, 24), (12, 24), (4, 0), (-16, 2), (-24, 22), (-48, 14), (-44, -20)]
ROAD_HALF_WIDTH = 4.2


def material(name, color=(1, 1, 1), glow=0, size=None, paint=None):
    """`paint(u, v)` gives the sRGB colour of each texel, for a texture of `size` squared."""
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    inputs = made.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*color, 1)
    if glow:
        inputs["Emission"].default_value = (*color, 1)
        inputs["Emission Strength"].default_value = glow
    if paint:
        steps = [(index + 0.5) / size for index in range(size)]
        texture = made.node_tree.nodes.new("ShaderNodeTexImage")
        texture.image = bpy.data.images.new(name, size, size)
        texture.image.pixels = [part for v in steps for u in steps for part in (*paint(u, v), 1)]
        made.node_tree.links.new(texture.outputs["Color"], inputs["Base Color"])
    return made


def box(size, at, taper=(1, 1)):
    def add(builder):
        for vertex in bmesh.ops.create_cube(builder, size=1)["verts"]:
            narrowing = Vector((*taper, 1) if vertex.co.z > 0 else (1, 1, 1))
            vertex.co = vertex.co * narrowing * Vector(size) + Vector(at)

    return add


def cone(bottom, top, height, at, sides=7, turn=(0, 0, 0)):
    matrix = Matrix.LocRotScale(at, Euler(turn), None)
    return lambda builder: bmesh.ops.create_cone(
        builder, cap_ends=True, segments=sides, radius1=bottom, radius2=top, depth=height, matrix=matrix
    )


def strip(rungs, width, length):
    """Joins pairs of points. Its texture repeats `width` times across, and `length` times along."""

    def add(builder):
        layer = builder.loops.layers.uv.verify()
        rows = [[builder.verts.new(point) for point in rung] for rung in rungs]
        for row in range(len(rows) - 1):
            corners = [(row, 0), (row, 1), (row + 1, 1), (row + 1, 0)]
            face = builder.faces.new([rows[along][across] for along, across in corners])
            for loop, (along, across) in zip(face.loops, corners):
                loop[layer].uv = (across * width, along * length / (len(rows) - 1))

    return add


def mesh(name, *parts):
    """Each part is a material, and then the shapes that have it."""
    data, builder = bpy.data.meshes.new(name), bmesh.new()
    for index, (surface, *shapes) in enumerate(parts):
        data.materials.append(surface)
        earlier = set(builder.faces)
        for shape in shapes:
            shape(builder)
        for face in set(builder.faces) - earlier:
            face.material_index = index
    builder.to_mesh(data)
    return data


def node(name, data=None, at=(0, 0, 0), turn=(0, 0, 0), scale=1, parent=None, **props):
    made = bpy.data.objects.new(name, data)
    made.location, made.rotation_euler, made.scale, made.parent = at, turn, (scale,) * 3, parent
    for key, value in props.items():
        made[key] = value
    bpy.context.scene.collection.objects.link(made)
    return made


def centre_line(count):
    """Rounds the corners off, and returns points that are evenly spaced."""
    points = [Vector((x, y, 0)) for x, y in CORNERS]
    for _ in range(8):
        edges = zip(points, points[1:] + points[:1])
        points = [a.lerp(b, share) for a, b in edges for share in (0.25, 0.75)]
    start = min(range(len(points)), key=lambda index: (points[index].xy - Vector(CORNERS[0])).length)
    points = points[start:] + points[: start + 1]
    spacing = sum((b - a).length for a, b in zip(points, points[1:])) / count
    even, travelled = [], 0
    for a, b in zip(points, points[1:]):
        if travelled >= len(even) * spacing:
            even.append(a)
        travelled += (b - a).length
    return even


def asphalt(u, v):
    edge = min(u, 1 - u)
    if edge < 0.07:
        return (0.85, 0.13, 0.11) if v % 0.5 < 0.25 else (0.92, 0.92, 0.9)
    if 0.09 < edge < 0.105 or (edge > 0.49 and v < 0.4):
        return (0.88, 0.88, 0.85)
    grey = 0.36 + random.randrange(3) * 0.012
    return (grey, grey, grey + 0.02)


def grass(u, v):
    return (0.29, 0.49, 0.33) if (u + v) % 1 < 0.5 else (0.26, 0.45, 0.31)


def checks(u, v):
    return (0.95,) * 3 if (u < 0.5) == (v < 0.5) else (0.1,) * 3


def track():
    line = centre_line(160)
    forwards = [(line[(index + 1) % len(line)] - line[index - 1]).normalized() for index in range(len(line))]
    rights = [forward.cross(Vector((0, 0, 1))) for forward in forwards]
    for index, point in enumerate(line):
        node(f"Waypoint.{index:03}", at=point)

    steel, chequered = material("steel", (0.2, 0.22, 0.27)), material("checks", size=32, paint=checks)
    lift = Vector((0, 0, 0.05))
    rungs = [[point + right * ROAD_HALF_WIDTH * side + lift for side in (-1, 1)] for point, right in zip(line, rights)]
    node("Road", mesh("Road", (material("asphalt", size=128, paint=asphalt), strip(rungs + rungs[:1], 1, 40))))

    hills = []
    for index in range(44):
        angle, distance, height = index * tau / 44, random.uniform(190, 310), random.uniform(12, 32)
        at = (cos(angle) * distance, sin(angle) * distance, height / 2)
        hills.append(cone(random.uniform(45, 75), 0, height, at, sides=5, turn=(0, 0, random.uniform(0, tau))))
    lawn = strip([[(x, y, 0) for x in (-400, 400)] for y in (-400, 400)], 56, 56)
    node("Land", mesh("Land", (material("grass", size=64, paint=grass), lawn), (material("rock", (0.1, 0.13, 0.2)), *hills)))

    posts = [box((0.4, 0.4, 6), (0, y, 3)) for y in (-5.2, 5.2)]
    banners = [strip([[(x, y * side, z) for y in (-5, 5)] for z in (4.6, 5.85)], 8, 1) for x, side in ((0.1, 1), (-0.1, -1))]
    finish = strip([[(x, y, 0.08) for x in (-0.9, 0.9)] for y in (-3.6, 3.6)], 1.5, 6)
    node("Gantry", mesh("Gantry", (steel, *posts), (chequered, *banners, finish)), line[0])

    pole = mesh(
        "LightPole",
        (steel, cone(0.16, 0.09, 7, (0, 0, 3.5)), box((2.4, 0.14, 0.14), (1.15, 0, 7)), box((1.1, 0.56, 0.1), (2.3, 0, 7.08))),
        (material("bulb", (1, 0.6, 0.22), glow=4), box((1, 0.5, 0.26), (2.3, 0, 6.9))),
    )
    for index in range(6, len(line) - 3, 12):
        right = rights[index]
        made = node("LightPole", pole, line[index] - right * 5.6, (0, 0, atan2(right.y, right.x)))
        node("Bulb", at=(2.3, 0, 6.7), parent=made, lumens=1000)

    tiers = [cone(1.9 - tier * 0.45, 0, 2.8, (0, 0, 2.3 + tier * 1.2), turn=(0, 0, tier)) for tier in range(3)]
    tree = mesh("Tree", (material("bark", (0.2, 0.1, 0.05)), cone(0.25, 0.2, 1, (0, 0, 0.5))), (material("needles", (0.06, 0.22, 0.14)), *tiers))
    for _ in range(300):
        at = Vector((random.gauss(0, 55), random.gauss(12, 45), 0))
        if at.y > -16 and min((at - point).length for point in line) > 8.5:
            node("Tree", tree, at, (0, 0, random.uniform(0, tau)), random.uniform(0.8, 1.5))


def car():
    sides = (-1, 1)
    paint = material("paint", (0.9, 0.9, 0.9))
    hull = box((1.9, 4.2, 0.6), (0, 0, 0.6), (0.92, 0.94))
    roof, wing = box((1.25, 1.15, 0.06), (0, -0.3, 1.43)), box((2, 0.5, 0.08), (0, -1.9, 1.3))
    cabin = box((1.6, 2.2, 0.5), (0, -0.3, 1.15), (0.78, 0.52))
    struts = [box((0.08, 0.25, 0.4), (x * 0.6, -1.85, 1.1)) for x in sides]
    wheels = [cone(0.42, 0.42, 0.36, (x * 0.9, y * 1.3, 0.45), 12, (0, pi / 2, 0)) for x in sides for y in sides]
    lamps = lambda y: [box((0.5, 0.1, 0.2), (x * 0.55, y, 0.68)) for x in sides]
    body = mesh(
        "Body",
        (paint, hull, roof, wing),
        (material("black", (0.02, 0.02, 0.03)), cabin, *struts, *wheels),
        (material("headlight", (1, 0.95, 0.8), glow=6), *lamps(2.04)),
        (material("tail light", (1, 0.02, 0.01), glow=3), *lamps(-2.04)),
    )
    node("Body", body)
    node("Bulb", at=(0, 1.9, 1.1), turn=(radians(80), 0, 0), lumens=3000, spread=26)


for path, build in [("tracks/meadow.glb", track), ("cars/racer.glb", car)]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    random.seed(3)
    build()
    bpy.ops.export_scene.gltf(filepath=str(ASSETS / path), export_extras=True)
