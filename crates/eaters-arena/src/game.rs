//! All that the rest of the workspace knows of a game.

use std::{collections::HashMap, fmt, path::Path};

use eaters_engine::{Direction, Position, Seed};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use soar_sml::{Agent, Identifier, Schema};

use crate::{
    drawing::{Scene, Stage, Terminal},
    error::{PlayError, PlayerError},
    finding::{Finding, Problem},
    outcome::Status,
    saved_position::SavedPosition,
    setup::{Config, Ground, SetupError},
};

/// A player's place in a game, from 0, in the order in which the players joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Seat(pub usize);

impl Seat {
    /// The error of asking for a seat that nobody has.
    pub(crate) fn vacancy(self) -> PlayError {
        PlayError::Setup(format!("nobody is in seat {}", self.0))
    }
}

/// Whatever can be sent to a worker or saved in a replay.
pub trait Data: Clone + fmt::Debug + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Clone + fmt::Debug + Serialize + DeserializeOwned + Send + Sync + 'static> Data for T {}

/// Given each position of a game in turn, works out what one player can believe, for the lab's page.
pub type Tracker<G> = Box<dyn FnMut(&G) -> serde_json::Value + Send>;

/// A game in progress, which displays as a drawn board. Only this crate can implement it.
///
/// Members that are hidden from the documentation serve the other crates of the same release.
#[allow(clippy::missing_errors_doc, reason = "each error's type says when it arises")]
pub trait Game: Clone + fmt::Debug + fmt::Display + Send + Sync + 'static {
    /// Its name in flags, scenarios and replays.
    const NAME: &'static str;
    /// Its name in a sentence.
    const TITLE: &'static str;
    /// The fewest players in one game.
    const MIN_SEATS: usize;
    /// The most players in one game.
    const MAX_SEATS: usize;
    /// Whether a player's score says anything of it when it plays alone.
    #[doc(hidden)]
    const PLAYS_SOLO: bool = Self::MIN_SEATS == 1;
    /// How many turns a game lasts at most, unless told otherwise.
    const TURNS: u32;
    /// How many decisions a turn of a thoughtful agent takes, for default time limits.
    #[doc(hidden)]
    const USUAL_DECISIONS: u32 = 1;
    /// The most turns that a game can be given.
    #[doc(hidden)]
    const MAX_TURNS: u32 = u32::MAX;
    /// The end of a game in which no player can act, unless such a game is played out.
    const NOBODY_CAN_ACT: Option<&'static str>;
    /// The keys of a scenario that mean nothing in this game.
    const FOREIGN_KEYS: &[&str];
    /// The numbers of its own that it keeps for each player, such as `kills`.
    const STATS: &[&str] = &[];
    /// The built-in Soar agents: the name of each, and its files under `examples/agents`.
    #[doc(hidden)]
    const EXAMPLES: &[(&str, &[&str])];
    /// Who plays when the user names nobody.
    #[doc(hidden)]
    const DEFAULT_PLAYERS: &[&str];
    /// Whether there is a world to act in. If not, a run ends where plain Soar's would, and an agent
    /// need give no commands.
    #[doc(hidden)]
    const HAS_WORLD: bool = true;
    /// Whether players come and go during a game. If not, the lab keeps every seat filled.
    #[doc(hidden)]
    const OPEN_SEATS: bool;
    /// Whether the lab's Step is one of Soar's decisions, rather than a turn.
    #[doc(hidden)]
    const STEPS_BY_DECISION: bool;
    /// An attribute of the input link that only this game has, which gives its agents away.
    #[doc(hidden)]
    const TYPICAL_INPUT: Option<&'static str>;
    /// The names and texts of its JavaScript modules, which a page finds under `game/`. A
    /// `drawing.js` and a `lab.js` take the place of those in the pages' own `web/game` folders.
    #[doc(hidden)]
    const WEB: &[(&str, &str)] = &[];

    /// All that fixes a game but its seed and its players.
    type Setup: Data + Default;
    /// How a player would like to start.
    type Entrant: Data + Default;
    /// What one player does in one turn. The default is to do nothing.
    type Action: Data + Default + PartialEq + fmt::Display;
    /// A description of a player that is not a Soar agent.
    type Native: Data;
    /// How a Soar agent sees the game and acts in it.
    type Link: Link<Self>;

    // Setting up

    /// The names and descriptions of the built-in maps, the default first.
    #[doc(hidden)]
    fn maps() -> Vec<(&'static str, &'static str)>;

    /// The set-up on another map, which is a built-in one's name or else a file.
    #[doc(hidden)]
    fn on_map(setup: &Self::Setup, map: &Path) -> Result<Self::Setup, SetupError>;

    /// The set-up on a drawn map.
    #[doc(hidden)]
    fn on_drawing(setup: &Self::Setup, drawing: &str) -> Result<Self::Setup, SetupError>;

    /// Reads a config file, with `map` in place of the one that it names.
    #[doc(hidden)]
    fn read_config(_file: &Path, _map: Option<&Path>) -> Result<Config<Self>, SetupError> {
        Err(SetupError::new(format!("--config is not for {}", Self::TITLE)))
    }

    /// Ends the game after this many turns, or else only by its other rules.
    #[doc(hidden)]
    fn limit_turns(setup: &mut Self::Setup, turns: Option<u32>);

    /// Whether anything would end a game that is set up like this.
    #[doc(hidden)]
    fn can_end(_: &Self::Setup) -> bool {
        true
    }

    /// A game of the usual rules on this map, of at most this many turns.
    fn setup(ground: Ground<'_>, turns: u32) -> Result<Self::Setup, SetupError> {
        let (mut setup, game, most) = (ground.setup::<Self>()?, Self::TITLE, Self::MAX_TURNS);
        if turns > most {
            return Err(SetupError::new(format!("a game of {game} has at most {most} turns")));
        }
        Self::limit_turns(&mut setup, Some(turns));
        Ok(setup)
    }

    /// The set-up with the seed's choices made, which is what a replay keeps.
    fn settle(setup: &Self::Setup, seed: Seed) -> Self::Setup;

    /// A seed as this game's users write it.
    fn seed_text(seed: Seed) -> String {
        seed.to_string()
    }

    /// The inverse of [`seed_text`](Self::seed_text).
    fn parse_seed(text: &str) -> Option<Seed> {
        text.parse().ok()
    }

    /// The seed of Soar's own generator in a game with this seed.
    #[doc(hidden)]
    fn soar_seed(seed: Seed) -> u32 {
        spread_seed(seed)
    }

    // Players

    /// A player that starts like this, as far as the game lets it choose.
    fn entrant(_facing: Option<Direction>, _score: i64) -> Self::Entrant {
        Self::Entrant::default()
    }

    /// Where an entrant's name is kept, if players can be named.
    #[doc(hidden)]
    fn entrant_name(_: &mut Self::Entrant) -> Option<&mut Option<String>> {
        None
    }

    /// Fixes what the game would choose for an entrant, so that it is the same after a reset.
    #[doc(hidden)]
    fn pin(&self, _: &mut Self::Entrant) {}

    /// The names of the built-in players that are not Soar agents.
    #[doc(hidden)]
    fn native_names() -> Vec<&'static str>;

    /// The player that a word names, if it is not a Soar agent. Paths start from `folder`.
    #[doc(hidden)]
    fn parse_native(word: &str, folder: &Path) -> Option<Result<Self::Native, PlayerError>>;

    /// Starts such a player for this game.
    #[doc(hidden)]
    fn bot(&self, native: &Self::Native, seat: Seat) -> Result<Box<dyn Bot<Self>>, PlayError>;

    /// Whether such a player starts processes, which only the end of its worker is sure to end.
    #[doc(hidden)]
    fn starts_processes(_: &Self::Native) -> bool {
        false
    }

    // Playing

    /// The game before anybody has joined.
    fn start(setup: &Self::Setup, seed: Seed) -> Result<Self, PlayError>;

    /// Gives a player the next seat, unless there is no room or something it asks for is taken.
    fn join(&mut self, entrant: &Self::Entrant) -> Result<(), PlayError>;

    /// Removes a player, if the game allows that. Those after it move up a seat.
    fn leave(&mut self, seat: Seat) -> Result<(), PlayError>;

    /// Plays one turn, given an action for each seat.
    fn step(&mut self, actions: &[Self::Action]);

    /// The action of a player that has crashed or run out of time.
    fn forfeit() -> Self::Action {
        Self::Action::default()
    }

    /// The number of turns played.
    fn turn(&self) -> u32;

    /// Whether it would end even if nobody did anything.
    fn has_turn_limit(&self) -> bool;

    /// Why it has ended, if it has.
    fn end(&self) -> Option<&'static str>;

    /// The number of players.
    fn seats(&self) -> usize;

    /// How a player stands, if there is such a seat.
    fn piece(&self, seat: Seat) -> Option<Piece<'_>>;

    /// A player's value for each of the [`STATS`](Self::STATS).
    fn stats(&self, _: Seat) -> Vec<i64> {
        Vec::new()
    }

    // Drawing

    /// The whole board as text, or what the player in the seat `fog` sees of it.
    #[doc(hidden)]
    fn text(&self, fog: Option<Seat>, terminal: Terminal) -> String;

    /// An SVG picture of the position that `play` returns, if the game has one. `play` shows its
    /// argument each earlier position.
    #[doc(hidden)]
    fn svg<E>(
        _play: impl FnOnce(&mut dyn FnMut(&Self)) -> Result<Self, E>,
    ) -> Result<Option<String>, E> {
        Ok(None)
    }

    /// The size and look of the board in a web page.
    fn stage(&self) -> Stage;

    /// The game as a web page shows it, given its players' labels and their latest actions.
    fn scene(&self, labels: &[String], actions: &[Self::Action]) -> Scene {
        let cells = self.cells(0..self.stage().area()).into_iter().collect();
        Scene { cells: Some(cells), ..self.pieces(labels, actions) }
    }

    /// The scene without its cells.
    #[doc(hidden)]
    fn pieces(&self, labels: &[String], actions: &[Self::Action]) -> Scene;

    /// The keys to the stage's looks of some cells, which are numbered in reading order.
    #[doc(hidden)]
    fn cells(&self, indices: impl Iterator<Item = usize>) -> Vec<char>;

    /// The only cells that the latest turn can have changed, if that is known.
    #[doc(hidden)]
    fn touched(&self) -> Option<Vec<usize>> {
        None
    }

    // The lab's extras

    /// How the letters of a drawn map look, if the page can edit one.
    #[doc(hidden)]
    fn palette() -> Option<Stage> {
        None
    }

    /// The objects on an agent's input link that stand for cells, though they have no `^x` and `^y`.
    #[doc(hidden)]
    fn linked_cells(&self, _: Seat, _: &Agent) -> Result<HashMap<Identifier, [i64; 2]>, PlayError> {
        Ok(HashMap::new())
    }

    /// A settled set-up's map as a drawing, with its start cells, if the page can edit one.
    #[doc(hidden)]
    fn drawn_map(_: &Self::Setup) -> Option<String> {
        None
    }

    /// This position as the start of a test, if the game can say it.
    #[doc(hidden)]
    fn saved_position(&self) -> Option<SavedPosition<Self>> {
        None
    }

    /// What the player in a seat senses, for a pane that the game's `lab.js` adds.
    #[doc(hidden)]
    fn senses(&self, _: Seat) -> Option<serde_json::Value> {
        None
    }

    /// A tracker for the player in a seat, in a game with fog.
    #[doc(hidden)]
    fn tracker(_: Seat) -> Option<Tracker<Self>> {
        None
    }
}

/// Spreads all 64 bits of a seed over the positive numbers that `decide srand` takes.
pub(crate) fn spread_seed(seed: Seed) -> u32 {
    ((seed.0.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 33) as u32).max(1)
}

/// What the board itself says of a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece<'g> {
    /// Its name, which no other player in the game has.
    pub name: &'g str,
    /// Its score.
    pub score: i64,
    /// Where it is, in a game that gives each player one place.
    pub position: Option<Position>,
    /// Whether a wall stopped it in the latest turn.
    pub bumped: bool,
    /// Why the rules have put it out, if they have.
    pub out: Option<Status>,
}

/// A player that is not a Soar agent, during one game.
pub trait Bot<G: Game> {
    fn act(&mut self, game: &G, seat: Seat) -> G::Action;

    /// Whether it will never do anything again.
    fn is_spent(&self) -> bool {
        false
    }

    /// What put it out of the game, if its own doing did.
    fn fault(&self) -> Option<(Status, Finding)> {
        None
    }
}

/// A script, in any game.
impl<G: Game> Bot<G> for std::vec::IntoIter<G::Action> {
    fn act(&mut self, _: &G, _: Seat) -> G::Action {
        self.next().unwrap_or_default()
    }

    fn is_spent(&self) -> bool {
        self.len() == 0
    }
}

/// A Soar agent's input link and output link, during one game.
pub trait Link<G: Game>: Sized {
    /// The most decisions that an agent may take over one turn, unless it is given time to think.
    const DECISIONS_PER_TURN: u32;
    /// Whether each agent runs by itself until it has finished its turn. An interrupt then has an
    /// author, who idles from then on unless somebody is debugging, and an agent may wait on purpose.
    const RUNS_ALONE: bool = false;

    /// What can be on the links in such a game, unless that is up to the user.
    fn schema(setup: &G::Setup) -> Option<Schema>;

    fn new(game: &G, seat: Seat) -> Self;

    /// Brings the input link up to date.
    fn write_input(&mut self, agent: &Agent, game: &G, seat: Seat) -> soar_sml::Result<()>;

    /// Reads the commands of one decision, and says whether the agent has finished its turn.
    fn read_output(
        &mut self,
        agent: &Agent,
        report: &mut dyn FnMut(Problem, &dyn fmt::Display),
    ) -> soar_sml::Result<bool>;

    /// The turn's action, unless no command was carried out.
    fn take_action(&mut self) -> Option<G::Action>;

    /// The game's part of the diagnosis of a stall: what the agent sees, and a hint.
    fn explain(&self, problem: Problem, game: &G, seat: Seat) -> String;
}
