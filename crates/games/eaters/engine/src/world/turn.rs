//! The rules of a turn.

use eaters_grid::{Color, Points, Position};

use super::World;
use crate::{
    action::{Action, Motion},
    board::Cell,
    eater::LastTurn,
    ending::{End, FoodRule},
    kind::KindId,
};

impl World {
    /// Plays one turn, given each eater's action in the order of [`eaters`](Self::eaters). An eater
    /// with no action stands still. Once the game is over, this does nothing.
    pub fn step(&mut self, actions: &[Action]) {
        self.step_with_landings(actions, |_| None);
    }

    /// Plays a turn as [`step`](Self::step) does, but `landing` may say where an eater lands after a
    /// collision. If it names no cell, or one that is not free, the seed decides as usual.
    pub fn step_with_landings(
        &mut self,
        actions: &[Action],
        mut landing: impl FnMut(Color) -> Option<Position>,
    ) {
        if self.is_over() {
            return;
        }
        // Eaters never block each other, so each can finish before the next begins.
        for index in 0..self.eaters.len() {
            self.act(index, actions.get(index).copied().unwrap_or_default());
        }
        for first in 0..self.eaters.len().saturating_sub(1) {
            let cell = self.eaters[first].position;
            if self.eaters[first + 1..].iter().any(|other| other.position == cell) {
                self.collide(cell, &mut landing);
            }
        }
        self.turn = self.turn.saturating_add(1);
        self.stock.expire(&mut self.board, self.turn);
        self.check_ending();
    }

    #[inline]
    fn act(&mut self, index: usize, action: Action) {
        let eater = &mut self.eaters[index];
        let from = eater.position;
        let mut bumped = false;
        if let Some(motion) = action.motion {
            let target = motion.target(from);
            bumped = self.board.is_wall(target);
            eater.facing = motion.direction();
            if bumped {
                eater.gain(self.rules.wall_penalty.into());
            } else {
                eater.position = target;
                if let Motion::Jump(_) = motion {
                    eater.gain(self.rules.jump_penalty.into());
                }
            }
        }
        eater.last_turn =
            LastTurn { action, from, reached: eater.position, bumped, collided: false };

        // One look at the cell rules out most of what could happen in it.
        let (cell, roles) = (self.board.get(eater.position).unwrap_or_default(), self.board.roles);
        if cell.holds_any(roles.underfoot) && action.motion.is_some() {
            self.use_all(index, roles.underfoot);
        }
        if cell.holds_any(roles.foods) && !action.dont_eat {
            self.use_all(index, roles.foods);
        }
        if action.open {
            self.open(index);
        }
        self.ends.add_if(action.stop_sim && self.rules.ending.stop_sim, End::StopSim);
    }

    /// The objects in an eater's cell that play a role.
    #[inline]
    fn under(&self, index: usize, role: Cell) -> impl Iterator<Item = KindId> + use<> {
        self.board.get(self.eaters[index].position).unwrap_or_default().only(role).kinds()
    }

    #[inline]
    fn use_all(&mut self, index: usize, role: Cell) {
        for kind in self.under(index, role) {
            self.use_one(index, kind);
        }
    }

    fn use_one(&mut self, index: usize, id: KindId) {
        let (eater, kind) = (&mut self.eaters[index], self.board.kind(id));
        eater.gain(kind.points_after(self.turn));
        if let Some(reward) = kind.reward.map(Points::from) {
            let wins = self.board.winning_box == Some(eater.position);
            eater.gain(if wins { reward } else { -reward });
        }
        if kind.consumed {
            self.stock.remove(&mut self.board, eater.position, id);
        }
    }

    #[cold]
    fn open(&mut self, index: usize) {
        let Some(id) = self.under(index, self.board.roles.boxes).next() else { return };
        let (at, kind) = (self.eaters[index].position, self.board.kind(id));
        let loses = kind.reward.is_some() && self.board.winning_box != Some(at);
        self.ends.add_if(kind.ends_game && !loses, End::WinningBox);
        if !kind.consumed {
            self.stock.mark_open(&mut self.board, at);
        }
        self.use_one(index, id);
    }

    /// The eaters in `cell` share their scores and are scattered.
    #[cold]
    fn collide(&mut self, cell: Position, landing: &mut dyn FnMut(Color) -> Option<Position>) {
        let group = || self.eaters.iter().filter(|eater| eater.position == cell);
        let total: i128 = group().map(|eater| i128::from(eater.score)).sum();
        let share = total.div_euclid(group().count() as i128) as Points;

        // An eater waits in the collision cell until it is placed, so nobody else can land there.
        for index in 0..self.eaters.len() {
            if self.eaters[index].position != cell {
                continue;
            }
            let (board, eaters) = (&self.board, &self.eaters);
            let is_free =
                |at| !board.is_wall(at) && eaters.iter().all(|eater| eater.position != at);
            let returns =
                |at| at == cell && !eaters[..index].iter().any(|eater| eater.position == cell);
            let destination = landing(eaters[index].color)
                .filter(|&at| is_free(at) || returns(at))
                .or_else(|| self.layout.floor.pick(&mut self.teleport_dice, is_free))
                .unwrap_or(cell);

            let eater = &mut self.eaters[index];
            eater.position = destination;
            eater.score = share;
            eater.last_turn.collided = true;
            if !eater.last_turn.action.dont_eat {
                self.use_all(index, self.board.roles.foods);
            }
        }
    }

    #[inline]
    fn check_ending(&mut self) {
        let ending = &self.rules.ending;
        if self.stock.food() == 0 {
            let ends = match ending.food {
                FoodRule::PlayOn => false,
                FoodRule::End => true,
                FoodRule::EndIfAny => self.layout.had_food,
            };
            self.ends.add_if(ends, End::FoodGone);
        }
        if let Some(goal) = ending.winning_score {
            self.ends
                .add_if(self.eaters.iter().any(|eater| eater.score >= goal), End::WinningScore);
        }
        self.ends.add_if(ending.points_gone && self.points_left() == 0, End::PointsGone);
        self.ends.add_if(ending.boxes_open && self.stock.closed_boxes() == 0, End::BoxesOpen);
        self.ends.add_if(self.turn >= ending.turns.unwrap_or(u32::MAX), End::TurnLimit);
    }
}
