//! The JSON that the page is sent. `web/page.d.ts` is generated from these types.

use std::time::Duration;

use eaters_game::{
    Ending, Seat, Status,
    drawing::{BoardLayout, Frame, Series},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use soar_sml::inspect::Breakpoint;

#[cfg(test)]
use ts_rs::TS;

/// The answer to one of the page's calls. The page knows which kind to expect, so none is tagged.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Answer {
    Done,
    Facts(Box<Facts>),
    View(Box<View>),
    Trace(Excerpt),
    Links(Vec<LinkChanges>),
    Listing(Listing),
    Drawings(Drawings),
    Position(Position),
    /// It holds the file's label, or nothing if the file exists and was not to be replaced.
    SavedMap(Option<String>),
    SavedTest(SavedTest),
    Memory(Tree),
    Operators(Operators),
    Matches(Matches),
    Rules(Rules),
    RuleNames(Vec<String>),
    Work(Work),
}

/// What never changes in a lab.
#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Facts {
    pub(crate) game: &'static str,
    pub(crate) title: &'static str,
    pub(crate) open_seats: bool,
    pub(crate) max_seats: usize,
    pub(crate) maps: Vec<(&'static str, &'static str)>,
    #[cfg_attr(test, ts(type = "BoardLayout | null"))]
    pub(crate) palette: Option<BoardLayout>,
    pub(crate) examples: Vec<&'static str>,
    pub(crate) built_in: Vec<&'static str>,
}

/// The game after one turn, and all around it.
#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct View {
    /// A number that differs from one game to the next.
    pub(crate) game_id: u64,
    /// The name of the replay on show.
    pub(crate) replay: Option<String>,
    #[cfg_attr(test, ts(type = "BoardLayout"))]
    pub(crate) layout: BoardLayout,
    #[cfg_attr(test, ts(type = "Frame"))]
    pub(crate) frame: Frame,
    /// What the chosen player senses, or what the game's tracker works out for it.
    #[cfg_attr(test, ts(type = "unknown"))]
    pub(crate) belief: Option<Value>,
    pub(crate) last: u32,
    #[cfg_attr(test, ts(type = "Series[]"))]
    pub(crate) series: Vec<Series>,
    #[cfg_attr(test, ts(type = "Ending | null"))]
    pub(crate) ending: Option<Ending>,
    /// How the players were doing at this turn. For an earlier turn it is empty until that is rebuilt.
    pub(crate) conditions: Vec<PlayerCondition>,
    /// What the controls act on, which is the present whatever turn is on show.
    pub(crate) present: Present,
    pub(crate) running: bool,
    pub(crate) awaited: Option<String>,
    /// The port for outside debuggers, and how many are attached.
    pub(crate) debugger: Option<(u16, usize)>,
    pub(crate) map: String,
    pub(crate) seed: String,
    pub(crate) settings: Settings,
    pub(crate) notice: Option<String>,
    /// How the world's program has gone wrong.
    pub(crate) failure: Option<String>,
    /// The breakpoint that the agents stand at.
    pub(crate) hit: Option<String>,
    pub(crate) death: Option<WorkerDeath>,
    pub(crate) case: Option<CaseView>,
    pub(crate) host: Option<Host>,
}

/// The other program, in a lab that is attached to one.
#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct Host {
    pub(crate) port: u16,
    pub(crate) runner: Runner,
    /// Why it cannot be reached, and what to do about that.
    pub(crate) trouble: Option<String>,
}

/// Who is running a host's agents.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Runner {
    Nobody,
    Lab,
    Host,
    /// The host is in the middle of a run, and the lab is holding it there.
    PausedHost,
}

/// How an agent's links changed, in one decision or over several.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct LinkChanges {
    /// The first of those decisions, unless this is how the links were when the lab first looked.
    pub(crate) first: Option<u64>,
    pub(crate) last: u64,
    pub(crate) input: Vec<LinkChange>,
    pub(crate) output: Vec<LinkChange>,
}

/// An element that came or went, by its path and value, as in `^sensor.range 3`.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(TS))]
#[serde(tag = "kind", content = "what", rename_all = "kebab-case")]
pub(crate) enum LinkChange {
    Added(String),
    Removed(String),
    /// This many more changes are left out.
    More(usize),
}

/// The case of a scenario that the lab was opened on.
#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct CaseView {
    pub(crate) name: String,
    pub(crate) map: String,
    pub(crate) seed: String,
    /// It is empty while the agent under test is not there to be examined.
    pub(crate) expected: Vec<Expected>,
}

/// How one expectation of a case stands.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "camelCase")]
pub struct Expected {
    /// What is expected, in words.
    pub wanted: String,
    /// What has happened so far, in words.
    pub actual: String,
    /// Whether it would be met if the game ended now.
    pub is_met: bool,
}

/// The live game as it stands.
#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Present {
    pub(crate) turn: u32,
    pub(crate) is_over: bool,
    pub(crate) players: Vec<Seated>,
    /// The turns on which something went wrong.
    pub(crate) flags: Vec<u32>,
}

/// A player in the live game.
#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Seated {
    pub(crate) name: String,
    pub(crate) label: String,
    pub(crate) kind: Controller,
    pub(crate) watch_level: u8,
    #[cfg_attr(test, ts(type = "Record<string, string>[]"))]
    pub(crate) breakpoints: Vec<Breakpoint>,
}

impl Seated {
    pub(crate) fn of(player: &PlayerCondition) -> Self {
        Self {
            name: player.name.clone(),
            label: player.label.clone(),
            kind: player.kind,
            watch_level: player.watch_level,
            breakpoints: player.breakpoints.clone(),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Settings {
    /// The least time that a turn of a run takes, in milliseconds.
    pub(crate) pace: u16,
    pub(crate) reload_on_save: bool,
}

impl Settings {
    pub(crate) fn pace(self) -> Duration {
        Duration::from_millis(self.pace.into())
    }
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct WorkerDeath {
    pub(crate) message: String,
    /// The player at fault, if it had a seat.
    #[cfg_attr(test, ts(type = "number | null"))]
    pub(crate) seat: Option<Seat>,
    pub(crate) player: Option<String>,
}

/// How a player is doing.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct PlayerCondition {
    pub(crate) name: String,
    pub(crate) label: String,
    pub(crate) kind: Controller,
    #[cfg_attr(test, ts(type = "Status"))]
    pub(crate) status: Status,
    pub(crate) at_depth_limit: bool,
    /// Whether it stands at an interrupt in an impasse, which is then among its findings.
    pub(crate) is_stuck_at_interrupt: bool,
    /// Whether none of its rules uses the links, so that it is better run with no game.
    pub(crate) ignores_links: bool,
    /// The decisions that it has made since its last init.
    pub(crate) decisions: u64,
    pub(crate) watch_level: u8,
    #[cfg_attr(test, ts(type = "Record<string, string>[]"))]
    pub(crate) breakpoints: Vec<Breakpoint>,
    /// Why its files did not load when they were last read.
    pub(crate) load_error: Option<String>,
    /// What `eaters check` would say, and then what went wrong in play.
    pub(crate) findings: Vec<Note>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Controller {
    Soar,
    /// It is a Soar agent in a case, and is in another process, where the debugger cannot look.
    Opponent,
    Human,
    BuiltIn,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct Note {
    pub(crate) turn: Option<u32>,
    pub(crate) message: String,
}

/// The end of a trace.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct Excerpt {
    pub(crate) passages: Vec<Passage>,
    /// Whether asking for more lines would give more.
    pub(crate) more: bool,
    /// The latest turn of which something has been dropped.
    pub(crate) forgotten: Option<u32>,
}

/// What was added to a trace in one go.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct Passage {
    pub(crate) id: u64,
    pub(crate) turn: u32,
    pub(crate) origin: Origin,
    pub(crate) text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Origin {
    Soar,
    Typed,
    Answer,
    Error,
    Finding,
    Lab,
}

/// What the map editor starts from.
#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct Drawings {
    /// The map as the game began, with its start cells.
    pub(crate) map: String,
    /// The board of the turn on show, with a start where each player is.
    pub(crate) board: String,
    /// The file that holds that map, if it is a drawn one.
    pub(crate) file: Option<String>,
}

/// A position as part of a scenario's case. The page keeps it, since the game may change before it
/// is saved.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Position {
    /// The board, the starts and the rules, as lines of TOML.
    pub(crate) keys: String,
    /// The other players, as they would be named where the lab was started.
    pub(crate) opponents: Vec<String>,
    /// The chosen player, if a command line can name it.
    pub(crate) player: Option<String>,
    pub(crate) left_out: Vec<String>,
}

/// A case that has been added to a scenario.
#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct SavedTest {
    pub(crate) file: String,
    /// The command line that runs the scenario, quoted for any shell.
    pub(crate) command: String,
    /// The built-in player that the command names, if it cannot name the chosen one.
    pub(crate) stand_in: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct Listing {
    pub(crate) folder: String,
    /// Where else one can go: up, and to the lab's other folders.
    pub(crate) elsewhere: Vec<Item>,
    pub(crate) items: Vec<Item>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct Item {
    pub(crate) name: String,
    pub(crate) path: String,
    pub(crate) folder: bool,
}

/// A memory, as the rows of a tree.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct Tree {
    pub(crate) rows: Vec<Row>,
    pub(crate) truncated: bool,
    /// The number of this episode, and of the latest.
    pub(crate) episode: Option<(u64, u64)>,
    pub(crate) why: Option<Why>,
}

/// Why an element is in working memory.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct Why {
    pub(crate) timetag: u64,
    pub(crate) element: Option<String>,
    pub(crate) reason: String,
    pub(crate) firings: Vec<Firing>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Firing {
    pub(crate) rule: String,
    pub(crate) location: Option<String>,
    pub(crate) preference: Option<String>,
    pub(crate) is_persistent: bool,
    pub(crate) matched: Vec<Matched>,
}

/// An element that a rule matched. If that has gone it has no timetag, and the text is the condition.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct Matched {
    pub(crate) timetag: Option<u64>,
    pub(crate) text: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct Rules {
    pub(crate) rows: Vec<RuleRow>,
    /// How many rules are left out.
    pub(crate) more: usize,
    pub(crate) source: Option<RuleSource>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct RuleRow {
    pub(crate) name: String,
    pub(crate) is_chunk: bool,
    /// How often it has fired. Soar keeps no count for a template.
    pub(crate) firings: Option<u64>,
    /// What reinforcement learning has made of it.
    pub(crate) value: Option<f64>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct RuleSource {
    pub(crate) name: String,
    pub(crate) location: Option<String>,
    pub(crate) text: String,
    /// How the rule was learnt, if it is a chunk.
    pub(crate) learning: Option<Learning>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Learning {
    Unrecorded { is_recording: bool },
    Recorded { conditions: Vec<LearntCondition>, actions: Vec<String>, rules: Vec<LearntFrom> },
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct LearntCondition {
    pub(crate) condition: String,
    /// The rule that tested it, and then those that lead from there to the result.
    pub(crate) rules: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct LearntFrom {
    pub(crate) name: String,
    pub(crate) location: Option<String>,
    /// Whether the agent has the rule, as it does not a justification or Soar's own work.
    pub(crate) is_loaded: bool,
    pub(crate) firings: usize,
    pub(crate) made_result: bool,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct Row {
    /// The attributes that lead to it, which outlast the identifiers on the way.
    pub(crate) path: String,
    pub(crate) depth: usize,
    pub(crate) attribute: String,
    pub(crate) value: String,
    /// Its timetag, if it is in working memory.
    pub(crate) timetag: Option<u64>,
    pub(crate) acceptable: bool,
    pub(crate) branch: Option<Branch>,
    pub(crate) hint: Option<String>,
    /// Whether it is new, or has something new directly under it while closed.
    pub(crate) changed: bool,
    /// The cell of the board that it is, or belongs to.
    pub(crate) cell: Option<[i64; 2]>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Branch {
    Open,
    Closed,
    /// It leads back to an object above it.
    Cycle,
}

/// The goal stack, and the operators that are proposed in one state.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct Operators {
    pub(crate) goals: Vec<Goal>,
    pub(crate) state: String,
    pub(crate) proposals: Vec<Proposal>,
    /// How many proposals are left out.
    pub(crate) more: usize,
    pub(crate) impasse: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct Goal {
    pub(crate) state: String,
    pub(crate) impasse: Option<String>,
    pub(crate) operator: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
pub(crate) struct Proposal {
    pub(crate) operator: String,
    pub(crate) selected: bool,
    pub(crate) probability: Option<f64>,
    /// Its preferences, each with the rule that made it.
    pub(crate) preferences: Vec<(String, String)>,
}

/// What an agent has that is in none of its files.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Work {
    pub(crate) chunks: usize,
    pub(crate) typed_rules: usize,
    pub(crate) learnt_values: usize,
    pub(crate) semantic_objects: u64,
    pub(crate) episodes: u64,
}

/// How far one rule matches.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Matches {
    pub(crate) rules: Vec<String>,
    pub(crate) rule: String,
    pub(crate) location: Option<String>,
    /// The rule's conditions, each with the number of matches that get past it.
    pub(crate) conditions: Vec<(String, u64)>,
    pub(crate) first_failing: Option<usize>,
    pub(crate) complete: u64,
}

#[test]
fn the_page_has_the_current_types() {
    let config = ts_rs::Config::new().with_large_int("number");
    let mut text = "// Generated from src/page.rs by `UPDATE_EXPECT=1 cargo test`.\n".to_owned();
    text += "import { Ending, Frame, Series, BoardLayout, Status } from \"./frame.js\";\n";
    let view = [View::decl, Settings::decl, WorkerDeath::decl, PlayerCondition::decl, Note::decl];
    let present = [Present::decl, Seated::decl, Work::decl, CaseView::decl, Expected::decl];
    let trace = [Excerpt::decl, Passage::decl, Origin::decl];
    let panes = [Tree::decl, Row::decl, Branch::decl, Operators::decl, Goal::decl, Proposal::decl];
    let rules =
        [Why::decl, Firing::decl, Matched::decl, Rules::decl, RuleRow::decl, RuleSource::decl];
    let chunks = [Learning::decl, LearntCondition::decl, LearntFrom::decl];
    let rest = [Matches::decl, Facts::decl, Controller::decl, Listing::decl, Item::decl];
    let saving = [Drawings::decl, Position::decl, SavedTest::decl];
    let host = [Host::decl, Runner::decl, LinkChanges::decl, LinkChange::decl];
    for declare in
        [&view[..], &host, &present, &trace, &panes, &rules, &chunks, &rest, &saving].concat()
    {
        text += &format!("export {}\n", declare(&config));
    }
    expect_test::expect_file!["../web/page.d.ts"].assert_eq(&text);
}
