//! A page for each player, with a game that it lost.

use std::collections::HashMap;

use maud::{Markup, html};

use super::{
    leaderboard::{Leaderboard, Placing},
    leaderboard_page::scores,
    record::{BatchResult, GameResult, Loss, SeatResult, TournamentPlan},
    schedule::Format,
};
use crate::{
    error::Error,
    folder::{Folder, Manifest},
    pages::{self, fixed, name, page_names, passage},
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
    let files: HashMap<_, _> = players.iter().map(|(name, _)| name).zip(&names).collect();
    let mut paths = Vec::new();
    for player in &board.players {
        let mut card = html! { section.card { p { "No game that it lost is on record." } } };
        if let Some(&&KeptLoss { record, game, ref loss }) = chosen.get(player.name.as_str()) {
            let batch = folder.record::<BatchResult>(record)?;
            let game = &games[game];
            card = loss_card(loss, game, beaten_by(game), batch.replay_of(loss.game));
        }
        let path = format!("{PLAYERS}/{}", files[&player.name]);
        folder.save(&path, player_page(board, player, &card))?;
        paths.push(path);
    }
    folder.keep_only(PLAYERS, "html", names.iter().cloned());
    Ok(paths)
}

fn player_page(board: &Leaderboard, player: &Placing, loss: &Markup) -> String {
    let body = html! {
        header {
            div {
                p.kicker { a href="../leaderboard.html" { "Leaderboard" } }
                h1 { (name(&player.name)) }
                p.muted {
                    "Games: " (player.games)
                    ". Mean score: " (fixed(player.score.mean, board.decimals))
                    ". Wins: " (fixed(100.0 * player.wins.mean, 1)) "%."
                }
            }
            p.total { "#" (player.rank) " " small { "\u{a0}of " (board.players.len()) } }
        }
        (loss)
    };
    pages::page(&format!("{} in the tournament", name(&player.name)), &body)
}

/// Tells of a game that was lost. One that was played solo is lost to whoever did best on its map.
fn loss_card(
    loss: &Loss,
    game: &GameResult,
    beaten_by: Option<&SeatResult>,
    replay: Option<&String>,
) -> Markup {
    let seats = game.seats.len();
    html! {
        section.card.failed {
            h2 {
                @if beaten_by.is_some() || seats > 1 { "A game that it lost " } @else { "One of its lowest scores " }
                small { "on seed " (game.seed) }
            }
            p {
                (scores(game))
                @if let Some(best) = beaten_by {
                    " " span.muted { "·" } " " (name(&best.player)) " " b { (best.score) } " on the same map"
                }
            }
            h3 { "Diagnosis" }
            @if let Some(diagnosis) = &loss.diagnosis { (pages::diagnosis(diagnosis)) }
            p {
                @if loss.diagnosis.is_none() { "No mistake was found in how it played. " }
                "Of " (game.turns) " turns, it was idle on " (loss.idle_turns)
                " and walked into a wall on " (loss.wall_bumps) "."
            }
            @if let Some(frame) = replay.and_then(|replay| pages::replay(&loss.player, replay, seats)) {
                (frame)
            }
            @if let Some(repeat) = &loss.repeat {
                h3 { "To repeat the game" }
                pre { (passage(repeat)) }
                @if seats > 1 {
                    small { "For another student's agent, you need a copy of their files where the command names it." }
                }
            }
        }
    }
}
