//! What a game can add to the lab.

use std::collections::HashMap;

use soar_sml::{Agent, Identifier};

use crate::{
    drawing::{BoardLayout, Draw},
    game::Seat,
};

/// What a game can add to the lab. It is playable there with none of this.
pub trait LabSupport: Draw {
    /// Fixes what the game would choose for a new player, so that it is the same after a reset.
    fn fix_choices(&self, _options: &mut Self::StartOptions) {}

    /// How the letters of a drawn map look, if the page can edit one.
    fn palette() -> Option<BoardLayout> {
        None
    }

    /// A resolved set-up's map as a drawing, with its start cells, if the page can edit one.
    fn drawn_map(_setup: &Self::Setup) -> Option<String> {
        None
    }

    /// This position as the start of a test, if the game can say it.
    fn saved_position(&self) -> Option<SavedPosition<Self::Setup, Self::StartOptions>> {
        None
    }

    /// The objects on an agent's input link that stand for cells, though they have no `^x` and `^y`.
    fn linked_cells(
        &self,
        _seat: Seat,
        _agent: &Agent,
    ) -> soar_sml::Result<HashMap<Identifier, [i64; 2]>> {
        Ok(HashMap::new())
    }

    /// What the player in a seat senses, for a pane that the game's `lab.js` adds.
    fn senses(&self, _seat: Seat) -> Option<serde_json::Value> {
        None
    }

    /// The action for a key of a human's that depends on how it stands, such as one that switches
    /// something on or off. The game's `lab.js` gives such keys their names.
    fn switch(&self, _seat: Seat, _name: &str) -> Option<Self::Action> {
        None
    }

    /// A tracker for the player in a seat, in a game with fog.
    fn tracker(_seat: Seat) -> Option<Tracker<Self>> {
        None
    }
}

/// Given each position of a game in turn, works out what one player can believe, for the page.
pub type Tracker<G> = Box<dyn FnMut(&G) -> serde_json::Value + Send>;

/// All that a scenario's case needs to go on from a position.
#[derive(Debug)]
pub struct SavedPosition<Setup, StartOptions> {
    /// The board as a drawn map with no starts, unless a drawing cannot hold it.
    pub drawing: Option<String>,
    /// The set-up that starts from the position.
    pub setup: Setup,
    /// The fields of the set-up, beside its rules, that the drawing does not give.
    pub undrawn: Vec<&'static str>,
    /// How each player starts, by seat.
    pub starts: Vec<StartOptions>,
    /// What is lost even so, each as a phrase.
    pub left_out: Vec<&'static str>,
}
