//! How any game looks, and what it adds to the lab.

use std::collections::HashMap;

use eaters_game::{
    BoardError, Draw, LabSupport, SavedPosition, Seat, Tracker,
    drawing::{BoardLayout, Frame, Terminal},
};
use eaters_grid::Seed;
use serde_json::Value;
use soar_sml::{Agent, Identifier};

use super::{AnyAction, AnyGame, AnySetup, AnyStartOptions, GameName, with_game};

/// Given each position of a game in turn, works out what one player can believe, for the page.
pub type AnyTracker = Tracker<AnyGame>;

/// All that a scenario's case needs to go on from a position of any game.
pub type AnyPosition = SavedPosition<AnySetup, AnyStartOptions>;

impl GameName {
    /// The names and texts of the game's own files for the page.
    pub fn web_files(self) -> &'static [(&'static str, &'static str)] {
        with_game!(self, G => G::WEB)
    }

    /// How the letters of a drawn map look, if the page can edit one.
    pub fn palette(self) -> Option<BoardLayout> {
        with_game!(self, G => G::palette())
    }

    /// A tracker for the player in a seat, in a game with fog.
    pub fn tracker(self, seat: Seat) -> Option<AnyTracker> {
        with_game!(self, G => {
            let mut tracker = G::tracker(seat)?;
            Some(Box::new(move |game| tracker(game.get())))
        })
    }

    /// An SVG picture of the position that `play` returns, if the game has one. `play` shows its
    /// argument each earlier position.
    pub fn svg<E>(
        self,
        play: impl FnOnce(&mut dyn FnMut(&AnyGame)) -> Result<AnyGame, E>,
    ) -> Result<Option<String>, E> {
        with_game!(self, G => G::svg(|visit| {
            let last = play(&mut |game| visit(game.get()))?;
            Ok(last.get::<G>().clone())
        }))
    }
}

impl AnySetup {
    /// The map as text: for a `terminal`, or else as a file that can be read again.
    pub fn map_text(&self, seed: Seed, terminal: Option<Terminal>) -> Result<String, BoardError> {
        with_game!(self.game(), G => G::map_text(self.get::<G>(), seed, terminal))
    }

    /// A resolved set-up's map as a drawing, with its start cells, if the page can edit one.
    pub fn drawn_map(&self) -> Option<String> {
        with_game!(self.game(), G => G::drawn_map(self.get::<G>()))
    }
}

impl AnyGame {
    /// The whole board as text, or what the player in the seat `fog` sees of it.
    pub fn text(&self, fog: Option<Seat>, terminal: Terminal) -> String {
        with_game!(self.name(), G => self.get::<G>().text(fog, terminal))
    }

    /// The size and look of the board on a page.
    pub fn layout(&self) -> BoardLayout {
        with_game!(self.name(), G => self.get::<G>().layout())
    }

    /// The characters of some cells, which are numbered in reading order.
    pub fn cells(&self, indices: &mut dyn Iterator<Item = usize>) -> Vec<char> {
        with_game!(self.name(), G => self.get::<G>().cells(indices))
    }

    /// The only cells that the latest turn can have changed, if that is known.
    pub fn touched(&self) -> Option<Vec<usize>> {
        with_game!(self.name(), G => self.get::<G>().touched())
    }

    /// The frame without its cells, given the players' labels and their latest actions.
    pub fn pieces(&self, labels: &[String], actions: &[AnyAction]) -> Frame {
        with_game!(self.name(), G => self.get::<G>().pieces(labels, &AnyAction::all::<G>(actions)))
    }

    /// The game as a page shows it, given the players' labels and their latest actions.
    pub fn frame(&self, labels: &[String], actions: &[AnyAction]) -> Frame {
        let cells = self.cells(&mut (0..self.layout().area())).into_iter().collect();
        Frame { cells: Some(cells), ..self.pieces(labels, actions) }
    }

    /// Fixes what the game would choose for a new player, so that it is the same after a reset.
    pub fn fix_choices(&self, options: &mut AnyStartOptions) {
        with_game!(self.name(), G => {
            let mut fixed = options.get::<G>();
            self.get::<G>().fix_choices(&mut fixed);
            *options = AnyStartOptions::new::<G>(fixed);
        });
    }

    /// This position as the start of a test, if the game can say it.
    pub fn saved_position(&self) -> Option<AnyPosition> {
        with_game!(self.name(), G => {
            let SavedPosition { drawing, setup, undrawn, starts, left_out } =
                self.get::<G>().saved_position()?;
            let setup = AnySetup::new::<G>(setup);
            let starts = starts.into_iter().map(AnyStartOptions::new::<G>).collect();
            Some(SavedPosition { drawing, setup, undrawn, starts, left_out })
        })
    }

    /// The objects on an agent's input link that stand for cells, though they have no `^x` and `^y`.
    pub fn linked_cells(
        &self,
        seat: Seat,
        agent: &Agent,
    ) -> soar_sml::Result<HashMap<Identifier, [i64; 2]>> {
        with_game!(self.name(), G => self.get::<G>().linked_cells(seat, agent))
    }

    /// What the player in a seat senses, for a pane that the game's `lab.js` adds.
    pub fn senses(&self, seat: Seat) -> Option<Value> {
        with_game!(self.name(), G => self.get::<G>().senses(seat))
    }

    /// The action for a key of a human's that depends on how it stands.
    pub fn switch(&self, seat: Seat, key: &str) -> Option<AnyAction> {
        let name = self.name();
        with_game!(name, G => Some(AnyAction::new(name, self.get::<G>().switch(seat, key)?)))
    }
}
