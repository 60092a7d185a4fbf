//! A level as the rules and the renderer each need it.

use std::sync::Arc;

use crate::app::simulation::Simulation;
use crate::assets::BunnyModel;
use crate::game::Stage;
use crate::scene::StaticScene;
use crate::view::static_scene;

pub struct World {
    pub stage: Arc<Stage>,
    pub scene: Arc<StaticScene>,
}

impl World {
    pub fn new(stage: Arc<Stage>, bunny: Option<&Arc<BunnyModel>>) -> Self {
        Self { scene: Arc::new(static_scene(&stage.level, bunny.map(Arc::as_ref))), stage }
    }

    pub fn of(simulation: &Simulation) -> Self {
        Self::new(simulation.stage().clone(), simulation.bunny())
    }
}
