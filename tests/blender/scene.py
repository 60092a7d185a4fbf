"""Builds a scene in Blender, exports it three ways, and records what Blender shows of it.

`scripts/blender` runs it: blender --background --python scene.py -- FOLDER
"""

import json
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import numpy
from bpy_extras.object_utils import world_to_camera_view

sys.path.append(str(Path(__file__).parent))
from ambient import render_ambient, set_sky  # noqa: E402

# Blender 3.4's glTF exporter uses this name, which newer versions of numpy lack.
numpy.__dict__.setdefault("bool", bool)

Triple = tuple[float, float, float]
Texel = tuple[float, float, float, float]

FOLDER = Path(sys.argv[-1]).resolve()
SIZE = (800, 450)
# At 60 frames a second, a frame is one of the game's ticks.
FRAMES = (15, 50, 95)
LAST_FRAME = 120
UPRIGHT = (math.pi / 2, 0.0, 0.0)


def image(name: str, side: int, texel: Callable[[float, float], Texel]) -> Any:
    made = bpy.data.images.new(name, side, side, alpha=True)
    centres = [(i + 0.5) / side for i in range(side)]
    made.pixels = [part for v in centres for u in centres for part in texel(u, v)]
    made.file_format = {"png": "PNG", "tga": "TARGA", "bmp": "BMP"}[name[-3:]]
    made.filepath_raw = str(FOLDER / name)
    made.save()
    return bpy.data.images.load(str(FOLDER / name))


def checks(u: float, v: float) -> Texel:
    return (0.8, 0.78, 0.7, 1) if (u < 0.5) == (v < 0.5) else (0.35, 0.38, 0.45, 1)


def corners(u: float, v: float) -> Texel:
    return (float(u < 0.5), float(v < 0.5), float(u >= 0.5), 1)


def wire(u: float, v: float) -> Texel:
    is_wire = min((u + v) * 4 % 1, (u - v) * 4 % 1) < 0.25
    return (0.1, 0.8, 0.2, 1) if is_wire else (0, 0, 0, 0)


def ridges(_u: float, v: float) -> Texel:
    return (0.5, 0.8 if v * 4 % 1 < 0.5 else 0.2, 0.9, 1)


def stripes(u: float, _v: float) -> Texel:
    return (1, 0.1, 0.7, 1) if u * 4 % 1 < 0.5 else (0, 0, 0, 1)


class Paint:
    """A material, built on its Principled BSDF."""

    def __init__(self, name: str, colour: Triple = (1, 1, 1), **inputs: Any) -> None:
        self.material = bpy.data.materials.new(name)
        self.material.use_nodes = True
        self.tree = self.material.node_tree
        self.inputs = self.tree.nodes["Principled BSDF"].inputs
        self.inputs["Base Color"].default_value = (*colour, 1)
        for key, value in inputs.items():
            self.inputs[key.replace("_", " ").title()].default_value = value

    def node(self, kind: str) -> Any:
        return self.tree.nodes.new(f"ShaderNode{kind}")

    def texture(self, source: Any, into: Any, tiles: float = 1, **options: str) -> Any:
        node = self.node("TexImage")
        node.image = source
        for key, value in options.items():
            setattr(node, key, value)
        self.tree.links.new(node.outputs["Color"], into)
        if tiles != 1:
            mapping = self.node("Mapping")
            mapping.inputs["Scale"].default_value = (tiles, tiles, 1)
            self.tree.links.new(self.node("TexCoord").outputs["UV"], mapping.inputs[0])
            self.tree.links.new(mapping.outputs[0], node.inputs[0])
        return node


def textured(name: str, source: Any, tiles: float = 1, **options: str) -> Paint:
    paint = Paint(name)
    paint.texture(source, paint.inputs["Base Color"], tiles, **options)
    return paint


def add(
    shape: str,
    paint: Paint,
    at: Triple,
    scale: Triple = (1, 1, 1),
    turn: Triple = (0, 0, 0),
) -> Any:
    getattr(bpy.ops.mesh, f"primitive_{shape}_add")(location=at, rotation=turn)
    made = bpy.context.object
    made.name, made.scale = paint.material.name, scale
    made.data.materials.append(paint.material)
    if shape == "uv_sphere":
        bpy.ops.object.shade_smooth()
    return made


def card(paint: Paint, x: float, y: float, z: float) -> Any:
    return add("plane", paint, (x, y, z), (0.8, 0.8, 1), UPRIGHT)


def add_materials() -> None:
    add("plane", textured("floor", image("tiles.tga", 64, checks), 10), (0, 0, 0), (15, 15, 1))
    add("cube", Paint("wall", (0.5, 0.25, 0.15)), (0, 4, 4), (15, 0.2, 4))
    pixels = image("corners.bmp", 4, corners)
    card(textured("nearest", pixels, interpolation="Closest"), -6, 3, 4.6)
    card(textured("clamped", image("corners.png", 32, corners), 3, extension="EXTEND"), -4, 3, 4.6)

    bumpy = Paint("normal map", (0.6, 0.6, 0.6))
    normals, normal_map = image("ridges.png", 64, ridges), bumpy.node("NormalMap")
    normals.colorspace_settings.name = "Non-Color"
    bumpy.texture(normals, normal_map.inputs["Color"])
    bumpy.tree.links.new(normal_map.outputs[0], bumpy.inputs["Normal"])
    card(bumpy, -2, 3, 4.6)

    card(Paint("emission", (0, 0, 0), emission=(0, 0.2, 0.3, 1), emission_strength=3), 2, 3, 4.6)
    neon = Paint("emission map", (0, 0, 0))
    neon.texture(image("stripes.png", 64, stripes), neon.inputs["Emission"])
    card(neon, 4, 3, 4.6)

    unlit = Paint("unlit")
    background = unlit.node("Background")
    background.inputs["Color"].default_value = (0.9, 0.6, 0.05, 1)
    unlit.tree.links.new(background.outputs[0], unlit.tree.nodes["Material Output"].inputs[0])
    # Cycles does not draw a surface with that shader, so the picture has an emitter in its place.
    card(unlit, 6, 3, 4.6).hide_render = True

    hidden = Paint("one-sided", (1, 0, 0))
    hidden.material.use_backface_culling = True
    back = card(hidden, 0, 3, 4.6)
    back.rotation_euler.z, back.visible_camera = math.pi, False

    fence = Paint("cut-out")
    wires = fence.texture(image("wire.png", 128, wire), fence.inputs["Base Color"])
    fence.tree.links.new(wires.outputs["Alpha"], fence.inputs["Alpha"])
    fence.material.blend_method = "CLIP"
    add("plane", fence, (-5, -1, 1.2), (1.2, 1.2, 1), UPRIGHT)

    for name, colour, x, y in [("near glass", (0, 0.2, 1), 4.2, -2), ("far glass", (1, 0.1, 0), 5.4, -1)]:
        glass = Paint(name, colour, alpha=0.5)
        glass.material.blend_method = "BLEND"
        card(glass, x, y, 0.9)
    add("uv_sphere", Paint("gold", (1, 0.7, 0.2), metallic=1, roughness=0.4), (-1, -3, 0.5), (0.5, 0.5, 0.5))
    add("uv_sphere", Paint("glossy", (0.1, 0.1, 0.6), roughness=0.25), (1, -3, 0.5), (0.5, 0.5, 0.5))


def add_copies() -> None:
    first = add("monkey", Paint("copies", (0.2, 0.6, 0.6)), (-6, 2.5, 2.9), (0.5, 0.5, 0.5))
    for i, scale in enumerate([(-0.5, 0.5, 0.5), (0.3, 0.5, 0.7)]):
        copy = first.copy()
        copy.location.x, copy.scale = -4.4 + 1.5 * i, scale
        bpy.context.collection.objects.link(copy)


def key(owner: Any, path: str, values: list[Any]) -> None:
    for i, value in enumerate(values):
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=LAST_FRAME * i // (len(values) - 1))


def add_animations() -> None:
    fan = add("cube", Paint("fan", (0.8, 0.8, 0.1)), (4.5, 2, 2.8), (0.9, 0.05, 0.15))
    key(fan, "rotation_euler", [(0, 0, 0), (0, math.pi, 0), (0, math.tau, 0)])

    blob = add("uv_sphere", Paint("morph", (0.9, 0.3, 0.05)), (2, 0, 0.6), (0.6, 0.6, 0.6))
    blob.shape_key_add(name="Basis")
    blob.shape_key_add(name="Empty")
    tall = blob.shape_key_add(name="Tall")
    for point in tall.data:
        point.co.z += max(point.co.z, 0) * 2
    key(tall, "value", [0, 1, 0])

    bpy.ops.object.armature_add(location=(-2, 0, 0), rotation=(0, 0, 0.3), enter_editmode=True)
    rig = bpy.context.object
    rig.scale = (1.2, 1.2, 1.2)
    lower, upper = rig.data.edit_bones[0], rig.data.edit_bones.new("Upper")
    upper.head, upper.tail, upper.parent = (0, 0, 1), (0, 0, 2), lower
    bpy.ops.object.mode_set(mode="OBJECT")
    figure = add("uv_sphere", Paint("skin", (0.7, 0.1, 0.7)), (0, 0, 1), (0.3, 0.3, 1))
    figure.parent = rig
    figure.modifiers.new("Armature", "ARMATURE").object = rig
    groups = [figure.vertex_groups.new(name=name) for name in ("Bone", "Upper")]
    for vertex in figure.data.vertices:
        share = min(max(vertex.co.z + 0.5, 0), 1)
        for group, weight in zip(groups, (1 - share, share), strict=True):
            group.add([vertex.index], weight, "REPLACE")
    bone = rig.pose.bones["Upper"]
    bone.rotation_mode = "XYZ"
    key(bone, "rotation_euler", [(0, 0, 0), (0.3, 0, 1.1), (0, 0.4, -0.9), (0, 0, 0)])


def add_level() -> None:
    bpy.ops.object.light_add(type="SUN", rotation=(0.8, 0, 0.6))
    bpy.context.object.data.energy = 1.5
    bpy.ops.object.light_add(type="POINT", location=(0, 1.5, 2.2))
    bpy.context.object.data.energy, bpy.context.object.data.color = 150, (1, 0.8, 0.5)
    for name, at in [("Start", (0, -9, 0)), ("spawn.001", (8, 0, 0))]:
        bpy.ops.object.empty_add(location=at)
        bpy.context.object.name = name
    # The game's camera: 60 degrees from top to bottom, at (0, 3, 8).
    bpy.ops.object.camera_add(location=(0, -8, 3), rotation=(math.radians(84), 0, 0))
    bpy.context.scene.camera = bpy.context.object
    bpy.context.object.data.sensor_fit = "VERTICAL"
    bpy.context.object.data.angle_y = math.radians(60)


def export() -> None:
    bpy.context.scene.frame_set(0)
    for name, kind in [("scene.glb", "GLB"), ("scene.gltf", "GLTF_SEPARATE")]:
        bpy.ops.export_scene.gltf(filepath=str(FOLDER / name), export_format=kind, export_lights=True)
    bpy.context.scene.frame_set(FRAMES[1])
    bpy.ops.wm.obj_export(filepath=str(FOLDER / "scene.obj"), path_mode="RELATIVE")


def observe(frame: int) -> dict[str, Any]:
    """Each object's vertices in the game's axes, and the pixels that it lies within."""
    scene = bpy.context.scene
    scene.frame_set(frame)
    objects = {}
    for each in (each for each in scene.objects if each.type == "MESH"):
        posed = each.evaluated_get(bpy.context.evaluated_depsgraph_get())
        points = [posed.matrix_world @ vertex.co for vertex in posed.data.vertices]
        seen = [world_to_camera_view(scene, scene.camera, point) for point in points]
        xs, ys = [at.x * SIZE[0] for at in seen], [(1 - at.y) * SIZE[1] for at in seen]
        objects[each.name] = {
            "vertices": [(point.x, point.z, -point.y) for point in points],
            "pixels": [min(xs), min(ys), max(xs), max(ys)],
        }
    return objects


def render() -> None:
    scene = bpy.context.scene
    stand_in = Paint("stand-in", (0, 0, 0), emission=(0.9, 0.6, 0.05, 1), specular=0)
    card(stand_in, 6, 3, 4.6)
    # The game's ambient light for a scene by day.
    set_sky((0.18, 0.19, 0.22))
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising = 24, False
    scene.view_settings.view_transform = "Standard"
    scene.frame_set(FRAMES[1])
    scene.render.filepath = str(FOLDER / "blender.png")
    bpy.ops.render.render(write_still=True)


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = 60, 0, LAST_FRAME
    scene.render.resolution_x, scene.render.resolution_y = SIZE
    add_materials()
    add_copies()
    add_animations()
    add_level()
    export()
    (FOLDER / "blender.json").write_text(json.dumps({frame: observe(frame) for frame in FRAMES}))
    render()
    render_ambient(FOLDER / "scene-cycles.png")


main()
