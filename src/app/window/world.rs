//! A level as the rules and the renderer each need it.

use std::sync::Arc;

use crate::assets::BunnyModel;
use crate::game::LoadedLevel;
use crate::scene::StaticScene;
use crate::session::Simulation;
use crate::view::static_scene;

pub struct World {
    pub loaded: Arc<LoadedLevel>,
    pub scene: Arc<StaticScene>,
}

impl World {
    pub fn new(loaded: Arc<LoadedLevel>, bunny: Option<&Arc<BunnyModel>>) -> Self {
        Self { scene: Arc::new(static_scene(&loaded.level, bunny.map(Arc::as_ref))), loaded }
    }

    pub fn of(simulation: &Simulation) -> Self {
        Self::new(simulation.loaded_level().clone(), simulation.bunny())
    }
}
