//! A page for each player, with a game that it lost.

use std::collections::HashMap;

use minijinja::{Value, context};

use super::{
    leaderboard::Leaderboard,
    record::{BatchResult, GameResult, Loss, SeatResult, TournamentPlan},
    schedule::Format,
};
use crate::{
    error::Error,
    folder::{Folder, Manifest},
    pages::{page_names, render, replay_page},
};

const PLAYERS: &str = "players";

/// A loss that a batch has kept.
pub(super) struct KeptLoss<'a> {
    pub(super) record: &'a str,
    /// The index of its game among all the tournament's.
    pub(super) game: usize,
    pub(super) loss: Loss,
}

/// Writes the pages, and gives their paths within the folder in the order of the leaderboard.
pub(super) fn write(
    folder: &Folder,
    manifest: &Manifest<TournamentPlan>,
    board: &Leaderboard,
    games: &[GameResult],
    losses: &[KeptLoss<'_>],
) -> Result<Vec<String>, Error> {
    // Playing solo, a game is lost to whoever did best on its seed.
    let solo_games = if board.format == Format::Solo { games } else { &[] };
    let mut best_by_round = HashMap::<u32, &SeatResult>::new();
    for game in solo_games {
        for seat in &game.seats {
            let best = best_by_round.entry(game.round).or_insert(seat);
            *best = std::cmp::max_by_key(seat, *best, |seat| seat.sort_key());
        }
    }
    let beaten_by = |game: &GameResult| {
        let best = best_by_round.get(&game.round).copied();
        best.filter(|best| game.seats.iter().all(|seat| seat.sort_key() < best.sort_key()))
    };
    let mut chosen = HashMap::<&str, &KeptLoss<'_>>::new();
    for kept in losses {
        let interest = |kept: &&KeptLoss<'_>| {
            (beaten_by(&games[kept.game]).is_some(), kept.loss.diagnosis.is_some())
        };
        let best = chosen.entry(&kept.loss.player).or_insert(kept);
        *best = std::cmp::max_by_key(kept, *best, interest);
    }

    let players = &manifest.plan.players;
    let names = page_names(
        players.iter().map(|(name, id)| (name.as_str(), id.as_deref(), vec![name.clone()])),
    );
    let pages: HashMap<_, _> = players.iter().map(|(name, _)| name).zip(&names).collect();
    let mut paths = Vec::new();
    for player in &board.players {
        let loss = chosen.get(player.name.as_str()).map(|KeptLoss { record, game, loss }| {
            let batch = folder.record::<BatchResult>(record)?;
            let replay =
                batch.replay_of(loss.game).and_then(|replay| replay_page(&player.name, replay));
            let game = &games[*game];
            let beaten_by = beaten_by(game);
            Ok::<_, Error>(context! { replay, game, beaten_by, ..Value::from_serialize(loss) })
        });
        let page = context! { player, decimals => board.decimals, of => board.players.len(), loss => loss.transpose()? };
        let path = format!("{PLAYERS}/{}", pages[&player.name]);
        folder.save(&path, render("player.html", page)?)?;
        paths.push(path);
    }
    folder.keep_only(PLAYERS, "html", names.iter().cloned());
    Ok(paths)
}
