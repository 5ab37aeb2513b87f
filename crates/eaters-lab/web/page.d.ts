// Generated from src/page.rs by `UPDATE_EXPECT=1 cargo test`.
import { Ending, Frame, Series, BoardLayout, Status } from "./frame.js";
export type View = { 
/**
 * A number that differs from one game to the next.
 */
gameId: number, 
/**
 * The name of the replay on show.
 */
replay: string | null, layout: BoardLayout, frame: Frame, 
/**
 * What the chosen player senses, or what the game's tracker works out for it.
 */
belief: unknown, last: number, series: Series[], ending: Ending | null, 
/**
 * How the players were doing at this turn. For an earlier turn it is empty until that is rebuilt.
 */
conditions: Array<PlayerCondition>, 
/**
 * What the controls act on, which is the present whatever turn is on show.
 */
present: Present, running: boolean, awaited: string | null, 
/**
 * The port for outside debuggers, and how many are attached.
 */
debugger: [number, number] | null, map: string, seed: string, settings: Settings, notice: string | null, 
/**
 * How the world's program has gone wrong.
 */
failure: string | null, 
/**
 * The breakpoint that the agents stand at.
 */
hit: string | null, death: WorkerDeath | null, case: CaseView | null, host: Host | null, };
export type Settings = { 
/**
 * The least time that a turn of a run takes, in milliseconds.
 */
pace: number, reloadOnSave: boolean, };
export type WorkerDeath = { message: string, 
/**
 * The player at fault, if it had a seat.
 */
seat: number | null, player: string | null, };
export type PlayerCondition = { name: string, label: string, kind: Controller, status: Status, atDepthLimit: boolean, 
/**
 * Whether it stands at an interrupt in an impasse, which is then among its findings.
 */
isStuckAtInterrupt: boolean, 
/**
 * Whether none of its rules uses the links, so that it is better run with no game.
 */
ignoresLinks: boolean, 
/**
 * The decisions that it has made since its last init.
 */
decisions: number, watchLevel: number, breakpoints: Record<string, string>[], 
/**
 * Why its files did not load when they were last read.
 */
loadError: string | null, 
/**
 * What `eaters check` would say, and then what went wrong in play.
 */
findings: Array<Note>, };
export type Note = { turn: number | null, message: string, };
export type Host = { port: number, runner: Runner, 
/**
 * Why it cannot be reached, and what to do about that.
 */
trouble: string | null, };
export type Runner = "nobody" | "lab" | "host" | "paused-host";
export type LinkChanges = { 
/**
 * The first of those decisions, unless this is how the links were when the lab first looked.
 */
first: number | null, last: number, input: Array<LinkChange>, output: Array<LinkChange>, };
export type LinkChange = { "kind": "added", "what": string } | { "kind": "removed", "what": string } | { "kind": "more", "what": number };
export type Present = { turn: number, isOver: boolean, players: Array<Seated>, 
/**
 * The turns on which something went wrong.
 */
flags: Array<number>, };
export type Seated = { name: string, label: string, kind: Controller, watchLevel: number, breakpoints: Record<string, string>[], };
export type Work = { chunks: number, typedRules: number, learntValues: number, semanticObjects: number, episodes: number, };
export type CaseView = { name: string, map: string, seed: string, 
/**
 * It is empty while the agent under test is not there to be examined.
 */
expected: Array<Expected>, };
export type Expected = { 
/**
 * What is expected, in words.
 */
wanted: string, 
/**
 * What has happened so far, in words.
 */
actual: string, 
/**
 * Whether it would be met if the game ended now.
 */
isMet: boolean, };
export type Excerpt = { passages: Array<Passage>, 
/**
 * Whether asking for more lines would give more.
 */
more: boolean, 
/**
 * The latest turn of which something has been dropped.
 */
forgotten: number | null, };
export type Passage = { id: number, turn: number, origin: Origin, text: string, };
export type Origin = "soar" | "typed" | "answer" | "error" | "finding" | "lab";
export type Tree = { rows: Array<Row>, truncated: boolean, 
/**
 * The number of this episode, and of the latest.
 */
episode: [number, number] | null, why: Why | null, };
export type Row = { 
/**
 * The attributes that lead to it, which outlast the identifiers on the way.
 */
path: string, depth: number, attribute: string, value: string, 
/**
 * Its timetag, if it is in working memory.
 */
timetag: number | null, acceptable: boolean, branch: Branch | null, hint: string | null, 
/**
 * Whether it is new, or has something new directly under it while closed.
 */
changed: boolean, 
/**
 * The cell of the board that it is, or belongs to.
 */
cell: [number, number] | null, };
export type Branch = "open" | "closed" | "cycle";
export type Operators = { goals: Array<Goal>, state: string, proposals: Array<Proposal>, 
/**
 * How many proposals are left out.
 */
more: number, impasse: string | null, };
export type Goal = { state: string, impasse: string | null, operator: string | null, };
export type Proposal = { operator: string, selected: boolean, probability: number | null, 
/**
 * Its preferences, each with the rule that made it.
 */
preferences: Array<[string, string]>, };
export type Why = { timetag: number, element: string | null, reason: string, firings: Array<Firing>, };
export type Firing = { rule: string, location: string | null, preference: string | null, isPersistent: boolean, matched: Array<Matched>, };
export type Matched = { timetag: number | null, text: string | null, };
export type Rules = { rows: Array<RuleRow>, 
/**
 * How many rules are left out.
 */
more: number, source: RuleSource | null, };
export type RuleRow = { name: string, isChunk: boolean, 
/**
 * How often it has fired. Soar keeps no count for a template.
 */
firings: number | null, 
/**
 * What reinforcement learning has made of it.
 */
value: number | null, };
export type RuleSource = { name: string, location: string | null, text: string, 
/**
 * How the rule was learnt, if it is a chunk.
 */
learning: Learning | null, };
export type Learning = { "kind": "unrecorded", isRecording: boolean, } | { "kind": "recorded", conditions: Array<LearntCondition>, actions: Array<string>, rules: Array<LearntFrom>, };
export type LearntCondition = { condition: string, 
/**
 * The rule that tested it, and then those that lead from there to the result.
 */
rules: Array<string>, };
export type LearntFrom = { name: string, location: string | null, 
/**
 * Whether the agent has the rule, as it does not a justification or Soar's own work.
 */
isLoaded: boolean, firings: number, madeResult: boolean, };
export type Matches = { rules: Array<string>, rule: string, location: string | null, 
/**
 * The rule's conditions, each with the number of matches that get past it.
 */
conditions: Array<[string, number]>, firstFailing: number | null, complete: number, };
export type Facts = { game: string, title: string, openSeats: boolean, maxSeats: number, maps: Array<[string, string]>, palette: BoardLayout | null, examples: Array<string>, builtIn: Array<string>, };
export type Controller = "soar" | "opponent" | "human" | "built-in";
export type Listing = { folder: string, 
/**
 * Where else one can go: up, and to the lab's other folders.
 */
elsewhere: Array<Item>, items: Array<Item>, };
export type Item = { name: string, path: string, folder: boolean, };
export type Drawings = { 
/**
 * The map as the game began, with its start cells.
 */
map: string, 
/**
 * The board of the turn on show, with a start where each player is.
 */
board: string, 
/**
 * The file that holds that map, if it is a drawn one.
 */
file: string | null, };
export type Position = { 
/**
 * The board, the starts and the rules, as lines of TOML.
 */
keys: string, 
/**
 * The other players, as they would be named where the lab was started.
 */
opponents: Array<string>, 
/**
 * The chosen player, if a command line can name it.
 */
player: string | null, leftOut: Array<string>, };
export type SavedTest = { file: string, 
/**
 * The command line that runs the scenario, quoted for any shell.
 */
command: string, 
/**
 * The built-in player that the command names, if it cannot name the chosen one.
 */
standIn: string | null, };
