//! Writes everything in `assets/`, or in the folder that is given: `cargo run --example make_assets`.

mod bunny;
mod gltf;
mod gorge;
mod icon;
mod noise;
mod obj;
mod prop_builder;
mod props;
mod sdf;
mod sounds;
mod textures;

use std::path::PathBuf;
use std::{env, fs};

fn main() -> anyhow::Result<()> {
    let default = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("assets");
    let folder = env::args_os().nth(1).map_or_else(default, PathBuf::from);
    let folders = ["heightmaps", "models", "sounds", "textures"].map(|name| folder.join(name));
    folders.iter().try_for_each(fs::create_dir_all)?;
    let [heightmaps, models, loops, images] = folders;

    for &(name, size, shade) in textures::ALL {
        textures::render(size, shade).save(images.join(format!("{name}.png")))?;
    }
    for &(name, peak, render) in sounds::ALL {
        sounds::write(&loops.join(format!("{name}.wav")), peak, &render())?;
    }
    gorge::render().save(heightmaps.join("gorge.png"))?;
    icon::render().save(folder.join("icon.png"))?;
    fs::write(models.join("bunny.obj"), obj::smooth(&bunny::model()))?;
    let mut materials = Vec::new();
    for (name, build) in props::ALL {
        let mut kit = prop_builder::PropBuilder::default();
        build(&mut kit);
        let [still, moving] = kit.finish();
        if let Some((motion, _)) = kit.motion {
            fs::write(models.join(format!("{name}.glb")), gltf::prop(&still, &moving, motion))?;
        } else {
            materials.extend(still.iter().map(|submesh| submesh.0));
            fs::write(models.join(format!("{name}.obj")), obj::prop(&still))?;
        }
    }
    fs::write(models.join(obj::LIBRARY), obj::library(materials))?;
    println!("Wrote {}", folder.display());
    Ok(())
}
