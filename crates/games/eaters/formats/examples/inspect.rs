//! Says what a file means: `cargo run -p eaters-formats --example inspect map|config|script FILE`.

use std::process::ExitCode;

use eaters_engine::Seed;
use eaters_formats::{Controller, FileError, Loader, draw_map};

fn inspect(loader: &mut Loader, kind: &str, file: &str) -> Result<(), FileError> {
    match kind {
        "map" => {
            let map = loader.map(file)?;
            print!("{}", draw_map(&map.generate(Seed(1)), &map.starts));
            for (_, kind) in map.board.kinds() {
                println!("{kind:?}");
            }
        }
        "config" => {
            let config = loader.config(file)?;
            println!("{}{:?}", config.map.generate(config.seed.unwrap_or(Seed(1))), config.rules);
            for player in config.players {
                let is_human = player.controller == Controller::Human;
                println!("{:?}{}", player.eater, if is_human { ", at the keyboard" } else { "" });
            }
        }
        "script" => {
            for action in loader.script(file)? {
                println!("{action:?}");
            }
        }
        _ => return Err(FileError::new(file, "say whether it is a map, a config or a script")),
    }
    Ok(())
}

fn main() -> ExitCode {
    let argument = |index| std::env::args().nth(index).unwrap_or_default();
    let mut loader = Loader::new();
    let result = inspect(&mut loader, &argument(1), &argument(2));
    for warning in loader.take_warnings() {
        eprintln!("warning: {warning}");
    }
    let Err(error) = result else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::from(2)
}
