//! What a seat of any game holds: a way to start, and a Soar agent's links or a bot.

use std::{any::Any, fmt, path::Path};

use eaters_game::{
    Advice, Bot, BotError, BotSpec, CommandLine, Finding, Game, GameSetup, Link, PlayerError,
    Problem, Seat, Status, Understand,
};
use eaters_grid::{Direction, Seed};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use soar_sml::Agent;

use super::{
    AnyAction, AnyGame, BotSpecOf, GameName, LinkOf, Setup, StartOptions,
    erased::{Erased, Named, Stored, downcast, downcast_mut},
    with_game,
};

/// How a player would like to start any game. The default leaves all to the game.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "Option<Named>")]
pub struct AnyStartOptions(Option<Erased>);

impl AnyStartOptions {
    /// Wraps the options of a player of `G`.
    pub fn new<G: Game>(options: G::StartOptions) -> Self {
        Self(Some(Erased::new(GameName::of::<G>(), options)))
    }

    /// The options of a player that starts like this, as far as the game lets it choose.
    pub fn starting(game: GameName, facing: Option<Direction>, score: i64) -> Self {
        with_game!(game, G => Self::new::<G>(Setup::<G>::start_options(facing, score)))
    }

    /// Reads a game's options as they are [stored](Self::stored).
    pub fn read(game: GameName, json: &Value) -> serde_json::Result<Self> {
        Ok(Self(Some(with_game!(game, G => Erased::read::<StartOptions<G>>(game, json))?)))
    }

    /// The options as the files of a game have them.
    pub fn stored(&self, game: GameName) -> Stored {
        with_game!(game, G => Erased::new(game, self.get::<G>()).stored())
    }

    /// These options with a name for the player, if the game's players can be named.
    pub fn with_name(&self, game: GameName, name: &str) -> Option<Self> {
        with_game!(game, G => {
            let mut options = self.get::<G>();
            *Setup::<G>::player_name(&mut options)? = Some(name.to_owned());
            Some(Self::new::<G>(options))
        })
    }

    pub(super) fn get<G: Game>(&self) -> G::StartOptions {
        self.0.as_ref().map(Erased::get).cloned().unwrap_or_default()
    }
}

impl TryFrom<Option<Named>> for AnyStartOptions {
    type Error = serde_json::Error;

    fn try_from(named: Option<Named>) -> serde_json::Result<Self> {
        named.map_or(Ok(Self(None)), |Named(game, json)| Self::read(game, &json))
    }
}

/// One Soar agent's [`Link`] to any game.
pub(crate) struct AnyLink {
    game: GameName,
    link: Box<dyn Any>,
}

impl AnyLink {
    pub(crate) fn new(game: &AnyGame, seat: Seat) -> Self {
        let link: Box<dyn Any> =
            with_game!(game.name(), G => Box::new(<LinkOf<G> as Link<G>>::new(game.get(), seat)));
        Self { game: game.name(), link }
    }

    fn get_mut<G: Game>(&mut self) -> &mut (impl Link<G> + use<G>)
    where
        G::Link: Any,
    {
        downcast_mut::<G::Link>(&mut *self.link)
    }

    pub(crate) fn write_input(
        &mut self,
        agent: &Agent,
        game: &AnyGame,
        seat: Seat,
    ) -> soar_sml::Result<()> {
        with_game!(self.game, G => self.get_mut::<G>().write_input(agent, game.get(), seat))
    }

    pub(crate) fn read_output(
        &mut self,
        agent: &Agent,
        report: &mut dyn FnMut(Problem, &dyn fmt::Display),
    ) -> soar_sml::Result<bool> {
        with_game!(self.game, G => self.get_mut::<G>().read_output(agent, report))
    }

    pub(crate) fn take_action(&mut self) -> Option<AnyAction> {
        let game = self.game;
        with_game!(game, G => Some(AnyAction::new(game, self.get_mut::<G>().take_action()?)))
    }

    pub(crate) fn explain(&self, problem: Problem, game: &AnyGame, seat: Seat) -> Advice {
        with_game!(self.game, G => {
            downcast::<LinkOf<G>>(&*self.link).explain(problem, game.get::<G>(), seat)
        })
    }
}

impl GameName {
    /// How the game reads a command, if a test is to compare commands as the game does.
    pub fn understand(self) -> Option<Understand> {
        with_game!(self, G => <LinkOf<G> as Link<G>>::UNDERSTAND)
    }

    /// The seed of Soar's own generator in a game with this seed.
    pub(crate) fn soar_seed(self, seed: Seed) -> u32 {
        with_game!(self, G => <LinkOf<G> as Link<G>>::soar_seed(seed))
    }

    /// The names of the built-in players that are not Soar agents.
    pub fn bots(self) -> Vec<&'static str> {
        with_game!(self, G => <BotSpecOf<G> as BotSpec<G>>::names())
    }
}

/// The [`BotSpec`] of a player of any game that is not a Soar agent.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Named")]
pub struct AnyBotSpec(Erased);

impl AnyBotSpec {
    /// Wraps the description of a player of `G`.
    pub fn new<G: Game>(spec: G::BotSpec) -> Self {
        Self(Erased::new(GameName::of::<G>(), spec))
    }

    /// The player that a word names, if it is one of the game's own. Paths start from `folder`.
    pub(crate) fn parse(
        game: GameName,
        word: &str,
        folder: &Path,
    ) -> Result<Option<Self>, PlayerError> {
        with_game!(game, G => {
            Ok(<BotSpecOf<G> as BotSpec<G>>::parse(word, folder)?.map(Self::new::<G>))
        })
    }

    /// The description as digests have it.
    pub fn stored(&self) -> Stored {
        self.0.stored()
    }

    /// The description as its own type.
    ///
    /// # Panics
    /// If it is not for `G`.
    pub fn get_mut<G: Game>(&mut self) -> &mut G::BotSpec {
        self.0.get_mut()
    }

    fn get<G: Game>(&self) -> &(impl BotSpec<G> + use<G>) {
        self.0.get::<G::BotSpec>()
    }

    /// Whether the player starts processes, which only the end of its worker is sure to end.
    pub fn starts_processes(&self) -> bool {
        self.command().is_some()
    }

    /// The program that it starts, if it is one.
    pub fn command(&self) -> Option<CommandLine> {
        with_game!(self.0.game, G => self.get::<G>().command())
    }

    /// Starts the player that has just taken a seat.
    pub(crate) fn start(&self, game: &AnyGame, seat: Seat) -> Result<AnyBot, BotError> {
        let bot: Box<dyn Any> =
            with_game!(game.name(), G => Box::new(self.get::<G>().start(game.get(), seat)?));
        Ok(AnyBot { game: game.name(), bot })
    }
}

impl TryFrom<Named> for AnyBotSpec {
    type Error = serde_json::Error;

    fn try_from(Named(game, json): Named) -> serde_json::Result<Self> {
        with_game!(game, G => Erased::read::<BotSpecOf<G>>(game, &json)).map(Self)
    }
}

/// A [`Bot`] of any game.
pub(crate) struct AnyBot {
    game: GameName,
    bot: Box<dyn Any>,
}

impl AnyBot {
    fn get<G: Game>(&self) -> &dyn Bot<G> {
        &**downcast::<Box<dyn Bot<G>>>(&*self.bot)
    }

    fn get_mut<G: Game>(&mut self) -> &mut dyn Bot<G> {
        &mut **downcast_mut::<Box<dyn Bot<G>>>(&mut *self.bot)
    }

    pub(crate) fn act(&mut self, game: &AnyGame, seat: Seat) -> AnyAction {
        with_game!(self.game, G => {
            AnyAction::new(game.name(), self.get_mut::<G>().act(game.get(), seat))
        })
    }

    pub(crate) fn finish(&mut self, game: &AnyGame, seat: Seat) {
        with_game!(self.game, G => self.get_mut::<G>().finish(game.get(), seat));
    }

    pub(crate) fn play_again(&mut self, game: &AnyGame, seat: Seat) -> bool {
        with_game!(self.game, G => self.get_mut::<G>().play_again(game.get(), seat))
    }

    pub(crate) fn mistakes(&self) -> &[Finding] {
        with_game!(self.game, G => self.get::<G>().mistakes())
    }

    pub(crate) fn is_spent(&self) -> bool {
        with_game!(self.game, G => self.get::<G>().is_spent())
    }

    pub(crate) fn fault(&self) -> Option<(Status, Finding)> {
        with_game!(self.game, G => self.get::<G>().fault())
    }
}
