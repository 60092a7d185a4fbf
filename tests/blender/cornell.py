"""Builds a Cornell box 5 m wide, exports it, and renders its ambient light.

`scripts/blender` runs it: blender --background --python cornell.py -- FOLDER
"""

import math
import sys
from pathlib import Path

import bpy
import numpy

sys.path.append(str(Path(__file__).parent))
from ambient import render_ambient, set_sky  # noqa: E402

# Blender 3.4's glTF exporter uses this name, which newer versions of numpy lack.
numpy.__dict__.setdefault("bool", bool)

Triple = tuple[float, float, float]

FOLDER = Path(sys.argv[-1]).resolve()
WHITE, RED, GREEN = (0.73, 0.71, 0.68), (0.63, 0.06, 0.05), (0.14, 0.45, 0.09)
QUARTER = math.pi / 2


def add(shape: str, colour: Triple, at: Triple, scale: Triple, turn: Triple) -> None:
    getattr(bpy.ops.mesh, f"primitive_{shape}_add")(location=at, rotation=turn)
    material = bpy.data.materials.new("matt")
    material.use_nodes = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*colour, 1)
    inputs["Specular"].default_value, inputs["Roughness"].default_value = 0, 0.5
    bpy.context.object.scale = scale
    bpy.context.object.data.materials.append(material)


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    # Planes with no thickness, some of which face outward.
    for colour, at, turn in [
        (WHITE, (0.0, 0.0, 0.0), (0.0, 0.0, 0.0)),
        (WHITE, (0, 0, 5), (0, 0, 0)),
        (WHITE, (0, 2.5, 2.5), (QUARTER, 0, 0)),
        (RED, (-2.5, 0, 2.5), (0, QUARTER, 0)),
        (GREEN, (2.5, 0, 2.5), (0, QUARTER, 0)),
    ]:
        add("plane", colour, at, (2.5, 2.5, 1), turn)
    add("cube", WHITE, (-0.8, 0.8, 1.5), (0.75, 0.75, 1.5), (0, 0, 0.3))
    add("cube", WHITE, (0.9, -0.9, 0.75), (0.75, 0.75, 0.75), (0, 0, -0.3))
    bpy.ops.object.light_add(type="POINT", location=(0, -0.3, 4.2))
    bpy.context.object.data.energy, bpy.context.object.data.shadow_soft_size = 250, 0.02
    bpy.ops.object.empty_add(location=(-1.5, -2, 0))
    bpy.context.object.name = "Start"
    # The game's camera: 60 degrees from top to bottom, at (0, 2.5, 6).
    bpy.ops.object.camera_add(location=(0, -6, 2.5), rotation=(QUARTER, 0, 0))
    bpy.context.scene.camera = bpy.context.object
    bpy.context.object.data.sensor_fit = "VERTICAL"
    bpy.context.object.data.angle_y = math.radians(60)
    bpy.ops.export_scene.gltf(filepath=str(FOLDER / "cornell.glb"), export_lights=True)
    set_sky((0, 0, 0))
    render_ambient(FOLDER / "cornell-cycles.png")


main()
