//! Plays a bot against any program that speaks the contest's protocol, and prints its win rate.
//!
//! `spar BOT FIRST_SEED GAMES COMMAND [ARGUMENT...]`, where BOT is `heuristic` or `search`, with
//! `-sight` after it for the bot without its tracker. Each seed is played from both seats. The
//! other program has no time limit.

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use cpu_time::ThreadTime;
use pacs_ai::{Effort, Heuristic, Search};
use pacs_engine::{Game, Player, Seat, Status};

const USAGE: &str = "usage: spar heuristic|search[-sight] FIRST_SEED GAMES COMMAND [ARGUMENT...]";

fn bot(name: &str) -> Result<Box<dyn Player>, &'static str> {
    match name.strip_suffix("-sight").map_or((name, Effort::Full), |name| (name, Effort::SightOnly))
    {
        ("heuristic", effort) => Ok(Box::new(Heuristic::new(effort))),
        ("search", effort) => Ok(Box::new(Search::new(effort))),
        _ => Err(USAGE),
    }
}

/// Plays a game to its end, adding the bot's time on each turn but the first to `times`.
fn play(
    game: &mut Game,
    (bot, seat): (&mut dyn Player, Seat),
    command: &[String],
    times: &mut Vec<Duration>,
) -> Result<(), Box<dyn Error>> {
    let mut rival = Command::new(&command[0]);
    rival.args(&command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut rival = rival.spawn().map_err(|error| format!("{}: {error}", command[0]))?;
    let (mut input, output) = rival.stdin.take().zip(rival.stdout.take()).ok_or("no pipes")?;
    let mut lines = BufReader::new(output).lines();
    while game.state().outcome().is_none() {
        let mut text = String::new();
        game.write_input(seat.other(), &mut text);
        let line = input.write_all(text.as_bytes()).ok().and_then(|()| lines.next()?.ok());
        let started = ThreadTime::now();
        let orders = bot.orders(game.maze(), &game.view(seat));
        times.extend((game.state().turns_played() > 0).then(|| started.elapsed()));
        let mut answers = [orders.into(), game.parse_answer(seat.other(), line.as_deref())];
        answers.rotate_left(seat.index());
        game.play(&answers);
    }
    rival.kill()?;
    rival.wait()?;
    Ok(())
}

/// The 95% Wilson interval of a share.
fn interval(share: f64, count: f64) -> [f64; 2] {
    let z2 = 1.96 * 1.96 / count;
    let reach = (z2 * (share * (1.0 - share) + z2 / 4.0)).sqrt();
    [-reach, reach].map(|reach| (share + z2 / 2.0 + reach) / (1.0 + z2))
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [name, first_seed, games, _, ..] = &arguments[..] else { return Err(USAGE.into()) };
    let (first_seed, games) = (first_seed.parse::<i64>()?, games.parse::<usize>()?.max(1));
    let (mut wins, mut draws, mut forfeits, mut lead, mut times) = (0, 0, 0, 0.0, Vec::new());
    let mut deaths = [0; 2];
    for (seed, seat) in
        (first_seed..).flat_map(|seed| Seat::BOTH.map(|seat| (seed, seat))).take(games)
    {
        let mut game = Game::from_seed(seed);
        play(&mut game, (bot(name)?.as_mut(), seat), &arguments[3..], &mut times)?;
        let (state, sides) = (game.state(), [seat, seat.other()]);
        let winner = state.outcome().and_then(|outcome| outcome.winner());
        wins += usize::from(winner == Some(seat));
        draws += usize::from(winner.is_none());
        forfeits +=
            usize::from(matches!(state.status(seat.other()), Status::Invalid | Status::TimedOut));
        lead += f64::from(state.score(seat)) - f64::from(state.score(seat.other()));
        for (count, side) in deaths.iter_mut().zip(sides) {
            *count += state.pacs().count() / 2 - state.living().of(side).len();
        }
    }
    let share = wins as f64 / games as f64;
    let [low, high] = interval(share, games as f64).map(|end| 100.0 * end);
    print!(
        "{name} won {wins} of {games}: {:.1}% ({low:.1} to {high:.1}); {draws} drawn, {forfeits} forfeited to it; ",
        100.0 * share
    );
    println!("mean lead {:.1}; pacs lost {}, killed {}", lead / games as f64, deaths[0], deaths[1]);
    times.sort();
    if let Some(worst) = times.last() {
        println!(
            "CPU time a turn: median {:.1?}, 99th percentile {:.1?}, worst {worst:.1?}",
            times[times.len() / 2],
            times[times.len() * 99 / 100]
        );
    }
    Ok(())
}
