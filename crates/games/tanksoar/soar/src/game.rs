//! TankSoar as a [`Game`].

use std::fmt;

use eaters_game::{
    BoardError, End, Example, Feature, Game, GameInfo, PlayerStatus, Seat, SeatError, TurnLength,
};
use tanksoar_engine::{Action, Cell, Newcomer, Seed, Tank, World};

use crate::{
    bots::{PATROL, TankBot},
    link::TankLink,
    setup::Setup,
};

/// A game of TankSoar in progress.
#[derive(Clone, Debug)]
pub struct TankSoar(pub World);

impl TankSoar {
    pub(crate) fn tank(&self, seat: Seat) -> Option<&Tank> {
        self.0.tanks().get(seat.0)
    }
}

impl fmt::Display for TankSoar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Game for TankSoar {
    const INFO: GameInfo = GameInfo {
        max_seats: World::MAX_TANKS,
        open_seats: true,
        plays_solo: false,
        turn_length: TurnLength::UntilOutput,
        usual_decisions: 5,
        idle_end: Some("no-tank-can-act"),
        features: &[Feature::Maps, Feature::Rules, Feature::StartOptions, Feature::Positions],
        stats: &["health", "energy", "missiles", "hits", "kills", "deaths"],
        examples: &[
            Example { name: "wanderer", files: &["tanksoar/wanderer.soar"] },
            Example { name: "fighter", files: &["tanksoar/fighter.soar"] },
        ],
        default_players: &["fighter", PATROL],
        typical_input: Some("blocked"),
        ..GameInfo::new("tanksoar", "TankSoar")
    };

    type Setup = Setup;
    type StartOptions = Newcomer;
    type Action = Action;
    type Link = TankLink;
    type BotSpec = TankBot;

    fn start(Setup { map, rules, midgame }: &Setup, seed: Seed) -> Result<Self, BoardError> {
        let Some(midgame) = midgame else {
            return World::new(map, *rules, seed).map(Self).map_err(BoardError::new);
        };
        let mut cells = midgame.missiles.iter().map(|missile| missile.position);
        if let Some(at) = cells.find(|&at| map.board().get(at) == Cell::Wall) {
            return Err(BoardError::new(format_args!("the missile at {at} is in a wall")));
        }
        World::resume(map, *rules, seed, midgame).map(Self).map_err(BoardError::new)
    }

    fn join(&mut self, newcomer: &Newcomer) -> Result<(), SeatError> {
        self.0.add_tank(newcomer.clone()).map_err(SeatError::refused)?;
        Ok(())
    }

    fn leave(&mut self, seat: Seat) -> Result<(), SeatError> {
        let color = self.tank(seat).ok_or(SeatError::Vacant(seat))?.color();
        self.0.remove_tank(color);
        Ok(())
    }

    fn step(&mut self, actions: &[Action]) {
        self.0.step(actions);
    }

    fn turn(&self) -> u32 {
        self.0.turn()
    }

    fn has_turn_limit(&self) -> bool {
        self.0.rules().turns.is_some()
    }

    fn end(&self) -> Option<End> {
        Some(match self.0.ends().next()? {
            tanksoar_engine::End::TurnLimit => End::TurnLimit,
            other => End::rule(other.name()),
        })
    }

    fn seats(&self) -> usize {
        self.0.tanks().len()
    }

    fn status(&self, seat: Seat) -> Option<PlayerStatus<'_>> {
        self.tank(seat).map(|tank| PlayerStatus {
            name: tank.name(),
            score: tank.score().into(),
            position: Some(tank.position()),
            bumped: tank.last_turn().bumped,
            out: None,
        })
    }

    fn stats(&self, seat: Seat) -> Vec<i64> {
        let Some(tank) = self.tank(seat) else { return Vec::new() };
        let record = tank.record();
        let stats = [
            tank.health(),
            tank.energy(),
            tank.missiles(),
            record.hits,
            record.kills,
            record.deaths,
        ];
        stats.map(i64::from).into()
    }
}
