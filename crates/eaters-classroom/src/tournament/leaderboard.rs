//! What the games of a tournament add up to.

use std::{
    cmp::Ordering,
    collections::{BTreeMap, HashMap},
    fmt,
};

use eaters_game::{Precision, Score, Status};
use eaters_render::Sample;
use serde::Serialize;

use super::{
    record::{Absentee, GameResult, SeatResult, TournamentPlan},
    schedule::Format,
    statistics::{ALPHA, Estimate, sign_test, t_test},
};
use crate::text::rounded;

/// The head-to-head grid has room for this many of the best.
const MAX_GRID_PLAYERS: usize = 250;

/// What the games of a tournament add up to.
#[derive(Clone, Debug, Serialize)]
pub struct Leaderboard {
    /// The name of the game.
    pub game: String,
    /// Who played whom.
    pub format: Format,
    /// How many seeds were played.
    pub seeds: u32,
    /// How many games that came to.
    pub games: usize,
    /// The players, best first: by score if they played solo, and otherwise by wins.
    pub players: Vec<Placing>,
    /// For each two of the first 250 that met, the share of meetings that the row's player won.
    pub head_to_head: Vec<Vec<Option<f64>>>,
    /// Whether one player is really the better, if there are two.
    pub comparison: Option<Comparison>,
    /// Those that did not load.
    pub absentees: Vec<Absentee>,
    /// Those that loaded, but played no game. They have no rank.
    pub unranked: Vec<Absentee>,
    /// Why each game that is missing could not be played. The next run tries them again.
    pub missing: Vec<String>,
    /// The decimals to which a mean score is shown.
    #[serde(skip)]
    pub decimals: usize,
}

/// How one player did.
#[derive(Clone, Debug, Serialize)]
pub struct Placing {
    /// Its rank, from 1. Equal players have equal ranks.
    pub rank: usize,
    /// Its name.
    pub name: String,
    /// Its student's ID.
    pub id: Option<String>,
    /// How many games it played.
    pub games: usize,
    /// Its score in a game.
    pub score: Estimate,
    /// The share of the others at its table that it beat, a draw counting half. Playing solo, those
    /// are all who played that seed.
    pub wins: Estimate,
    /// In how many games it crashed, timed out or gave an invalid answer.
    pub failures: usize,
    /// In how many games each thing stopped it, such as `timed-out` or `stalled (operator tie)`.
    pub troubles: BTreeMap<String, usize>,
}

impl Placing {
    /// Each thing that stopped it, with the number of games, such as `crashed in 2`.
    pub fn trouble_phrases(&self) -> Vec<String> {
        self.troubles.iter().map(|(trouble, games)| format!("{trouble} in {games}")).collect()
    }
}

/// The first of two players against the second, seed by seed. It displays as a sentence.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// Their names.
    pub players: [String; 2],
    /// The first's score less the second's.
    pub score_difference: Estimate,
    /// The two-sided p-value of a paired t-test on their scores if they played solo, or a sign test on their wins.
    pub p_value: f64,
    /// Whether that is below 0.05.
    pub significant: bool,
    #[serde(skip)]
    decimals: usize,
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = &self.players;
        let p = if self.p_value < 0.001 {
            "p < 0.001".to_owned()
        } else {
            format!("p = {:.3}", self.p_value)
        };
        if self.significant {
            write!(f, "{first} is better than {second}: the difference is significant ({p}).")?;
        } else {
            write!(f, "The difference between {first} and {second} is not significant ({p}).")?;
        }
        let decimals = self.decimals;
        write!(f, " In points a game it is {:.decimals$}", self.score_difference.mean)?;
        match self.score_difference.interval {
            Some([low, high]) => {
                write!(f, " (95% interval {low:.decimals$} to {high:.decimals$}).")
            }
            None => f.write_str("."),
        }
    }
}

#[derive(Clone, Default)]
struct PlayerTotals {
    /// These two have a sample for each round.
    scores: BTreeMap<u32, Sample>,
    wins: BTreeMap<u32, Sample>,
    failures: usize,
    troubles: BTreeMap<String, usize>,
}

fn by_seed(rounds: &BTreeMap<u32, Sample>) -> Vec<f64> {
    rounds.values().filter_map(Sample::mean).collect()
}

/// How a player did in one game.
struct Entry {
    player: usize,
    sort_key: (bool, Score),
}

/// One time that a player met another.
struct Meeting {
    round: u32,
    player: usize,
    other: usize,
    /// It is 1 if the player won, ½ for a draw, and otherwise 0.
    share: f64,
}

pub(super) struct Tally<'p> {
    plan: &'p TournamentPlan,
    indices: HashMap<&'p str, usize>,
    totals: Vec<PlayerTotals>,
    /// Each round's tables. Solo, a round is one table of everybody.
    tables: BTreeMap<(u32, usize), Vec<Entry>>,
    games: usize,
    precision: Precision,
}

impl<'p> Tally<'p> {
    pub(super) fn new(plan: &'p TournamentPlan) -> Self {
        let indices = plan.players.iter().map(|(name, _)| name.as_str()).zip(0..).collect();
        let totals = vec![PlayerTotals::default(); plan.players.len()];
        Self {
            plan,
            indices,
            totals,
            tables: BTreeMap::new(),
            games: 0,
            precision: Precision::default(),
        }
    }

    pub(super) fn add(&mut self, game: &GameResult) {
        self.games += 1;
        let table = if self.plan.format == Format::Solo { 0 } else { self.games };
        for seat @ SeatResult { player, score, status, problem } in &game.seats {
            let Some(&player) = self.indices.get(player.as_str()) else { continue };
            self.tables
                .entry((game.round, table))
                .or_default()
                .push(Entry { player, sort_key: seat.sort_key() });
            self.precision.add(score.as_f64());
            let totals = &mut self.totals[player];
            totals.scores.entry(game.round).or_default().add(score.as_f64());
            totals.failures += usize::from(status.is_failure());
            let trouble = match (status, problem) {
                (Status::Playing | Status::WipedOut, _) => continue,
                (Status::Stalled, Some(problem)) => format!("{status} ({problem})"),
                _ => status.to_string(),
            };
            *totals.troubles.entry(trouble).or_default() += 1;
        }
    }

    pub(super) fn finish(mut self, missing: Vec<String>) -> Leaderboard {
        for Meeting { round, player, share, .. } in meetings(&self.tables) {
            self.totals[player].wins.entry(round).or_default().add(share);
        }
        let placings = (0..self.totals.len()).map(|player| (player, self.placing(player)));
        let (mut placings, idle): (Vec<_>, Vec<_>) =
            placings.partition(|(_, placing)| placing.games > 0);
        let unranked = idle.into_iter().map(|(_, Placing { name, id, .. })| Absentee {
            name,
            id,
            cause: "played no game".to_owned(),
        });
        let is_solo = self.plan.format == Format::Solo;
        let sort_key =
            |placing: &Placing| [if is_solo { 0.0 } else { placing.wins.mean }, placing.score.mean];
        placings.sort_by(|(_, a), (_, b)| {
            sort_key(b).partial_cmp(&sort_key(a)).unwrap_or(Ordering::Equal)
        });
        let (order, mut players): (Vec<_>, Vec<_>) = placings.into_iter().unzip();
        let mut rank = 1;
        for tied in players.chunk_by_mut(|a, b| sort_key(a) == sort_key(b)) {
            for placing in tied.iter_mut() {
                placing.rank = rank;
            }
            rank += tied.len();
        }
        Leaderboard {
            game: self.plan.game.clone(),
            format: self.plan.format,
            seeds: self.plan.rounds,
            games: self.games,
            players,
            head_to_head: self.grid(&order[..order.len().min(MAX_GRID_PLAYERS)]),
            comparison: <[usize; 2]>::try_from(order).ok().map(|pair| self.compare(pair)),
            absentees: self.plan.absentees.clone(),
            unranked: unranked.collect(),
            missing,
            decimals: self.precision.decimals(),
        }
    }

    fn placing(&self, player: usize) -> Placing {
        let (name, id) = self.plan.players[player].clone();
        let totals = &self.totals[player];
        Placing {
            rank: 0,
            name,
            id,
            games: totals.scores.values().map(Sample::size).sum(),
            score: Estimate::of(&by_seed(&totals.scores)),
            wins: Estimate::of_shares(&by_seed(&totals.wins)),
            failures: totals.failures,
            troubles: totals.troubles.clone(),
        }
    }

    fn grid(&self, order: &[usize]) -> Vec<Vec<Option<f64>>> {
        let mut places = vec![None; self.totals.len()];
        for (place, &player) in order.iter().enumerate() {
            places[player] = Some(place);
        }
        let mut grid = vec![vec![Sample::default(); order.len()]; order.len()];
        for Meeting { player, other, share, .. } in meetings(&self.tables) {
            if let (Some(row), Some(column)) = (places[player], places[other]) {
                grid[row][column].add(share);
            }
        }
        let share = |cell: &Sample| cell.mean().map(|share| rounded(share, 4));
        grid.iter().map(|row| row.iter().map(share).collect()).collect()
    }

    fn compare(&self, pair: [usize; 2]) -> Comparison {
        let [first, second] = pair.map(|player| &self.totals[player]);
        let differences = |first: &BTreeMap<u32, Sample>, second: &BTreeMap<u32, Sample>| {
            let difference =
                |(round, own): (_, &Sample)| Some(own.mean()? - second.get(round)?.mean()?);
            first.iter().filter_map(difference).collect::<Vec<_>>()
        };
        let scores = differences(&first.scores, &second.scores);
        let wins = differences(&first.wins, &second.wins);
        let p_value =
            if self.plan.format == Format::Solo { t_test(&scores) } else { sign_test(&wins) };
        Comparison {
            players: pair.map(|player| self.plan.players[player].0.clone()),
            score_difference: Estimate::of(&scores),
            decimals: self.precision.decimals(),
            p_value: rounded(p_value, 8),
            significant: p_value < ALPHA,
        }
    }
}

fn meetings(tables: &BTreeMap<(u32, usize), Vec<Entry>>) -> impl Iterator<Item = Meeting> {
    tables.iter().flat_map(|(&(round, _), table)| {
        let pairs = table.iter().flat_map(|own| table.iter().map(move |other| (own, other)));
        pairs.filter(|(own, other)| own.player != other.player).map(move |(own, other)| {
            let share = match own.sort_key.cmp(&other.sort_key) {
                Ordering::Greater => 1.0,
                Ordering::Equal => 0.5,
                Ordering::Less => 0.0,
            };
            Meeting { round, player: own.player, other: other.player, share }
        })
    })
}
