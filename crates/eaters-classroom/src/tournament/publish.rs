//! From the records of a tournament to its files.

use std::collections::HashMap;

use minijinja::{Value, context};

use super::{
    leaderboard::{Leaderboard, Placing, Tally},
    player_pages::{self, KeptLoss},
    record::{BatchResult, GameResult, Plan},
    schedule::Format,
    statistics::Estimate,
};
use crate::{
    error::Error,
    folder::{Folder, Manifest},
    pages::{render, replay_page},
    text::cell,
};

/// The page plays the games of this many of the best tables.
const MAX_REPLAYS: usize = 6;

pub(crate) fn publish(folder: &Folder, manifest: &Manifest<Plan>) -> Result<Leaderboard, Error> {
    let mut tally = Tally::new(&manifest.plan);
    let (mut games, mut recorded, mut missing) = (Vec::new(), Vec::new(), Vec::new());
    let mut losses = Vec::new();
    for record in &manifest.records {
        let result = folder.record::<BatchResult>(record)?;
        if result.replay.is_some() && result.games.first().is_some_and(|game| game.round == 0) {
            recorded.push((games.len(), record));
        }
        result.games.iter().for_each(|game| tally.add(game));
        let kept = result.losses.into_iter();
        losses.extend(kept.map(|loss| KeptLoss { record, game: games.len() + loss.game, loss }));
        games.extend(result.games);
        missing.extend(result.missing);
    }
    let board = tally.finish(missing);

    let ranks: HashMap<_, _> = board.players.iter().map(|it| (&it.name, it.rank)).collect();
    recorded.sort_by_cached_key(|&(game, _)| {
        let ranks = games[game].seats.iter().filter_map(|seat| ranks.get(&seat.player));
        ranks.sum::<usize>() * 60 / games[game].seats.len().max(1)
    });
    let replay = |&(game, record): &(usize, &String)| {
        let names: Vec<_> = games[game].seats.iter().map(|seat| seat.player.as_str()).collect();
        let replay = folder.record::<BatchResult>(record)?.replay;
        let player = replay.and_then(|replay| replay_page(&names.join(" v "), &replay));
        Ok(context! { player, ..Value::from_serialize(&games[game]) })
    };
    let replays = recorded.iter().take(MAX_REPLAYS).map(replay).collect::<Result<_, Error>>()?;

    folder.save_report("leaderboard.json", &board)?;
    folder.save_csv("leaderboard.csv", standings(&board))?;
    folder.save_csv("games.csv", game_rows(&games))?;
    let pages = player_pages::write(folder, manifest, &board, &games, &losses)?;
    folder.save("leaderboard.html", page(&board, replays, pages)?)?;
    folder.remove_stale(&manifest.records);
    Ok(board)
}

fn heading(names: &str) -> impl Iterator<Item = Vec<String>> {
    [names.split(' ').map(str::to_owned).collect()].into_iter()
}

fn standings(board: &Leaderboard) -> impl Iterator<Item = Vec<String>> {
    let cells = |it: Estimate| {
        let [low, high] =
            it.interval.map(|ends| ends.map(|end| end.to_string())).unwrap_or_default();
        [it.mean.to_string(), low, high]
    };
    let who =
        |name: &str, id: &Option<String>| [cell(name), cell(id.as_deref().unwrap_or_default())];
    let present = board.players.iter().map(move |it: &Placing| {
        let troubles = it.troubles.iter().map(|(trouble, games)| format!("{trouble} in {games}"));
        let note = troubles.collect::<Vec<_>>().join("; ");
        let (rank, games) = ([it.rank.to_string()], [it.games.to_string()]);
        [&rank[..], &who(&it.name, &it.id), &games, &cells(it.score), &cells(it.wins), &[note]]
            .concat()
    });
    let absent = board.absentees.iter().map(move |it| {
        let note = format!("did not load: {}", it.cause.lines().next().unwrap_or_default());
        let blank = <[String; 6]>::default();
        [&blank[..1], &who(&it.name, &it.id), &["0".to_owned()], &blank, &[cell(&note)]].concat()
    });
    heading("rank player id games score score_low score_high wins wins_low wins_high note")
        .chain(present)
        .chain(absent)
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
                cell(&seat.player),
                seat.score.to_string(),
                seat.status.to_string(),
            ]
        })
    });
    heading("game seed turns end seat player score status").chain(rows)
}

fn page(board: &Leaderboard, replays: Vec<Value>, pages: Vec<String>) -> Result<String, Error> {
    let is_solo = board.format == Format::Solo;
    let ends = board.players.iter().flat_map(|it| it.score.interval.unwrap_or([it.score.mean; 2]));
    let scores = ends.fold([0.0, 1.0], |[low, high]: [f64; 2], end| [low.min(end), high.max(end)]);
    let page = context! {
        is_solo,
        scale => if is_solo { scores } else { [0.0, 1.0] },
        arrangement => board.format.to_string(),
        finding => board.comparison.as_ref().map(ToString::to_string),
        replays,
        pages,
        ..Value::from_serialize(board)
    };
    render("leaderboard.html", page)
}
