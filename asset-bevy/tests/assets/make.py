"""Makes twins.gltf: nodes that share names, each kind of keys, and the materials' extensions."""

import json
from base64 import b64encode
from pathlib import Path
from struct import pack

buffer, views, accessors = bytearray(), [], []


def accessor(rows):
    rows = [row if isinstance(row, list) else [row] for row in rows]
    data = b"".join(pack(f"<{len(row)}f", *row) for row in rows)
    views.append({"buffer": 0, "byteOffset": len(buffer), "byteLength": len(data)})
    buffer.extend(data)
    accessors.append({
        "bufferView": len(views) - 1,
        "componentType": 5126,
        "count": len(rows),
        "type": ["SCALAR", "VEC2", "VEC3", "VEC4"][len(rows[0]) - 1],
        "min": [min(column) for column in zip(*rows)],
        "max": [max(column) for column in zip(*rows)],
    })
    return len(accessors) - 1


def clip(name, interpolation, times, *channels):
    times = accessor(times)
    return {
        "name": name,
        "samplers": [
            {"input": times, "output": accessor(values), "interpolation": interpolation}
            for _, _, values in channels
        ],
        "channels": [
            {"sampler": index, "target": {"node": node, "path": path}}
            for index, (node, path, _) in enumerate(channels)
        ],
    }


plain = {"POSITION": accessor([[0, 0, 0], [1, 0, 0], [0, 2, 0]]), "NORMAL": accessor([[0, 0, 1]] * 3)}
painted = plain | {"COLOR_0": accessor([[1, 0, 0, 1]] * 3)}
targets = [{"POSITION": accessor([shift] * 3)} for shift in ([0, 0, 1], [3, 0, 0])]
rest, turned, still = [0, 0, 0, 1], [0, 0.6, 0, 0.8], [0, 0, 0]
moves = [
    (3, "translation", [still, [1, 2, 3]]),
    (1, "rotation", [rest, turned]),
    (3, "scale", [[1, 1, 1], [2, 3, 4]]),
    (3, "weights", [0, 1, 0.5, 0]),
]
lacquer = {
    "clearcoat": {"clearcoatFactor": 0.75, "clearcoatRoughnessFactor": 0.25},
    "specular": {"specularFactor": 0.5, "specularColorFactor": [1, 1, 1]},
    "anisotropy": {"anisotropyStrength": 0.5, "anisotropyRotation": 1},
    "emissive_strength": {"emissiveStrength": 3},
}
glass = {
    "ior": {"ior": 1.25},
    "transmission": {"transmissionFactor": 0.5},
    "volume": {"thicknessFactor": 2, "attenuationDistance": 3, "attenuationColor": [1, 0.5, 0]},
    "unlit": {},
}
lacquer, glass = ({f"KHR_materials_{name}": it[name] for name in it} for it in (lacquer, glass))

document = {
    "asset": {"version": "2.0"},
    "extensionsUsed": [*lacquer, *glass],
    "scene": 0,
    "scenes": [{"nodes": [0, 2, 4, 5]}],
    "nodes": [
        {"name": "Left", "translation": [-10, 0, 0], "children": [1]},
        {"name": "Twin", "mesh": 0},
        {"name": "Right", "translation": [10, 0, 0], "children": [3]},
        {"name": "Twin", "mesh": 0},
        {"name": "Lacquered", "mesh": 1},
        {"name": "Glass", "mesh": 2, "translation": [0, 5, 0]},
    ],
    "meshes": [
        {"primitives": [{"attributes": plain, "targets": targets}], "weights": [0.25, 0]},
        {"primitives": [{"attributes": painted, "material": 0}]},
        {"primitives": [{"attributes": plain, "material": 1}]},
    ],
    "materials": [
        {"alphaMode": "MASK", "alphaCutoff": 0.25, "emissiveFactor": [1, 0.5, 0], "extensions": lacquer},
        {"alphaMode": "BLEND", "doubleSided": True, "extensions": glass,
         "pbrMetallicRoughness": {"baseColorFactor": [0.25, 0.5, 0.75, 0.5], "metallicFactor": 0.25}},
    ],
    "animations": [
        clip("Step", "STEP", [0, 0.5], *moves),
        clip("Linear", "LINEAR", [0, 1], *moves),
        clip("Cubic", "CUBICSPLINE", [0, 1],
             (3, "translation", [still, still, [4, 0, 0], [0, 4, 0], [1, 2, 3], still]),
             (1, "rotation", [rest, rest, [1, 0, 0, 0], rest, turned, rest])),
        clip("Held", "LINEAR", [0], (3, "translation", [[1, 2, 3]]), (3, "weights", [0.5, 1])),
        clip("Cubic held", "CUBICSPLINE", [0], (3, "weights", [9, 9, 0.5, 1, 9, 9])),
        clip("Eased", "CUBICSPLINE", [0, 1], (3, "weights", [0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0])),
    ],
    "accessors": accessors,
    "bufferViews": views,
    "buffers": [{
        "byteLength": len(buffer),
        "uri": "data:application/octet-stream;base64," + b64encode(buffer).decode(),
    }],
}
Path(__file__).with_name("twins.gltf").write_text(json.dumps(document) + "\n")
