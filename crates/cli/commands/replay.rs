//! `eaters replay`.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use eaters_arena::{
    AnyGame, GameName,
    replay::{Entry, Playback, ReplayError, ReplayFault},
};
use eaters_game::Seat;
use eaters_render::{PageError, replay_page};

use crate::{
    failure::{Failure, Result, Verdict},
    output,
    screen::{PaceFlag, Screen},
    table::table,
};

const EXAMPLES: &str = "\
Examples:
  eaters replay game.jsonl
  eaters replay game.jsonl --verify
  eaters replay game.jsonl --html game.html
  eaters replay game.jsonl --turn 40 --svg turn-40.svg";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Replay {
    /// The replay.
    file: PathBuf,
    /// Recompute the game, and fail unless it is whole and just as it was recorded.
    #[arg(long)]
    verify: bool,
    /// Show only the board after this turn.
    #[arg(long, value_name = "N")]
    turn: Option<u32>,
    /// Show only what this player sees: 1 for the first, and so on.
    #[arg(long, value_name = "PLAYER", value_parser = clap::value_parser!(u8).range(1..))]
    fog: Option<u8>,
    /// Draw the board of Eaters after the last turn, or --turn, with each eater's path.
    #[arg(long, value_name = "OUT")]
    #[arg(value_parser = output::file())]
    svg: Option<PathBuf>,
    /// Write one web page that plays the game, with a timeline. It needs no other file.
    #[arg(long, value_name = "OUT", conflicts_with = "turn")]
    #[arg(value_parser = output::file())]
    html: Option<PathBuf>,
    #[command(flatten)]
    pace: PaceFlag,
}

impl Replay {
    pub(crate) fn run(self) -> Result<Verdict> {
        self.check_files()?;
        let game = self.open()?.game().name();
        let is_export = self.svg.is_some() || self.html.is_some();
        if is_export && self.fog.is_some() {
            log::warn!("--fog is only for the terminal, so the export shows the whole board");
        }
        if self.verify {
            self.verify()?;
        }
        if let Some(path) = &self.svg {
            self.export_svg(game, path)?;
        }
        if let Some(path) = &self.html {
            self.export_html(path)?;
        }
        if !is_export && (!self.verify || self.turn.is_some()) {
            self.show()?;
        }
        Ok(Verdict::Passed)
    }

    fn check_files(&self) -> Result {
        if self.file.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir()) {
            let cause = "a replay is read more than once, so it must be a file and not a pipe";
            return Err(Failure::reading(&self.file, cause));
        }
        let is_the_replay = |path: &&PathBuf| {
            path.canonicalize()
                .is_ok_and(|real| self.file.canonicalize().is_ok_and(|own| own == real))
        };
        if let Some(path) = self.svg.iter().chain(&self.html).find(is_the_replay) {
            return Err(Failure::writing(path, "it is the replay itself"));
        }
        output::require_distinct([&self.svg, &self.html])
    }

    fn verify(&self) -> Result {
        let mut playback = self.open()?;
        let turns = playback.verify().map_err(|error| self.failure(error))?.turns;
        let file = self.file.display();
        let all =
            if turns == 1 { "its 1 turn is".to_owned() } else { format!("all {turns} turns are") };
        output::print(format_args!("{file}: verified; {all} as recorded"))?;
        print_result(&playback)
    }

    fn show(&self) -> Result {
        let fog = self.fog.map(|number| Seat(usize::from(number) - 1));
        if let Some(Seat(index)) = fog
            && self.follow(|_| Ok(()))?.0.seats() <= index
        {
            return Err(Failure::Input(format!("this game has no player {}", index + 1)));
        }
        let mut screen = Screen::on_stdout().seen_from(fog);
        if self.turn.is_some() {
            return screen.show(&self.follow(|_| Ok(()))?.0);
        }
        screen = screen.paced(&self.pace);
        let (last, playback) = self.follow(|game| screen.show(game))?;
        screen.show(&last)?;
        print_result(&playback)
    }

    fn export_svg(&self, game: GameName, path: &Path) -> Result {
        let svg = game.svg(|visit| {
            let visit = |game: &AnyGame| {
                visit(game);
                Ok(())
            };
            self.follow(visit).map(|(last, _)| last)
        })?;
        output::save(
            path,
            svg.ok_or(Failure::Input(format!("--svg cannot draw {}", game.info().title)))?,
        )
    }

    fn export_html(&self, path: &Path) -> Result {
        let replay = fs::read(&self.file).map_err(|cause| Failure::reading(&self.file, cause))?;
        let title = self.file.file_stem().unwrap_or_default().to_string_lossy();
        let page = replay_page(&title, &replay).map_err(|error| match error {
            PageError::Replay(error) => self.failure(error),
            other => Failure::Input(format!("{}: {other}", self.file.display())),
        })?;
        output::save(path, page)
    }

    /// Plays to the wanted turn, or else the end, and gives the game there. `each` sees every
    /// earlier turn, from the one before the first.
    fn follow(
        &self,
        mut each: impl FnMut(&AnyGame) -> Result,
    ) -> Result<(AnyGame, Playback<'static>)> {
        let mut playback = self.open()?;
        while let Some(next) = playback.peek().map_err(|error| self.failure(error))? {
            if let Entry::Turn(_) = next {
                if self.turn == Some(playback.game().turn()) {
                    break;
                }
                each(playback.game())?;
            }
            playback.next_entry().map_err(|error| self.failure(error))?;
        }
        let file = self.file.display();
        let turns = playback.game().turn();
        if let Some(line) = playback.first_edit() {
            log::warn!("{file}:{line}: from here on, the game is not as it was recorded");
        }
        match self.turn.filter(|&wanted| wanted > turns) {
            Some(wanted) => {
                let turns = output::counted(turns, "turn");
                Err(Failure::Input(format!("{file} has {turns}, not {wanted}")))
            }
            None => Ok((playback.game().clone(), playback)),
        }
    }

    fn open(&self) -> Result<Playback<'static>> {
        let file = File::open(&self.file).map_err(|cause| Failure::reading(&self.file, cause))?;
        Playback::open(file).map_err(|error| self.failure(error))
    }

    fn failure(&self, error: ReplayError) -> Failure {
        let message = format!("{}:{error}", self.file.display());
        let is_unreadable = matches!(
            error.fault,
            ReplayFault::Io(_) | ReplayFault::NotAReplay | ReplayFault::Version(_)
        );
        if self.verify && !is_unreadable {
            Failure::Check(message)
        } else {
            Failure::Input(message)
        }
    }
}

fn print_result(playback: &Playback<'_>) -> Result {
    let game = playback.game();
    let ending = playback.ending();
    let end = ending.map_or("unfinished".to_owned(), |ending| {
        ending.reason.to_string().escape_debug().to_string()
    });
    let seed = game.info().seed_text(playback.opening().seed);
    let turns = output::counted(game.turn(), "turn");
    output::print(format_args!("Seed {seed}: {end} after {turns}\n"))?;
    if let Some(failure) = game.failure() {
        output::print(eaters_classroom::printable(&format!("{failure}\n")))?;
    }
    let row = |(player, seat): (&String, usize)| {
        let own = game.status(Seat(seat)).unwrap_or_default();
        let status = ending.and_then(|ending| ending.statuses.get(seat)).map(ToString::to_string);
        let player = player.replace(char::is_control, " ");
        [own.name.to_owned(), player, own.score.to_string(), status.unwrap_or_default()]
    };
    let rows = playback.players().iter().zip(0..).map(row);
    output::print(table(["name", "player", "score", "status"], rows))
}
