//! From the records of a tournament to its files.

use std::collections::HashMap;

use super::{
    leaderboard::{Leaderboard, Tally},
    leaderboard_page::leaderboard_page,
    player_pages::{self, KeptLoss},
    record::{BatchResult, GameResult, TournamentPlan},
    statistics::Estimate,
};
use crate::{
    error::Error,
    folder::{Folder, Manifest},
    pages,
    text::{MAX_NAME, csv_cell, shortened},
};

/// The page plays the games of this many of the best tables.
const MAX_REPLAYS: usize = 6;

pub(crate) fn publish(
    folder: &Folder,
    manifest: &Manifest<TournamentPlan>,
) -> Result<Leaderboard, Error> {
    let mut tally = Tally::new(&manifest.plan);
    let mut games = Vec::new();
    let mut recorded = Vec::new();
    let mut missing = Vec::new();
    let mut losses = Vec::new();
    for record in &manifest.records {
        let result = folder.record::<BatchResult>(record)?;
        if result.replay.is_some() && result.games.first().is_some_and(|game| game.round == 0) {
            recorded.push((games.len(), record));
        }
        for game in &result.games {
            tally.add(game);
        }
        let kept = result.losses.into_iter();
        losses.extend(kept.map(|loss| KeptLoss { record, game: games.len() + loss.game, loss }));
        games.extend(result.games);
        missing.extend(result.missing);
    }
    let board = tally.finish(missing);

    let ranks: HashMap<_, _> =
        board.players.iter().map(|player| (&player.name, player.rank)).collect();
    recorded.sort_by_cached_key(|&(game, _)| {
        let ranks = games[game].seats.iter().filter_map(|seat| ranks.get(&seat.player));
        // This is the mean rank, in sixtieths so that it is whole for any size of table.
        ranks.sum::<usize>() * 60 / games[game].seats.len().max(1)
    });
    let mut replays = Vec::new();
    for &(game, record) in recorded.iter().take(MAX_REPLAYS) {
        let game = &games[game];
        let names: Vec<_> = game.seats.iter().map(|seat| seat.player.as_str()).collect();
        let replay = folder.record::<BatchResult>(record)?.replay;
        let frame =
            replay.and_then(|replay| pages::replay(&names.join(" v "), &replay, names.len()));
        replays.extend(frame.map(|frame| (game, frame)));
    }

    folder.save_report("leaderboard.json", &board)?;
    folder.save_csv("leaderboard.csv", standings(&board))?;
    folder.save_csv("games.csv", game_rows(&games))?;
    let links = player_pages::write(folder, manifest, &board, &games, &losses)?;
    folder.save("leaderboard.html", leaderboard_page(&board, &links, &replays))?;
    folder.remove_stale(&manifest.records);
    Ok(board)
}

fn heading(names: &str) -> Vec<String> {
    names.split(' ').map(str::to_owned).collect()
}

fn standings(board: &Leaderboard) -> Vec<Vec<String>> {
    let figures = |Estimate { mean, interval }| {
        let [low, high] = interval.map(|ends| ends.map(|end| end.to_string())).unwrap_or_default();
        [mean.to_string(), low, high]
    };
    let who = |rank: String, name: &str, id: Option<&str>, games: usize| {
        vec![
            rank,
            csv_cell(&shortened(name, MAX_NAME)),
            csv_cell(id.unwrap_or_default()),
            games.to_string(),
        ]
    };
    let mut rows = vec![heading(
        "rank player id games score score_low score_high wins wins_low wins_high note",
    )];
    for player in &board.players {
        let mut row =
            who(player.rank.to_string(), &player.name, player.id.as_deref(), player.games);
        row.extend(figures(player.score));
        row.extend(figures(player.wins));
        row.push(player.trouble_phrases().join("; "));
        rows.push(row);
    }
    let unranked = board.unranked.iter().map(|player| (player, ""));
    let absentees = board.absentees.iter().map(|player| (player, "did not load: "));
    for (player, lead) in unranked.chain(absentees) {
        let mut row = who(String::new(), &player.name, player.id.as_deref(), 0);
        row.resize(rows[0].len() - 1, String::new());
        let cause = player.cause.lines().next().unwrap_or_default();
        row.push(csv_cell(&format!("{lead}{cause}")));
        rows.push(row);
    }
    rows
}

fn game_rows(games: &[GameResult]) -> impl Iterator<Item = Vec<String>> {
    let rows = games.iter().zip(1_u64..).flat_map(|(game, number)| {
        game.seats.iter().zip(1_u8..).map(move |(seat, place)| {
            vec![
                number.to_string(),
                game.seed.to_string(),
                game.turns.to_string(),
                game.end.to_string(),
                place.to_string(),
                csv_cell(&shortened(&seat.player, MAX_NAME)),
                seat.score.to_string(),
                seat.status.to_string(),
            ]
        })
    });
    [heading("game seed turns end seat player score status")].into_iter().chain(rows)
}
