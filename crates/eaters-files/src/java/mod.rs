//! What the configs, maps and object files of Java Eaters and Java TankSoar have in common.

mod config;
mod grid;
mod players;
mod settings;
mod syntax;
mod tokens;

pub use self::{
    config::{Common, find, game_of, parse_config, parse_map, positive, warn_of_unused_keys},
    grid::{object_file, objects_in, properties, read_cells},
    players::{Control, PlayerEntry, Seating, Start},
    settings::{Setting, Settings, Word},
};
