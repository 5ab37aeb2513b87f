//! The input link.

use eaters_grid::{Dice, Stream};
use soar_sml::{Agent, Constant, InputId, InputLink, InputWme, Result};
use tanksoar_engine::{
    Action, Cell, Color, Column, Direction, Echo, Object, Points, Position, Seed, Side, View,
};

/// Keeps one agent's input link in step with what its tank senses.
///
/// A value gets a new time tag when it changes. Besides, all of `^blocked` does after a move or a
/// change of facing, the radar's cells after a change of cell or facing, a score whenever points
/// were gained or lost, and everything after a respawn. `^clock` and `^random` always do.
#[derive(Debug)]
pub struct Sensors {
    dice: Dice,
    shown: Option<Shown>,
}

impl Sensors {
    /// Sensors for the tank of a colour, whose `^random` the seed fixes.
    pub fn new(seed: Seed, color: Color) -> Self {
        Self { dice: seed.dice(Stream::Player(color)), shown: None }
    }

    /// Shows `view` to the agent, from its next input phase. The link is built on the first call,
    /// and again after each `init-soar`.
    pub fn show(&mut self, agent: &Agent, view: &View<'_>) -> Result<()> {
        let link = agent.input();
        // An `init-soar` empties the link and gives it a new root.
        self.shown.take_if(|shown| shown.own.id != link.root());
        let has_respawned =
            |shown: &mut Shown| shown.turn != view.turn() && view.me().last_turn().respawned;
        if let Some(shown) = self.shown.take_if(has_respawned) {
            shown.remove(link)?;
        }
        let shown = match &mut self.shown {
            Some(shown) => shown,
            none => none.insert(Shown::new(link, view)?),
        };
        shown.update(link, view, self.dice.fraction())
    }
}

/// An object whose attributes are always the same, and have constant values.
#[derive(Debug)]
struct Values {
    id: InputId,
    shown: Vec<(Constant<'static>, InputWme)>,
}

impl Values {
    fn new(id: InputId) -> Self {
        Self { id, shown: Vec::new() }
    }

    /// Replaces the values that have changed, or all of them if they are to `blink`.
    fn show(
        &mut self,
        link: InputLink<'_>,
        values: &[(&str, Constant<'static>)],
        blink: bool,
    ) -> Result<()> {
        for (index, &(attribute, value)) in values.iter().enumerate() {
            match self.shown.get_mut(index) {
                None => self.shown.push((value, link.add(self.id, attribute, value)?)),
                Some((shown, wme)) if blink || *shown != value => {
                    *shown = value;
                    link.replace(*wme, value)?;
                }
                Some(_) => {}
            }
        }
        Ok(())
    }
}

/// What is on the link.
#[derive(Debug)]
struct Shown {
    turn: u32,
    pose: (Position, Direction),
    own: Values,
    ticking: Values,
    blocked: Values,
    incoming: Values,
    rwaves: Values,
    smell: Values,
    scores: Scores,
    /// The elements that hold those objects.
    objects: Vec<InputWme>,
    radar: Option<Radar>,
}

impl Shown {
    /// The objects, with nothing in them yet.
    fn new(link: InputLink<'_>, view: &View<'_>) -> Result<Self> {
        let mut objects = Vec::new();
        let mut object = |name| -> Result<InputId> {
            let (id, wme) = link.add_id(link.root(), name)?;
            objects.push(wme);
            Ok(id)
        };
        Ok(Self {
            turn: view.turn(),
            pose: (view.me().position(), view.me().facing()),
            own: Values::new(link.root()),
            ticking: Values::new(link.root()),
            blocked: Values::new(object("blocked")?),
            incoming: Values::new(object("incoming")?),
            rwaves: Values::new(object("rwaves")?),
            smell: Values::new(object("smell")?),
            scores: Scores { id: object("current-score")?, shown: Default::default() },
            objects,
            radar: None,
        })
    }

    fn update(&mut self, link: InputLink<'_>, view: &View<'_>, random: f64) -> Result<()> {
        let (me, is_new_turn) = (view.me(), view.turn() != self.turn);
        let has_tried_to_move = is_new_turn && me.last_turn().action.movement.is_some();
        let pose = (me.position(), me.facing());
        let (has_turned, has_new_pose) = (pose.1 != self.pose.1, pose != self.pose);
        self.turn = view.turn();
        self.pose = pose;

        self.own.show(link, &own_values(view), false)?;
        self.ticking.show(
            link,
            &[("clock", view.turn().into()), ("random", random.into())],
            true,
        )?;
        let blocked = by_side(|side| view.is_blocked(side));
        self.blocked.show(link, &blocked, has_tried_to_move || has_turned)?;
        self.incoming.show(link, &by_side(|side| view.has_incoming(side)), false)?;
        self.rwaves.show(link, &by_side(|side| view.has_rwaves(side)), false)?;
        self.smell.show(link, &smell_values(view), false)?;
        self.scores.show(link, view, is_new_turn)?;

        match (&mut self.radar, me.has_radar_on()) {
            (Some(radar), true) => radar.show(link, view, has_new_pose),
            (none, true) => none.insert(Radar::new(link)?).show(link, view, true),
            (radar, false) => radar.take().map_or(Ok(()), |radar| link.remove(radar.wme)),
        }
    }

    fn remove(self, link: InputLink<'_>) -> Result<()> {
        let values = self.own.shown.into_iter().chain(self.ticking.shown).map(|(_, wme)| wme);
        for wme in values.chain(self.objects).chain(self.radar.map(|radar| radar.wme)) {
            link.remove(wme)?;
        }
        Ok(())
    }
}

fn yes_or_no(holds: bool) -> Constant<'static> {
    Constant::String(if holds { "yes" } else { "no" })
}

pub(crate) fn smell_values(view: &View<'_>) -> [(&'static str, Constant<'static>); 2] {
    match view.smell() {
        Some((color, distance)) => [("color", color.name().into()), ("distance", distance.into())],
        None => [("color", "none".into()), ("distance", "none".into())],
    }
}

pub(crate) fn by_side(holds: impl Fn(Side) -> bool) -> [(&'static str, Constant<'static>); 4] {
    Side::ALL.map(|side| (side.name(), yes_or_no(holds(side))))
}

pub(crate) fn own_values(view: &View<'_>) -> [(&'static str, Constant<'static>); 15] {
    let me = view.me();
    let on_or_off = |is_on| Constant::String(if is_on { "on" } else { "off" });
    [
        ("x", me.position().x.into()),
        ("y", me.position().y.into()),
        ("direction", me.facing().name().into()),
        ("my-color", me.color().name().into()),
        ("health", me.health().into()),
        ("energy", me.energy().into()),
        ("missiles", me.missiles().into()),
        ("shield-status", on_or_off(me.has_shields_on())),
        ("radar-status", on_or_off(me.has_radar_on())),
        ("radar-setting", me.radar_setting().into()),
        ("radar-distance", view.radar_distance().into()),
        ("energyrecharger", yes_or_no(view.ground() == Cell::EnergyCharger)),
        ("healthrecharger", yes_or_no(view.ground() == Cell::HealthCharger)),
        ("resurrect", yes_or_no(me.last_turn().respawned)),
        ("sound", view.sound().map_or("silent", Side::name).into()),
    ]
}

/// `^current-score`, whose tanks come and go.
#[derive(Debug)]
struct Scores {
    id: InputId,
    shown: [Option<(Points, InputWme)>; Color::ALL.len()],
}

impl Scores {
    fn show(&mut self, link: InputLink<'_>, view: &View<'_>, is_new_turn: bool) -> Result<()> {
        for (color, shown) in Color::ALL.into_iter().zip(&mut self.shown) {
            let score = view.score_of(color);
            let blink = is_new_turn && view.has_scored(color);
            if let Some((_, wme)) = shown.take_if(|(old, _)| blink || Some(*old) != score) {
                link.remove(wme)?;
            }
            if let (None, Some(score)) = (&shown, score) {
                *shown = Some((score, link.add(self.id, color.name(), score)?));
            }
        }
        Ok(())
    }
}

const RADAR_CELLS: usize = (Action::MAX_POWER as usize + 1) * Column::ALL.len();

#[derive(Debug)]
struct Radar {
    id: InputId,
    wme: InputWme,
    /// The cells that are shown, by distance and then by column.
    cells: [Option<(Echo, InputWme)>; RADAR_CELLS],
}

impl Radar {
    fn new(link: InputLink<'_>) -> Result<Self> {
        let (id, wme) = link.add_id(link.root(), "radar")?;
        Ok(Self { id, wme, cells: [None; RADAR_CELLS] })
    }

    /// Replaces the cells that have changed, or all of them if they are to `blink`.
    fn show(&mut self, link: InputLink<'_>, view: &View<'_>, blink: bool) -> Result<()> {
        let mut echoes = [None; RADAR_CELLS];
        for echo in view.radar() {
            echoes[usize::from(echo.distance) * Column::ALL.len() + echo.column as usize] =
                Some(echo);
        }
        for (shown, echo) in self.cells.iter_mut().zip(echoes) {
            if let Some((_, wme)) = shown.take_if(|(old, _)| blink || Some(*old) != echo) {
                link.remove(wme)?;
            }
            if let (None, Some(echo)) = (&shown, echo) {
                let (cell, wme) = link.add_id(self.id, echo.object.name())?;
                link.add(cell, "distance", echo.distance)?;
                link.add(cell, "position", echo.column.name())?;
                if let Object::Tank(color) = echo.object {
                    link.add(cell, "color", color.name())?;
                }
                *shown = Some((echo, wme));
            }
        }
        Ok(())
    }
}
