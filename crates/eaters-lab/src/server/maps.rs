//! Choosing, drawing and saving the map that a game is played on.

use std::path::Path;

use eaters_arena::AnySetup;
use eaters_files::MapSource;

use super::{Result, Server};
use crate::{error::RequestError, folders::has_extension, journal::Change, page::Drawings};

impl Server {
    /// Starts another game: on a drawing, or else on a map by name or file, or else on the same map.
    pub(super) fn reset(&self, seed: &str, map: Option<String>, drawing: Option<String>) -> Result {
        let seed = self
            .game()
            .info()
            .parse_seed(seed.trim())
            .ok_or_else(|| RequestError::NotASeed(seed.into()))?;
        let setup = self.state().setup.clone();
        let setup = match (&drawing, &map) {
            (Some(drawing), _) => setup.with_drawing(drawing).map_err(RequestError::Drawing)?,
            (None, Some(map)) if self.config.case.is_some() && *map == self.config.map => {
                self.config.setup.clone()
            }
            (None, Some(map)) => self.on_map(&setup, map)?,
            (None, None) => setup,
        };
        self.forget_past();
        self.change(Change::Reset(setup.clone(), seed))?;
        self.shared.change(|state| {
            state.setup = setup;
            state.seed = seed;
            state.opened = None;
            state.notice = None;
            if let Some(map) = map {
                state.map = map;
            }
        });
        Ok(())
    }

    pub(super) fn drawings(&self, turn: Option<u32>) -> Result<Drawings> {
        let recording = self.state().shown();
        let name = self.state().map.clone();
        let map = recording.drawn_map().ok_or(RequestError::NoEditor)?;
        // Saving a drawing over anything else would lose what only that file has.
        let is_drawn_in_file = self.drawing_in(&name).as_ref() == Some(&map);
        let board = recording.after(turn)?.game.to_string();
        Ok(Drawings { map, board, file: is_drawn_in_file.then_some(name) })
    }

    /// Saves a drawing that can then be played. Gives the file's label, or nothing if the file exists
    /// and is not to be replaced.
    pub(super) fn save_map(
        &self,
        file: &str,
        drawing: &str,
        replace: bool,
    ) -> Result<Option<String>> {
        self.check_playable(drawing)?;
        let extension = if has_extension(Path::new(file.trim()), "map") { "map" } else { "txt" };
        let path = self.folders.place(file, extension)?;
        if path.exists() && !replace {
            return Ok(None);
        }
        self.folders.save(&path, drawing)?;
        Ok(Some(self.folders.label(&path)))
    }

    /// Fails unless a game on this drawing has room for the players who are seated.
    fn check_playable(&self, drawing: &str) -> Result {
        let (setup, seed, players) = {
            let state = self.state();
            (state.setup.clone(), state.seed, state.players.clone())
        };
        let setup = setup.with_drawing(drawing).map_err(RequestError::Drawing)?;
        let mut game = setup.start(seed).map_err(RequestError::Board)?;
        for player in players {
            game.join(&player.start_options).map_err(RequestError::Seat)?;
        }
        Ok(())
    }

    fn on_map(&self, setup: &AnySetup, map: &str) -> Result<AnySetup> {
        let source = if self.game().maps().iter().any(|built_in| built_in.name == map) {
            MapSource::BuiltIn(map.to_owned())
        } else {
            MapSource::File(self.folders.file(map)?)
        };
        setup.with_map(&source).map_err(RequestError::Map)
    }

    /// The map in a file, if the file is a drawing.
    fn drawing_in(&self, file: &str) -> Option<String> {
        let text = eaters_files::read_text(self.folders.file(file).ok()?).ok()?;
        self.config.setup.with_drawing(&text).ok()?.drawn_map()
    }
}
