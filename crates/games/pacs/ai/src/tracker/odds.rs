//! Chances, from the weights of the worlds and the habits of strong players. They rule nothing out.

use pacs_engine::{CellSet, Maze, PacId, View};

use super::deduction::{Deduction, EnemyPac};
use super::group::Group;
use super::spots::SpotTable;
use crate::belief::{Belief, Enemy, Place};
use crate::modes::Modes;

/// How often a strong player's pac uses SPEED, a given SWITCH or neither, once it is ready.
const HABITS: [f32; 3] = [0.9, 0.025, 0.05];

/// How many worlds of a group are drawn to estimate where it has eaten.
const SAMPLE: f32 = 128.0;

/// The chance given to what is possible, however unlikely it looks.
const SLIGHT: f32 = 1e-4;

/// What the chances carry over from turn to turn.
#[derive(Clone, Debug)]
pub(super) struct Odds {
    /// For each pac and then the team, the chance that it has entered each cell.
    visits: Vec<Vec<f32>>,
    modes: [[f32; Modes::COUNT]; PacId::COUNT],
}

impl Odds {
    pub(super) fn new(maze: &Maze) -> Self {
        Self {
            visits: vec![vec![0.1; maze.cell_count()]; PacId::COUNT + 1],
            modes: [[1.0; Modes::COUNT]; PacId::COUNT],
        }
    }

    /// The belief for a new turn. `unlocated` of the uncertain cells are empty, if that is known.
    pub(super) fn weigh(
        &mut self,
        maze: &Maze,
        deduction: &Deduction,
        view: &View,
        unlocated: Option<usize>,
    ) -> Belief {
        let mut alone = vec![1.0_f32; maze.cell_count()];
        for pac in &deduction.enemies {
            let visits = visits(&pac.group, &mut self.visits[pac.id.index()]);
            for (left, visit) in alone.iter_mut().zip(visits) {
                *left *= 1.0 - visit;
            }
        }
        let together = visits(&deduction.team, &mut self.visits[PacId::COUNT]);

        let (open, intact) = (deduction.ledger.open, deduction.ledger.intact);
        let mut chances = Vec::from_iter(maze.cells().map(|cell| {
            match (open.contains(cell), intact.contains(cell)) {
                (false, _) => 0.0,
                (true, true) => 1.0,
                (true, false) => {
                    alone[cell.index()].midpoint(1.0 - together[cell.index()]).clamp(0.01, 0.99)
                }
            }
        }));
        let uncertain = open - intact;
        if let Some(unlocated) = unlocated {
            calibrate(&mut chances, uncertain, uncertain.len().saturating_sub(unlocated) as f32);
        }
        let living = deduction.enemies.iter().filter(|pac| pac.alive);
        let enemies = living.map(|pac| self.enemy(maze, pac, deduction, view)).collect();
        let empty = CellSet::from_iter(maze.cells()) - open;
        Belief::new(maze, empty, intact, chances, enemies)
    }

    fn enemy(&mut self, maze: &Maze, pac: &EnemyPac, deduction: &Deduction, view: &View) -> Enemy {
        let possible = pac.states.iter().fold(Modes::NONE, |all, &modes| all | modes);
        let odds = &mut self.modes[pac.id.index()];
        *odds = next_modes(odds, possible);
        let mut shares = vec![SLIGHT; maze.cell_count()];
        for group in [&pac.group, &deduction.team] {
            spread(group, pac.id, &deduction.table, odds, &mut shares);
        }
        let cells = maze.cells().filter(|cell| !pac.states[cell.index()].is_empty());
        let total: f32 = cells.clone().map(|cell| shares[cell.index()]).sum();
        let places = cells.map(|cell| Place {
            cell,
            modes: pac.states[cell.index()],
            chance: shares[cell.index()] / total,
        });
        let in_sight = view.theirs.iter().any(|line| line.id == pac.id);
        Enemy::new(pac.id, in_sight, places.collect(), *odds)
    }
}

/// The chance that a group has entered each cell. Where merging has lost that detail, last
/// turn's chance stands in for it.
fn visits<'a>(group: &Group, chances: &'a mut [f32]) -> &'a [f32] {
    let (mut sure, mut approximate) = (vec![0.0_f32; chances.len()], vec![0.0_f32; chances.len()]);
    // A sample at even intervals of weight is enough, since the weights are guesses themselves.
    let mut passed = 0.5;
    for world in &group.worlds {
        let before = passed as u32;
        passed += world.weight * SAMPLE;
        let weight = if group.worlds.len() as f32 > SAMPLE {
            (passed as u32 - before) as f32 / SAMPLE
        } else {
            world.weight
        };
        if weight > 0.0 {
            for cell in world.must {
                sure[cell.index()] += weight;
            }
            for cell in world.may - world.must {
                approximate[cell.index()] += weight;
            }
        }
    }
    for (index, chance) in chances.iter_mut().enumerate() {
        *chance = (sure[index] + approximate[index] * chance.max(0.02)).min(1.0);
    }
    chances
}

/// Multiplies the odds of all `cells` by one factor, so that their chances add up to `total`.
fn calibrate(chances: &mut [f32], cells: CellSet, total: f32) {
    let scaled = |chance: f32, factor: f32| chance * factor / (chance * factor + 1.0 - chance);
    let (mut low, mut high) = (1e-5_f32, 1e5_f32);
    for _ in 0..20 {
        let factor = (low * high).sqrt();
        let sum: f32 = cells.iter().map(|cell| scaled(chances[cell.index()], factor)).sum();
        if sum < total {
            low = factor;
        } else {
            high = factor;
        }
    }
    for cell in cells {
        chances[cell.index()] = scaled(chances[cell.index()], low).clamp(SLIGHT, 1.0 - SLIGHT);
    }
}

fn next_modes(before: &[f32; Modes::COUNT], possible: Modes) -> [f32; Modes::COUNT] {
    let mut after = [0.0; Modes::COUNT];
    for index in Modes::ANY.indices() {
        let mode = Modes::at(index);
        let habits = if mode.meets(Modes::READY) { HABITS } else { [0.0, 0.0, 1.0] };
        for (next, habit) in [mode.sped(), mode.switched(), mode.ticked()].into_iter().zip(habits) {
            for next in (next & possible).indices() {
                after[next] += before[index] * habit;
            }
        }
    }
    let total = after.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    for index in possible.indices() {
        after[index] = after[index] / total + SLIGHT;
    }
    after
}

/// Adds each world's weight to the cells where it puts pac `id`, favouring likely modes.
fn spread(
    group: &Group,
    id: PacId,
    table: &SpotTable,
    odds: &[f32; Modes::COUNT],
    shares: &mut [f32],
) {
    let mut weights = vec![0.0; table.len()];
    for world in &group.worlds {
        weights[world.spots[id.index()].index()] += world.weight;
    }
    let mut likelihoods = Vec::new();
    for name in group.worlds.iter().map(|world| world.spots[id.index()]) {
        let weight = std::mem::take(&mut weights[name.index()]);
        if weight > 0.0 {
            likelihoods.clear();
            likelihoods.extend(
                table
                    .get(name)
                    .iter()
                    .map(|spot| spot.modes.indices().map(|i| odds[i]).sum::<f32>()),
            );
            let total = likelihoods.iter().sum::<f32>().max(SLIGHT);
            for (spot, likelihood) in table.get(name).iter().zip(&likelihoods) {
                shares[spot.cell.index()] += weight * likelihood / total;
            }
        }
    }
}
