//! The keys of the replay viewer and of the level maker.

use super::{App, Launch};
use crate::app::input::Action;
use crate::view::maker;

impl App {
    pub(super) fn use_tool(&mut self, action: Action) {
        let Some(session) = &mut self.session else { return };
        let camera = session.view.camera(&session.context(&self.input, &self.settings, false));
        if let Some(viewer) = &mut session.viewer {
            let tick = viewer.apply_command(action, &session.simulation, &mut self.input, camera);
            if let Some(tick) = tick {
                session.seek(tick);
            }
            return;
        }
        match action {
            _ if !matches!(session.launch, Launch::Explore(_)) => {}
            Action::Grid => session.tools.grid ^= true,
            Action::Solids => session.tools.solids ^= true,
            Action::Routes => {
                session.tools.routes ^= true;
                if session.tools.routes {
                    self.menus.notices.tell("Blue lines are walks, orange ones jumps, and white ones drops");
                }
            }
            Action::CopyEntity | Action::CopyStart => {
                match maker::spot(&session.world.loaded.level, &camera) {
                    Some(spot) => {
                        let line =
                            spot.as_line(if action == Action::CopyEntity { 'e' } else { 'f' }, &camera);
                        self.menus.notices.tell(&format!("Copied: {line}"));
                        self.display.egui.set_clipboard_text(line + "\n");
                    }
                    None => self.menus.notices.tell("Nothing is under the crosshair"),
                }
            }
            _ => {}
        }
    }
}
