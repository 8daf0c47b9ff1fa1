"""Makes the demo's scenes and pictures.

    blender --background --factory-startup --python demo-game/art/make.py

Z is up here, and a car drives towards +Y. A bulb shines along its own -Z.
"""

import random
import sys
import tempfile
from math import atan2, cos, pi, radians, sin, tau
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector, noise

ART = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.append(str(ART))

import paint
from shapes import box, cone, lump, material, mesh, node, sheet

ASSETS = ART.parent / "assets"
CORNERS = [(0, -40), (95, -40), (95, 45), (35, 55), (15, 0), (-25, 4), (-40, 55), (-100, 40), (-90, -40)]
HALF_WIDTH = 6
SIDES = (-1, 1)
UP = Vector((0, 0, 1))
scratch = tempfile.TemporaryDirectory()


def save(file, picture):
    height, width, channels = picture.shape
    image = bpy.data.images.new(file.stem, width, height, alpha=channels == 4)
    image.pixels = np.dstack([picture, np.ones((height, width, 4 - channels))])[::-1].ravel().tolist()
    image.filepath_raw = str(file)
    image.save()
    bpy.data.images.remove(image)
    return file


def painted(pictures, roughness, folder=Path(scratch.name)):
    name = pictures.__name__
    maps = [save(folder / f"{name}{suffix}.png", picture) for suffix, picture in zip(("", "_normal"), pictures())]
    return material(name, roughness=roughness, maps=maps)


def centre_line(count):
    """Rounds the corners off, and returns evenly spaced points, each with the direction to its right."""
    points = [Vector((x, y, 0)) for x, y in CORNERS]
    for _ in range(9):
        edges = zip(points, points[1:] + points[:1])
        points = [a.lerp(b, share) for a, b in edges for share in (0.25, 0.75)]
    start = min(range(len(points)), key=lambda index: (points[index].xy - Vector(CORNERS[0])).length)
    points = points[start:] + points[: start + 1]
    spacing = sum((b - a).length for a, b in zip(points, points[1:])) / count
    even, travelled = [], 0
    for a, b in zip(points, points[1:]):
        if travelled >= len(even) * spacing:
            even.append((a, (b - a).normalized().cross(UP)))
        travelled += (b - a).length
    return even


def heading(right):
    return (0, 0, atan2(right.y, right.x))


def neon(text, size, at):
    """Letters that face -X."""
    for place, letter in enumerate(text):
        for ends in paint.strokes(letter):
            start, end = (Vector((0, (len(text) / 2 - place) * 6 - x, y - 3)) * size + Vector(at) for x, y in ends)
            along = (end - start).normalized() * size * 0.4
            across = along.cross(Vector((-1, 0, 0)))
            yield sheet([[tip - across, tip + across] for tip in (start - along, end + along)])


def track():
    line = centre_line(240)

    def ribbon(left, right, height, start, end):
        rungs = (line[index % len(line)] for index in range(start, end + 1))
        return sheet([[point + across * offset + UP * height for offset in (left, right)] for point, across in rungs])

    def kerbs(first):
        edges = [(side * HALF_WIDTH - 0.45, side * HALF_WIDTH + 0.45) for side in SIDES]
        return [ribbon(*edge, 0.06, index, index + 1) for edge in edges for index in range(first, len(line), 2)]

    white, steel = material("white", (0.8, 0.8, 0.76), 0.6), material("steel", (0.05, 0.055, 0.08), 0.4)
    node("Road", mesh((painted(paint.asphalt, 0.42, ASSETS / "tracks"), ribbon(-HALF_WIDTH, HALF_WIDTH, 0.03, 0, len(line))), tile=3.5), width=2.0 * HALF_WIDTH)
    dashes = [ribbon(-0.1, 0.1, 0.05, index, index + 1) for index in range(2, len(line) - 1, 3)]
    squares = [(x * 0.7 - 1.4, y * 0.7 - 45.6) for x in range(4) for y in range(16) if (x + y) % 2]
    finish = [sheet([[(x + dx, y + dy, 0.05) for dx in (0, 0.7)] for dy in (0, 0.7)]) for x, y in squares]
    node("Markings", mesh((white, *kerbs(0), *dashes, *finish), (material("red", (0.7, 0.04, 0.03), 0.6), *kerbs(1))))
    node("Lawn", mesh((painted(paint.grass, 0.95, ASSETS / "tracks"), sheet([[(x, y, 0) for x in (-700, 700)] for y in (-700, 700)])), tile=6))

    def peak(step, distance, height):
        at = Vector((cos(step * tau / 72), sin(step * tau / 72), 0))
        at = at * distance + noise.noise_vector(at * distance / 9) * 14
        return (at.x, at.y, height * (1 + 1.1 * noise.noise(at / 110) + 0.4 * noise.noise(at / 25)) - 1)

    ridges = [(270, 0), (310, 12), (350, 24), (400, 14), (470, 36), (540, 62), (640, 0)]
    node("Hills", mesh((material("hills", (0.04, 0.075, 0.09), 1), sheet([[peak(-step % 72, *ridge) for step in range(73)] for ridge in ridges]))))

    legs = [box((0.7, 0.7, 8), (0, y * 7.6, 4), bevel=0.08) for y in SIDES]
    sign = (material("neon", (1, 0.16, 0.03), glow=3), *neon("RACE AT DUSK", 0.17, (-0.3, 0, 7)))
    trim = (material("trim", (0.05, 0.5, 1), glow=2), *(box((0.6, 14.5, 0.08), (0, 0, z)) for z in (6, 8)))
    gantry = node("Gantry", mesh((steel, *legs, box((0.5, 15, 2), (0, 0, 7))), sign, trim), line[0][0])
    node("Bulb", at=(0, 0, 5.9), parent=gantry, lumens=400, color=(1.0, 0.4, 0.25))

    arm = [box((2.6, 0.14, 0.14), (1.25, 0, 8)), box((1.2, 0.56, 0.12), (2.6, 0, 8.05))]
    bulb = (material("bulb", (1, 0.7, 0.35), glow=8), box((1, 0.45, 0.16), (2.6, 0, 7.92)))
    pole = node("LightPole", mesh((steel, cone(0.2, 0.09, 8, (0, 0, 4)), cone(0.3, 0.26, 0.9, (0, 0, 0.45)), *arm), bulb))
    node("Bulb", at=(2.6, 0, 7.75), parent=pole, lumens=1400)

    for index, (point, right) in enumerate(line[::3]):
        node(f"Waypoint.{index:03}", at=point, turn=heading(right))

    def beside(prop, index, offset, turn=0):
        point, right = line[index]
        node("Place", at=point + right * offset, turn=(0, 0, heading(right)[2] + turn), prop=prop)

    for y in range(-54, -25, 4):
        node("Place", at=(100, y, 0), turn=(0, 0, pi / 2), prop="barrier")
    for index in range(-13, 16, 2):
        beside("barrier", index, 9.5, pi / 2)
    for index in (-5, 3, 11):
        beside("stand", index, 14, -pi / 2)
    for index in [*range(64, 76, 2), *range(140, 152, 2), *range(166, 176, 2), *range(200, 212, 2)]:
        beside("tyres", index, 9.5, random.uniform(0, tau))
    for index, offset in [(1, -10), (2, -9), (52, 6), (53, 7), (112, -5.8), (113, -6.6), (186, 6), (187, 7.2)]:
        beside("crate", index, offset, random.uniform(0, tau))
    point, right = line[-3]
    node("Marshal", at=point - right * 9.6, turn=(0, 0, radians(60)))


def barrier():
    node("Barrier", mesh((painted(paint.chevrons, 0.6), box((3.9, 0.8, 1.3), (0, 0, 0.65), (1, 0.55), 0.06)), tile=1.3))
    node("UBX_Barrier", mesh((None, box((4, 0.8, 1.3), (0, 0, 0.65)))))


def crate():
    node("Crate-convcol", mesh((painted(paint.planks, 0.7), box((1.5, 1.5, 1.5), (0, 0, 0.75), bevel=0.04)), tile=1.5))


def tyres():
    def layer(level):
        rings = [(0.35, 0), (0.6, 0), (0.68, 0.18), (0.6, 0.36), (0.35, 0.36), (0.3, 0.1)]
        stacks = [(0.75 * cos(turn * tau / 3), 0.75 * sin(turn * tau / 3)) for turn in range(3)]
        around = [step % 10 * tau / 10 for step in range(11)]
        return [sheet([[(x + r * cos(a), y + r * sin(a), z + level * 0.36) for a in around] for r, z in rings]) for x, y in stacks]

    rubber, stripe = material("rubber", (0.03, 0.03, 0.04), 0.5), material("stripe", (0.9, 0.65, 0.05), 0.5)
    node("Tyres-convcol", mesh((rubber, *layer(0), *layer(2)), (stripe, *layer(1)), smooth=True))


def stand():
    steps = [box((14, 1.2, 1 + row * 0.8), (0, row * 1.2, 0.5 + row * 0.4)) for row in range(4)]
    posts = [box((0.2, 0.2, 6.6), (x * 6.8, 4.1, 3.3)) for x in SIDES]
    awning = lambda first: [box((1.8, 6, 0.12), (x * 1.8 - 6.3, 1.5, 7), turn=(-0.15, 0, 0)) for x in range(first, 8, 2)]
    node("Stand-convcol", mesh((material("concrete", (0.3, 0.3, 0.34)), *steps, *posts)))
    node("Awning", mesh((material("blue", (0.05, 0.25, 0.6)), *awning(0)), (material("canvas", (0.8, 0.8, 0.75)), *awning(1))))

    seats = [(x * 0.95 - 6.2, row * 1.2, 1 + row * 0.8) for x in range(14) for row in range(4)]
    seats = random.sample(seats, 44)
    colors = [(0.8, 0.08, 0.05), (0.9, 0.6, 0.05), (0.05, 0.35, 0.8), (0.8, 0.8, 0.8), (0.1, 0.5, 0.25)]
    bodies = [lump((0.34, 0.28, 0.6), (x, y, z + 0.45), detail=1) for x, y, z in seats]
    shirts = [(material("shirt", color), *bodies[index :: len(colors)]) for index, color in enumerate(colors)]
    heads = [lump((0.21,) * 3, (x, y, z + 1.17), detail=1) for x, y, z in seats]
    node("Crowd", mesh(*shirts, (material("skin", (0.6, 0.35, 0.22)), *heads), smooth=True))


def tree(crown, *shapes):
    node("Tree", mesh((material("bark", (0.16, 0.08, 0.04)), cone(0.4, 0.25, 3, (0, 0, 1.5), 6)), (material("leaves", crown, 1), *shapes)))
    node("UCP_Trunk", mesh((None, cone(0.5, 0.5, 4, (0, 0, 1.5)))))


def pine():
    tree((0.025, 0.15, 0.09), *(cone(2.9 - tier * 0.5, 0, 3.4, (0, 0, 3.4 + tier * 1.35), 14, (0, 0, tier), 0.22) for tier in range(5)))


def maple():
    clumps = [(2.3, (0, 0, 5.2)), (1.6, (1.6, 0.4, 3.9)), (1.7, (-1.2, -1, 4.1))]
    tree((0.5, 0.14, 0.02), *(lump((size, size, size * 0.85), at, 0.12) for size, at in clumps))


def rock():
    node("Rock-convcol", mesh((material("stone", (0.25, 0.25, 0.28)), lump((1.5, 1.1, 1), (0, 0, 0.3), 0.16))))


def car():
    hull = box((1.85, 4.2, 0.55), (0, 0, 0.56), (0.9, 0.93), 0.12)
    arches = [box((0.5, 1.25, 0.34), (x * 0.76, y * 1.3, 0.8), (0.8, 0.7), 0.07) for x in SIDES for y in SIDES]
    roof, wing = box((1.2, 1.1, 0.08), (0, -0.2, 1.33), bevel=0.03), box((2, 0.45, 0.07), (0, -1.95, 1.25), bevel=0.02)
    fins = [box((0.05, 0.55, 0.24), (x, -1.95, 1.25)) for x in SIDES]
    struts = [box((0.07, 0.2, 0.45), (x * 0.55, -1.88, 1)) for x in SIDES]
    skirts = [box((1.6, 0.3, 0.2), (0, y * 2.02, 0.34)) for y in SIDES]
    stripes = [box((0.16, length, 0.02), (x * 0.14, y, z)) for x in SIDES for length, y, z in [(1.04, -0.2, 1.37), (3.7, 0, 0.835), (0.42, -1.95, 1.285)]]
    wheels = lambda radius, width: [cone(radius, radius, width, (x * 0.86, y * 1.3, 0.45), 14, (0, pi / 2, 0)) for x in SIDES for y in SIDES]
    pipes = [cone(0.07, 0.07, 0.2, (x * 0.3, -2.12, 0.36), 8, (pi / 2, 0, 0)) for x in SIDES]
    lamps = lambda y: [box((0.52, 0.12, 0.12), (x * 0.48, y, 0.63)) for x in SIDES]
    panels = mesh(
        (material("paint", (0.9, 0.9, 0.9), 0.25), hull, *arches, roof, wing, *fins),
        (material("glass", (0.01, 0.015, 0.03), 0.1), box((1.5, 2.3, 0.5), (0, -0.2, 1.06), (0.8, 0.5), 0.04)),
        (material("rubber", (0.02, 0.02, 0.025)), *struts, *skirts, *wheels(0.42, 0.42)),
        (material("white", (0.8, 0.8, 0.8), 0.3), *stripes, *pipes, *wheels(0.24, 0.44)),
        (material("headlight", (1, 0.95, 0.8), glow=6), *lamps(2)),
        (material("tail light", (1, 0.015, 0.005), glow=3), *lamps(-2)),
    )
    body = node("Body", panels)
    node("Bumper", mesh((None, cone(1, 1, 3.2, (0, 0, 0.7), 8, (pi / 2, 0, 0)))))
    node("Bulb", at=(0, 2.1, 0.8), turn=(radians(78), 0, 0), parent=body, lumens=550, spread=28, color=(1.0, 0.92, 0.75))
    node("Bulb", at=(0, -2.2, 0.65), turn=(radians(-55), 0, 0), parent=body, lumens=35, color=(1.0, 0.05, 0.02))


def marshal():
    shell, joint = material("shell", (0.9, 0.5, 0.04), 0.35), material("joint", (0.05, 0.055, 0.07), 0.4)
    white, eyes = material("white", (0.85, 0.85, 0.85), 0.5), material("eyes", (0.1, 0.9, 1), glow=4)
    treads = [box((0.7, 2.4, 0.9), (x * 0.9, 0, 0.45), bevel=0.25) for x in SIDES]
    base = node("Base", mesh((joint, *treads, cone(0.45, 0.35, 1.2, (0, 0, 1.3))), (shell, box((1.3, 1.7, 0.6), (0, 0, 0.7), bevel=0.1))))
    chest = box((1.5, 1.1, 1.5), (0, 0, 0.75), (1.3, 1.15), 0.18)
    idle_arm = box((0.36, 0.4, 1.5), (1.25, 0, 0.55), bevel=0.1, turn=(0, -0.2, 0))
    torso = node("Torso", mesh((shell, chest), (joint, idle_arm), (white, box((0.9, 0.1, 0.5), (0, 0.6, 0.85)))), (0, 0, 1.7), parent=base)
    face = [box((0.22, 0.1, 0.3), (x * 0.28, 0.52, 0.55)) for x in SIDES]
    skull = mesh((white, box((1.4, 1, 0.95), (0, 0, 0.55), bevel=0.18)), (joint, box((1.05, 0.1, 0.55), (0, 0.48, 0.55))), (eyes, *face))
    head = node("Head", skull, (0, 0, 1.55), parent=torso, sensor="cars", range=45.0)
    blades = mesh((joint, cone(0.05, 0.05, 0.4, (0, 0, 0.2))), (shell, box((1.3, 0.16, 0.06), (0, 0, 0.4))), (eyes, lump((0.12,) * 3, (0, 0, 0.5), detail=1)))
    radar = node("Radar", blades, (0, 0, 1), parent=head, motor="spin", rpm=40.0)
    node("Bulb", at=(0, 0, 0.5), turn=(radians(-50), 0, 0), parent=radar, lumens=400, spread=35, color=(0.1, 0.8, 1.0))

    checks = lambda odd: [box((0.42, 0.04, 0.42), (-0.25 - x * 0.42, 0, 2.2 + z * 0.42)) for x in range(4) for z in range(3) if (x + z) % 2 == odd]
    limb = [box((0.36, 0.4, 1.5), (0, 0, 0.6), bevel=0.1), cone(0.05, 0.05, 2, (0, 0, 2.3), 6)]
    arm = node("Arm", mesh((joint, *limb, *checks(0)), (white, *checks(1))), (-1.1, 0, 1.2), parent=torso)
    for part, axis, angles in [(arm, 1, (-0.9, 0.2)), (torso, 1, (-0.08, 0.08)), (head, 2, (0.25, -0.25))]:
        for frame, angle in [(0, angles[0]), (12, angles[1]), (24, angles[0])]:
            part.rotation_euler[axis] = angle
            part.keyframe_insert("rotation_euler", frame=frame)
    bpy.context.scene.name = "Wave"
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 0, 24
    bpy.context.scene.frame_set(0)


SCENES = {"tracks/meadow.fbx": track, "robots/marshal.fbx": marshal, "cars/racer.glb": car}
SCENES |= {f"props/{build.__name__}.glb": build for build in (barrier, crate, tyres, stand, pine, maple, rock)}
for path, build in SCENES.items():
    bpy.ops.wm.read_factory_settings(use_empty=True)
    random.seed(3)
    noise.seed_set(3)
    build()
    file = ASSETS / path
    file.parent.mkdir(exist_ok=True)
    if file.suffix == ".fbx":
        one_take = dict(bake_anim_use_all_actions=False, bake_anim_use_nla_strips=False, bake_anim=build is marshal)
        # An FBX file holds the path of its own folder, which is better not the author's.
        elsewhere = Path(scratch.name, file.name)
        bpy.ops.export_scene.fbx(filepath=str(elsewhere), use_custom_props=True, path_mode="STRIP", **one_take)
        file.write_bytes(elsewhere.read_bytes())
    else:
        bpy.ops.export_scene.gltf(filepath=str(file), export_extras=True)

for picture in (paint.font, paint.dial, paint.needle, paint.dot):
    save(ASSETS / "hud" / f"{picture.__name__}.png", picture())
