"""Short ways to build a Blender scene. A shape is a function that adds faces to a mesh."""

import random

import bmesh
import bpy
from mathutils import Euler, Matrix, Vector


def material(name, color=(1, 1, 1), roughness=0.8, glow=0, maps=()):
    """`maps` are the files of a colour map and a normal map."""
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    nodes, link = made.node_tree.nodes, made.node_tree.links.new
    inputs = nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*color, 1)
    inputs["Roughness"].default_value = roughness
    if glow:
        inputs["Emission"].default_value = (*color, 1)
        inputs["Emission Strength"].default_value = glow
    if maps:
        colors, normals = (nodes.new("ShaderNodeTexImage") for _ in maps)
        colors.image, normals.image = (bpy.data.images.load(str(file)) for file in maps)
        bumps = nodes.new("ShaderNodeNormalMap")
        link(colors.outputs["Color"], inputs["Base Color"])
        link(normals.outputs["Color"], bumps.inputs["Color"])
        link(bumps.outputs["Normal"], inputs["Normal"])
    return made


def box(size, at, taper=(1, 1), bevel=0, turn=(0, 0, 0)):
    def add(builder):
        corners = bmesh.ops.create_cube(builder, size=1)["verts"]
        for vertex in corners:
            narrowing = Vector((*taper, 1) if vertex.co.z > 0 else (1, 1, 1))
            vertex.co = Matrix.LocRotScale(at, Euler(turn), size) @ (vertex.co * narrowing)
        if bevel:
            edges = dict.fromkeys(edge for vertex in corners for edge in vertex.link_edges)
            bmesh.ops.bevel(builder, geom=list(edges), offset=bevel, affect="EDGES")

    return add


def cone(bottom, top, height, at, sides=8, turn=(0, 0, 0), jagged=0):
    def add(builder):
        made = bmesh.ops.create_cone(builder, cap_ends=True, segments=sides, radius1=bottom, radius2=top, depth=height)
        for index, vertex in enumerate(vertex for vertex in made["verts"] if vertex.co.z < 0):
            vertex.co *= 1 - jagged * (index % 2)
        bmesh.ops.transform(builder, matrix=Matrix.LocRotScale(at, Euler(turn), None), verts=made["verts"])

    return add


def lump(size, at, rough=0, detail=2):
    def add(builder):
        for vertex in bmesh.ops.create_icosphere(builder, subdivisions=detail, radius=1)["verts"]:
            vertex.co = vertex.co * Vector(size) * random.uniform(1 - rough, 1 + rough) + Vector(at)

    return add


def sheet(rows):
    """Joins rows of points. It faces up where the rows run to the right, and follow each other away from you."""

    def add(builder):
        points = [[builder.verts.new(point) for point in row] for row in rows]
        for near, far in zip(points, points[1:]):
            for column in range(len(near) - 1):
                builder.faces.new([near[column], near[column + 1], far[column + 1], far[column]])

    return add


def mesh(*parts, tile=0, smooth=False):
    """Each part is a material, and then the shapes that have it. Textures repeat every `tile` metres."""
    data, builder = bpy.data.meshes.new("Mesh"), bmesh.new()
    for index, (surface, *shapes) in enumerate(parts):
        data.materials.append(surface)
        earlier = set(builder.faces)
        for shape in shapes:
            shape(builder)
        for face in set(builder.faces) - earlier:
            face.material_index, face.smooth = index, smooth
    if tile:
        builder.normal_update()
        layer = builder.loops.layers.uv.verify()
        for face in builder.faces:
            facing = max(range(3), key=lambda axis: abs(face.normal[axis]))
            for loop in face.loops:
                loop[layer].uv = [loop.vert.co[axis] / tile + (axis < 2) / 2 for axis in range(3) if axis != facing]
    builder.to_mesh(data)
    return data


def node(name, data=None, at=(0, 0, 0), turn=(0, 0, 0), parent=None, **props):
    made = bpy.data.objects.new(name, data)
    made.location, made.rotation_euler, made.parent = at, turn, parent
    for key, value in props.items():
        made[key] = value
    bpy.context.scene.collection.objects.link(made)
    return made
