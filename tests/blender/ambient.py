"""Renders what the game calls ambient light with Cycles: the sky's, and all that has bounced."""

from pathlib import Path
from typing import Any

import bpy
import numpy

SIZE = (400, 225)
SAMPLES = 64


def set_sky(colour: tuple[float, float, float]) -> None:
    """The game's sky is a little brighter overhead and toward +X."""
    world = bpy.context.scene.world = bpy.data.worlds.new("World")
    world.use_nodes = True
    nodes, links = world.node_tree.nodes, world.node_tree.links
    slope, strength = nodes.new("ShaderNodeVectorMath"), nodes.new("ShaderNodeMath")
    slope.operation, slope.inputs[1].default_value = "DOT_PRODUCT", (0.15, 0, 0.375)
    strength.inputs[1].default_value = 1
    links.new(nodes.new("ShaderNodeTexCoord").outputs["Generated"], slope.inputs[0])
    links.new(slope.outputs["Value"], strength.inputs[0])
    links.new(strength.outputs[0], nodes["Background"].inputs["Strength"])
    nodes["Background"].inputs["Color"].default_value = (*colour, 1)


def render_pass(name: str, path: Path) -> Any:
    scene = bpy.context.scene
    nodes = scene.node_tree.nodes
    scene.node_tree.links.new(nodes["Render Layers"].outputs[name], nodes["Composite"].inputs[0])
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)
    image = bpy.data.images.load(str(path))
    return numpy.array(image.pixels[:]).reshape(-1, 4)[:, :3]


def render_ambient(path: Path) -> None:
    """Writes it as sRGB. It is transparent where the surface has next to no diffuse colour, and so no such light."""
    scene, layer = bpy.context.scene, bpy.context.view_layer
    scene.render.engine, scene.use_nodes = "CYCLES", True
    scene.render.resolution_x, scene.render.resolution_y = SIZE
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.diffuse_bounces = SAMPLES, False, 8
    layer.use_pass_diffuse_direct = layer.use_pass_diffuse_indirect = layer.use_pass_diffuse_color = True
    scratch = path.with_suffix(".exr")
    light = render_pass("DiffInd", scratch)
    # Cycles counts the sky and what glows as direct light, so they are rendered with the lamps off.
    for each in scene.objects:
        each.hide_render |= each.type == "LIGHT"
    scene.cycles.diffuse_bounces = 0
    light += render_pass("DiffDir", scratch)
    scene.cycles.samples = 4
    is_diffuse = render_pass("DiffCol", scratch).min(axis=1) > 0.03
    encoded = numpy.where(light < 0.0031308, 12.92 * light, 1.055 * light.clip(0) ** (1 / 2.4) - 0.055)
    picture = bpy.data.images.new("ambient", *SIZE, alpha=True)
    picture.pixels = numpy.column_stack([encoded.clip(0, 1), is_diffuse]).ravel()
    picture.file_format, picture.filepath_raw = "PNG", str(path)
    picture.save()
