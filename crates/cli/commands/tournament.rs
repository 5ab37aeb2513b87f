//! `eaters tournament`.

use std::num::NonZeroU32;

use eaters_classroom::{Contestant, Format};

use crate::{
    classroom::{FolderFlags, PlayFlags, print_leaderboard},
    examples,
    failure::{Failure, Result, Verdict},
    flags::GameFlag,
    host::SoarFlag,
};

const EXAMPLES: &str = "\
Examples:
  eaters tournament old.soar new.soar --games 100 --out duel
  eaters tournament submissions --games 20 --turns 200 --format tables --out league

The exit status is 1 if a player that you named failed, but not if one in a folder did.";

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatName {
    /// Everyone plays the same maps alone.
    Solo,
    /// Every pair plays every seed, from both seats.
    RoundRobin,
    /// For each seed, tables are drawn and play it from every seat.
    Tables,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Tournament {
    /// Soar files, zips, built-in players, and folders of submissions.
    #[arg(value_name = "PLAYER", required = true)]
    players: Vec<String>,
    /// How many seeds to play, counting up from the first.
    #[arg(long, value_name = "N")]
    games: NonZeroU32,
    #[command(flatten)]
    folder: FolderFlags,
    /// Who plays whom [default: round-robin in TankSoar and Pacs, and otherwise solo].
    #[arg(long)]
    format: Option<FormatName>,
    /// The most players at a table, which implies --format tables [default: 6].
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=6))]
    table_size: Option<u8>,
    #[command(flatten)]
    game: GameFlag,
    /// A built-in map (see `eaters maps`) or a map file [default: a new one for each seed].
    #[arg(long, value_name = "NAME|FILE")]
    map: Option<String>,
    /// End a game after this many turns [default: 1000, or the game's own limit].
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    turns: Option<u32>,
    #[command(flatten)]
    play: PlayFlags,
}

impl Tournament {
    pub(crate) fn run(self, soar: &SoarFlag) -> Result<Verdict> {
        let game = self.game.get();
        let info = game.name.info();
        if !info.has_world() {
            return Err(Failure::input("--game none has no scores to rank: use `eaters grade`"));
        }
        let roster = examples::roster(game.name);
        let turns = self.turns.unwrap_or(info.turns);
        let mut tournament =
            eaters_classroom::Tournament::new(&game, self.map.as_deref(), turns, self.games)?;
        let conditions = self.play.conditions();
        tournament.seed = conditions.seed;
        tournament.limits = conditions.limits;
        tournament.format = self.format(info.max_seats)?.unwrap_or(tournament.format);

        let entry = self.play.entry.as_deref();
        let out = &self.folder.out;
        let mut contestants = Vec::new();
        for word in &self.players {
            contestants.extend(Contestant::named(word, &roster, entry, out)?);
        }
        let host = soar.host(contestants.iter().any(Contestant::needs_soar))?;
        let board = self.folder.run(&self.play.jobs, "bouts", |run, progress| {
            tournament.play(&host, contestants, run, &|done, all| progress.show(done, all))
        })?;
        let Some(board) = board else { return Ok(Verdict::Passed) };
        print_leaderboard(&board, out)?;
        let failed =
            board.players.iter().filter(|player| player.failures > 0).map(|player| &player.name);
        let mut failed = failed.chain(board.absentees.iter().map(|absentee| &absentee.name));
        let has_failed = failed.any(|name| self.players.contains(name));
        Ok(Verdict::failed_if(has_failed || !board.missing.is_empty()))
    }

    fn format(&self, seats: usize) -> Result<Option<Format>> {
        Ok(Some(match (self.format, self.table_size) {
            (None, None) => return Ok(None),
            (Some(FormatName::Solo), None) => Format::Solo,
            (Some(FormatName::RoundRobin), None) => Format::RoundRobin,
            (Some(FormatName::Tables), None) => Format::Tables(seats.min(Format::MAX_TABLE)),
            (None | Some(FormatName::Tables), Some(size)) => Format::Tables(size.into()),
            _ => return Err(Failure::input("--table-size is for --format tables")),
        }))
    }
}
