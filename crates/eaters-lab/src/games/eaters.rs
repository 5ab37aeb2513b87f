//! Eaters in the lab.

use std::{collections::HashMap, path::Path};

use eaters_arena::{Seat, eaters::Setup};
use eaters_engine::{Direction, Kind, Newcomer, Rules, Seed, World};
use eaters_formats::{BuiltinMap, Loader, draw_map};
use eaters_render::film::{Stage, Subject};
use soar_sml::{Agent, Identifier};

use super::Playable;
use crate::error::Result;

/// Enough for the cells of the widest view that anybody would browse.
const MAX_INPUT_WMES: usize = 5000;

impl Playable for World {
    const OPEN_SEATS: bool = true;
    const STEPS_BY_DECISION: bool = true;

    type Trackers = ();

    fn maps() -> Vec<(&'static str, &'static str)> {
        BuiltinMap::ALL.iter().map(|map| (map.name(), map.description())).collect()
    }

    fn on_map(setup: &Setup, map: &Path) -> Result<Setup> {
        let mut loader = Loader::new();
        let map = loader.map(map);
        loader.take_warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
        Ok(Setup::new(map?, setup.rules))
    }

    fn on_drawing(setup: &Setup, drawing: &str) -> Result<Setup> {
        Ok(Setup::new(drawing.parse()?, setup.rules))
    }

    fn palette() -> Option<Stage> {
        Some(Self::new(&Kind::GLYPHS.parse().ok()?, Rules::default(), Seed(0)).stage())
    }

    fn parse_seed(text: &str) -> Option<Seed> {
        text.parse().ok()
    }

    fn pin(&self, newcomer: &mut Newcomer) {
        newcomer.color = self.clone().add_eater(newcomer.clone()).ok().or(newcomer.color);
    }

    fn linked_cells(&self, seat: Seat, agent: &Agent) -> Result<HashMap<Identifier, [i64; 2]>> {
        let (mut cells, eater) =
            (HashMap::new(), self.eaters().get(seat.0).ok_or("no such eater")?);
        let mut link = agent.goal_stack()?.first().map(|top| top.state);
        for attribute in ["io", "input-link", "my-location"] {
            let Some(id) = link else { break };
            let wmes = agent.memory(id, 1, MAX_INPUT_WMES)?.wmes;
            link = wmes.iter().find(|it| it.attribute == attribute).and_then(|it| it.value.as_id());
        }
        let Some(centre) = link else { return Ok(cells) };
        cells.insert(centre, [eater.position().x.into(), eater.position().y.into()]);
        // Nearer objects come first, so a link's own cell is always known by then.
        for wme in agent.memory(centre, usize::MAX, MAX_INPUT_WMES)?.wmes {
            let way = wme.attribute.parse().map(Direction::offset);
            if let (Some(&[x, y]), Ok((dx, dy)), Some(next)) =
                (cells.get(&wme.id), way, wme.value.as_id())
            {
                cells.entry(next).or_insert([x + i64::from(dx), y + i64::from(dy)]);
            }
        }
        Ok(cells)
    }

    fn as_case(&self, seat: Seat) -> Result<(String, toml::Table)> {
        let eater = self.eaters().get(seat.0).ok_or("that eater is not on the board")?;
        let (score, facing) = (eater.score(), eater.facing().name());
        let keys = toml::toml! { start_score = score  facing = facing };
        Ok((draw_map(self.board(), &[eater.position()]), keys))
    }
}
