//! A bot of ordered rules: each pac keeps the first action that a rule gives it.

use std::collections::VecDeque;

use std::time::Instant;

use pacs_engine::{Action, Cell, CellSet, Maze, Orders, Pac, Player, View};

use super::chart::turns;
use super::duel::{Bout, actions, cells, collide, hunt};
use super::situation::{FIGHTING_RANGE, Memory, Sighting, Situation};
use crate::tracker::Effort;

/// An action is safe if the chance that an enemy can punish it is below this.
const TOLERANCE: f32 = 0.15;

/// Within these many steps, a super pellet or a killer puts off SPEED.
const SUPER_NEARBY: u16 = 2;
const KILLER_NEARBY: u16 = 3;

/// A super pellet is given up to an enemy that is this many steps nearer.
const HEAD_START: u16 = 2;

/// Discount factors of a pellet's score: for each step away, if it is in a dead end, if a teammate is
/// nearer, and if it is on a route already given out.
const PER_STEP: f32 = 0.88;
const IN_DEAD_END: f32 = 0.7;
const TEAMMATE_NEARER: f32 = 0.6;
const CLAIMED: f32 = 0.02;

/// How many steps of a route are claimed.
const CLAIM_STEPS: u16 = 10;

/// Plays by rules, in this order: kill a cornered enemy; get out of a trap; use SPEED; fetch the
/// super pellets; gather pellets; and failing all those, flee or fight.
///
/// Every action is first checked against the teammates' moves and the tracker's possible killers.
#[derive(Clone, Debug, Default)]
pub struct Heuristic(Memory);

impl Heuristic {
    /// A bot at the start of a game, whose tracker works this hard.
    pub fn new(effort: Effort) -> Self {
        Self(Memory::new(effort))
    }
}

impl Player for Heuristic {
    fn orders(&mut self, maze: &Maze, view: &View) -> Orders {
        self.0.turn(maze, view, None, decide)
    }

    fn orders_by(&mut self, maze: &Maze, view: &View, deadline: Instant) -> Orders {
        self.0.turn(maze, view, Some(deadline), decide)
    }
}

fn decide(situation: &Situation<'_>) -> Vec<Action> {
    let mut team = Team::new(situation);
    team.each(Team::attack);
    team.each(Team::defend);
    team.each(Team::speed);
    team.fetch_supers();
    team.gather();
    team.each(Team::flee_or_fight);
    team.members.iter().map(|member| member.action.unwrap_or(Action::STAND)).collect()
}

struct Member {
    pac: Pac,
    denied: Option<Cell>,
    enemies: Vec<Sighting>,
    /// All that it can do, each with the chance that an enemy can then kill or corner it.
    risks: Vec<(Action, f32)>,
    action: Option<Action>,
}

struct Team<'a> {
    at: &'a Situation<'a>,
    members: Vec<Member>,
    /// The cells on routes already given out.
    claimed: CellSet,
}

impl<'a> Team<'a> {
    fn new(at: &'a Situation<'a>) -> Self {
        let members = at.pacs.iter().map(|ours| {
            let (pac, enemies) = (ours.pac, at.enemies_near(ours.pac.cell, FIGHTING_RANGE));
            let risk = |action| {
                enemies
                    .iter()
                    .map(|enemy| enemy.chance * peril(at, (&pac, action), &enemy.pac))
                    .sum()
            };
            let risks =
                actions(at.maze, &pac).into_iter().map(|action| (action, risk(action))).collect();
            Member { pac, denied: ours.denied, enemies, risks, action: None }
        });
        Self { at, members: members.collect(), claimed: CellSet::EMPTY }
    }

    fn idle(&self) -> impl Iterator<Item = usize> {
        (0..self.members.len()).filter(|&index| self.members[index].action.is_none())
    }

    fn each(&mut self, rule: fn(&Self, usize) -> Option<Action>) {
        for index in 0..self.members.len() {
            self.members[index].action = self.members[index].action.or_else(|| rule(self, index));
        }
    }

    /// The actions, with their risks, that get in the way of no action already given.
    fn free(&self, index: usize) -> impl Iterator<Item = (Action, f32)> {
        let member = &self.members[index];
        member.risks.iter().copied().filter(move |&(action, _)| {
            self.members.iter().enumerate().filter(|(other, _)| *other != index).all(
                |(_, other)| {
                    other
                        .action
                        .is_none_or(|theirs| !collide((&member.pac, action), (&other.pac, theirs)))
                },
            )
        })
    }

    fn safe(&self, index: usize) -> impl Iterator<Item = Action> {
        self.free(index).filter(|&(_, risk)| risk < TOLERANCE).map(|(action, _)| action)
    }

    /// The safe walk that ends nearest to `goal`, if it gets nearer at all.
    fn approach(&self, index: usize, goal: Cell) -> Option<Action> {
        let gap = |cell: &Cell| self.at.chart.distance(*cell, goal);
        let now = gap(&self.members[index].pac.cell);
        let walks = self
            .safe(index)
            .filter_map(|action| Some((action, cells(&action).iter().map(gap).min()?)));
        let worth = |action: &Action| {
            cells(action).iter().map(|&cell| 0.01 + self.at.worth(cell)).sum::<f32>()
        };
        let nearer = walks.filter(|&(_, gap)| gap < now);
        nearer
            .min_by(|a, b| a.1.cmp(&b.1).then(worth(&b.0).total_cmp(&worth(&a.0))))
            .map(|(action, _)| action)
    }

    /// Closes in on an enemy that cannot get away, switching first if need be.
    fn attack(&self, index: usize) -> Option<Action> {
        let Member { pac, enemies, .. } = &self.members[index];
        let known = enemies.iter().filter(|enemy| enemy.chance > 0.7).map(|enemy| enemy.pac);
        let caught =
            known.filter_map(|prey| Some((hunt(self.at.maze, self.at.chart, pac, &prey)?, prey)));
        let (_, prey) = caught.min_by_key(|&(turns, _)| turns)?;
        if pac.kind.beats(prey.kind) {
            self.approach(index, prey.cell)
        } else {
            self.safe(index).find(|&action| action == Action::Switch(prey.kind.predator()))
        }
    }

    /// Once a killer can strike, switches to the type that kills it, unless the pac is in the open
    /// and the killer could only switch in turn. A pac that cannot switch is left to flee or wait.
    fn defend(&self, index: usize) -> Option<Action> {
        let pac = &self.members[index].pac;
        let killer = self
            .killers(index)
            .min_by_key(|killer| self.at.chart.distance(killer.cell, pac.cell))?;
        let can_strike = turns(killer.timers, self.at.chart.distance(killer.cell, pac.cell)) <= 1;
        let cornered = self.at.chart.in_dead_end(pac.cell)
            || killer.timers.is_fast()
            || !killer.timers.is_ready();
        let switch = Action::Switch(killer.kind.predator());
        self.safe(index).find(|&action| can_strike && cornered && action == switch)
    }

    /// The likely enemies whose type beats the pac's.
    fn killers(&self, index: usize) -> impl Iterator<Item = Pac> {
        let Member { pac, enemies, .. } = &self.members[index];
        enemies
            .iter()
            .filter(|enemy| enemy.chance > 0.3 && enemy.pac.kind.beats(pac.kind))
            .map(|enemy| enemy.pac)
    }

    /// Uses SPEED, unless a super pellet is a step away or the cooldown may be needed for a SWITCH.
    fn speed(&self, index: usize) -> Option<Action> {
        let distance = |cell: Cell| self.at.chart.distance(self.members[index].pac.cell, cell);
        let near_super = self.at.view.supers.iter().any(|cell| distance(cell) <= SUPER_NEARBY);
        let in_danger = self.killers(index).any(|killer| distance(killer.cell) <= KILLER_NEARBY);
        self.safe(index).find(|&action| action == Action::Speed && !near_super && !in_danger)
    }

    /// Sends the nearest pac to each super pellet that no enemy is sure to reach first.
    fn fetch_supers(&mut self) {
        let mut races = Vec::new();
        for goal in self.at.view.supers {
            let time = |pac: &Pac| self.at.chart.distance(pac.cell, goal);
            for (index, member) in self.members.iter().enumerate() {
                let rivals =
                    self.at.enemies_near(goal, time(&member.pac).saturating_sub(HEAD_START));
                if rivals.iter().map(|rival| rival.chance).sum::<f32>() < 0.6 {
                    races.push((time(&member.pac), goal, index));
                }
            }
        }
        races.sort_unstable();
        let mut sent = Vec::new();
        for (_, goal, index) in races {
            if !sent.contains(&index) && self.claimed.insert(goal) {
                sent.push(index);
                self.members[index].action =
                    self.members[index].action.or_else(|| self.approach(index, goal));
            }
        }
    }

    /// Gives the best route of any idle pac to that pac, claims its cells, and repeats.
    fn gather(&mut self) {
        loop {
            let harvests =
                self.idle().flat_map(|index| self.safe(index).map(move |action| (index, action)));
            let harvests = harvests
                .filter_map(|(index, action)| Some((index, action, self.harvest(index, action)?)));
            let best = harvests.max_by(|(.., (a, _)), (.., (b, _))| a.total_cmp(b));
            let Some((index, action, (_, route))) = best else {
                return;
            };
            self.members[index].action = Some(action);
            self.claimed |= route;
        }
    }

    /// What the pellet on `cell` is worth to one pac. Super pellets have a rule of their own.
    fn score(&self, index: usize, cell: Cell) -> f32 {
        let (chart, from) = (self.at.chart, self.members[index].pac.cell);
        let is_nearer =
            |other: &Member| chart.distance(other.pac.cell, cell) < chart.distance(from, cell);
        let drawbacks = [
            (self.claimed.contains(cell), CLAIMED),
            (chart.in_dead_end(cell) && !chart.in_dead_end(from), IN_DEAD_END),
            (self.members.iter().any(is_nearer), TEAMMATE_NEARER),
        ];
        let mut score = self.at.worth(cell).min(2.0);
        for (applies, discount) in drawbacks {
            if applies {
                score *= discount;
            }
        }
        score
    }

    /// The score and cells of the best shortest route that starts with a walk. It turns back only
    /// at the tip of a dead end, and does not retry a step that was just blocked.
    fn harvest(&self, index: usize, action: Action) -> Option<(f32, CellSet)> {
        let Member { pac, denied, .. } = &self.members[index];
        let walk = cells(&action);
        let end = *walk.last()?;
        if walk.first().copied() == *denied {
            return None;
        }
        let route = CellSet::from_iter(walk.iter().copied());
        let score =
            walk.iter().rev().fold(0.0, |later, &cell| self.score(index, cell) + PER_STEP * later);
        let weight = if pac.timers.is_fast() { PER_STEP * PER_STEP } else { PER_STEP };

        let at_tip = self.at.maze.neighbours(end).len() == 1;
        let mut met =
            if at_tip { CellSet::from_iter([end]) } else { route | CellSet::from_iter([pac.cell]) };
        let mut best = (score, route);
        let mut queue = VecDeque::from([(end, score, weight, route, 0)]);
        while let Some((cell, score, weight, route, steps)) = queue.pop_front() {
            for &next in self.at.maze.neighbours(cell).iter().filter(|&&next| met.insert(next)) {
                let (mut score, mut route) = (score, route);
                if !route.contains(next) {
                    score += weight * self.score(index, next);
                }
                if steps < CLAIM_STEPS {
                    route.insert(next);
                }
                if score > best.0 {
                    best = (score, route);
                }
                queue.push_back((next, score, weight * PER_STEP, route, steps + 1));
            }
        }
        Some(best)
    }

    /// Takes the least risk, and among equal risks gets furthest from the killers.
    fn flee_or_fight(&self, index: usize) -> Option<Action> {
        let room = |action: &Action| {
            let end = cells(action).last().copied().unwrap_or(self.members[index].pac.cell);
            let gap =
                self.killers(index).map(|killer| self.at.chart.distance(killer.cell, end)).min();
            (gap, cells(action).len())
        };
        self.free(index)
            .min_by(|a, b| a.1.total_cmp(&b.1).then(room(&b.0).cmp(&room(&a.0))))
            .map(|(action, _)| action)
    }
}

/// The peril of an action is 1 if `enemy` has a reply that kills our pac, less if it can only corner
/// it, and otherwise 0.
fn peril(at: &Situation<'_>, ours: (&Pac, Action), enemy: &Pac) -> f32 {
    let perils =
        actions(at.maze, enemy).into_iter().map(|reply| match at.ring.bout(ours, (enemy, reply)) {
            Bout::Lost => 1.0,
            Bout::Open { ours, theirs, .. }
                if hunt(at.maze, at.chart, &theirs, &ours).is_some() =>
            {
                0.4
            }
            Bout::Open { .. } | Bout::Won => 0.0,
        });
    perils.fold(0.0, f32::max)
}
