//! What shader scripts become.

use glam::{Affine2, Vec2};

use super::*;
use crate::assets::{AlphaMode, BakedLight, Blend, Layers, Material, Shading, Sides};

/// Of a quad whose shader is `a`, in a script with this text. `None` if it is not drawn.
fn material_in(script: &[u8]) -> Option<Material> {
    let mut map = Map::default().lit();
    let [own, floor] = ["a", "textures/test/stone"].map(|name| map.shader(name, 0, SOLID));
    map.quad(own, [0; 3], [9, 0, 0], [0, 9, 0])
        .block(floor, [-99, -99, -9], [99, 99, 0])
        .finish("worldspawn", "");
    let picture = tga(&[[99; 4]]);
    let loaded = load(&[
        ("a.bsp", &map.bsp()),
        ("pak:scripts/a.shader", script),
        ("pak:b.tga", &picture),
        ("pak:c.tga", &picture),
    ]);
    let submeshes = &loaded.level.models[0].mesh.submeshes;
    (submeshes.len() == 2)
        .then(|| submeshes.iter().find(|it| it.vertices[0].position == Vec3::ZERO).unwrap().material.clone())
}

/// `;` ends a line.
fn material(body: &str) -> Option<Material> {
    material_in(format!("a\n{{\n{}\n}}", body.replace(';', "\n")).as_bytes())
}

fn layers(material: Option<Material>) -> Layers {
    let Shading::Layered(layers) = material.unwrap().shading else { panic!("it has no layers") };
    Layers::clone(&layers)
}

#[test]
fn a_picture_and_its_light_are_plain_in_either_order_and_detail_is_left_out() {
    for body in [
        "{ map b.tga } { map $lightmap; blendFunc filter }",
        "{ map b.tga } { } { map $lightmap; blendFunc filter } { rgbGen identity }",
        "{ map $lightmap; rgbGen identity } { map b.jpg; blendFunc GL_DST_COLOR GL_ZERO }",
        "{ map b } { map $lightmap; blendFunc gl_zero gl_src_color } { map c; blendFunc gl_dst_color gl_src_color; detail }",
    ] {
        let layers = layers(material(body));
        assert!(layers.is_plain() && layers.stack[0].map.texture.name == "pak:b.tga", "{body}");
    }
}

#[test]
fn blending_cut_outs_sides_and_hidden_faces_are_read() {
    let kind = |body| material(body).map(|it| (it.alpha_mode, it.sides));
    assert_eq!(kind("cull none; { map b; blendFunc add }"), Some((AlphaMode::Blend, Sides::Both)));
    assert_eq!(kind("{ map b; alphaFunc GE128 }"), Some((AlphaMode::Mask(0.5), Sides::Front)));
    assert_eq!(kind("{ map b } { map c; blendFunc blend }"), Some((AlphaMode::Opaque, Sides::Front)));
    assert_eq!([kind("surfaceparm nodraw; { map b }"), kind("fogparms ( 1 1 1 ) 9")], [None, None]);
    let over = layers(material("{ map b; blendFunc GL_SRC_ALPHA GL_ONE_MINUS_SRC_ALPHA }"));
    assert_eq!(over.stack[0].blend, Blend::OVER);
}

#[test]
fn scrolling_animation_and_the_sky_are_read() {
    let moving = layers(material(
        "{ animMap 5 b.tga c.tga; tcMod scroll 1 -.5; tcMod scale 2 4; rgbGen const ( 1 .5 0 ) }",
    ));
    let layer = &moving.stack[0];
    assert_eq!(
        (layer.scroll, layer.map.transform),
        (Vec2::new(2.0, -2.0), Affine2::from_scale(Vec2::new(2.0, 4.0)))
    );
    assert_eq!(
        (layer.frames, layer.frames_per_second, layer.map.texture.mips()[0].dimensions()),
        (2, 5.0, (16, 32))
    );
    assert_eq!(layer.colour.to_array(), [1.0, 0.5, 0.0, 1.0]);
    assert_eq!(layers(material("skyParms - 1024 -; { map b }")).clouds, Some(0.25));
}

#[test]
fn past_four_layers_the_light_is_kept() {
    let glows = "{ map c; blendFunc add } ".repeat(5);
    let stack = layers(material(&format!("{{ map b }} {glows} {{ map $lightmap; blendFunc filter }}"))).stack;
    assert_eq!((stack.len(), stack[3].light), (4, BakedLight::InMap));
}

#[test]
fn a_script_reads_the_same_however_it_was_saved() {
    let clean = "z\n{\n{\nmap c\n}\n}\na\n{\ncull none\n{\nmap b\ntcMod scroll 1 2\n}\n}\na\n{\n}\n";
    let described = |text: &[u8]| format!("{:?}", material_in(text).unwrap());
    let variants = [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{}", clean.to_uppercase().replace(' ', "\t")).into_bytes(),
        clean.replace('\n', " // a } note\n\n/* and { another */\n").into_bytes(),
        [b"// caf\xe9\n", clean.replace("\n{", "{").as_bytes()].concat(),
    ];
    assert!(described(clean.as_bytes()).contains("scroll: Vec2(1.0, 2.0)"));
    for variant in variants {
        assert_eq!(described(&variant), described(clean.as_bytes()), "{}", String::from_utf8_lossy(&variant));
    }
}
