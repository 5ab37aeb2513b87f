use std::{
    cell::Cell,
    ops::ControlFlow,
    sync::Arc,
    time::{Duration, Instant},
};

use eaters_arena::{
    AnyAction, AnySetup, GameName, Match, Options, Pause, Player, PlayerKind, Source,
    process::Overseer,
};
use eaters_engine::{Action, Direction, Rules, Seed};
use eaters_game::{Seat, Status};
use eaters_soar::{Eaters, Setup};

use crate::EASTWARD;

fn setup(drawing: &str) -> AnySetup {
    AnySetup::new::<Eaters>(Setup::new(drawing.parse().unwrap(), Rules::default()))
}

fn agent(rules: &str) -> Player {
    Player::new("agent", PlayerKind::Soar(Source::Text(rules.to_owned())))
}

fn debugged(drawing: &str) -> Match {
    let options = Options { debugging: true, ..Options::default() };
    let mut game = Match::new(&setup(drawing), Seed(0), options).unwrap();
    game.join(agent(EASTWARD)).unwrap();
    game
}

#[test]
fn players_come_and_go_mid_game_and_a_name_can_be_used_again() {
    let mut game =
        Match::new(&setup("@.....\n######\n@....."), Seed(0), Options::default()).unwrap();
    game.join(agent(EASTWARD)).unwrap();
    game.play(2).unwrap();
    game.join(agent(EASTWARD)).unwrap();
    game.play(1).unwrap();
    assert_eq!(game.game().to_string(), ".@.@..\n######\n......\n");

    game.leave(Seat(0)).unwrap();
    assert!(game.join(agent("sp {broken")).is_err());
    assert_eq!(game.game().get::<Eaters>().0.eaters().len(), 1);
    let seat = game.join(agent(EASTWARD)).unwrap();
    game.play(1).unwrap();
    assert_eq!(game.game().to_string(), ".@@...\n######\n......\n");
    assert_eq!(game.agent(seat).unwrap().name(), "red");
    assert_eq!(game.agent(seat).unwrap().take_printed(), "go ");
}

#[test]
fn a_hundred_resets_and_reloads_each_give_the_first_game() {
    let (setup, mut options) = (setup("@nbn.n"), Options::default());
    options.trace = Some(1);
    let mut game = Match::new(&setup, Seed(0), options).unwrap();
    let seat = game.join(agent(EASTWARD)).unwrap();
    let mut games = Vec::new();
    for _ in 0..100 {
        let agent = game.agent(seat).unwrap();
        agent.take_printed();
        game.play(10).unwrap();
        games.push((game.outcome().unwrap(), agent.take_printed()));
        game.restart(&setup, Seed(0)).unwrap();
        game.reload(seat, soar_sml::host::ExcisedRules::Restore).unwrap();
    }
    assert_eq!(games[0].0.standings[0].score, 25.into());
    assert!(games.iter().all(|game| *game == games[0]), "{:?}\n{:?}", games[0], games[1]);
}

#[test]
fn a_debuggers_commands_move_the_world() {
    let mut game = debugged("@.....");
    let agent = game.agent(Seat(0)).unwrap();
    let mut turn_after = |line: &str| {
        let heard = agent.execute_with(line, |event| {
            game.handle_event(event).unwrap();
            ControlFlow::Continue(())
        });
        heard.unwrap();
        (game.game().turn(), game.game().get::<Eaters>().0.eaters()[0].position().x)
    };
    assert_eq!(turn_after("step"), (0, 0), "the first step only selects an operator");
    assert_eq!(turn_after("step"), (1, 1));
    assert_eq!(turn_after("init-soar"), (1, 1));
    assert_eq!(turn_after("run 3"), (3, 3));
}

#[test]
fn under_a_debugger_the_depth_limit_pauses_the_game() {
    let mut game = debugged("@.");
    assert_eq!(game.play(500).unwrap(), Pause::DepthLimit(Seat(0)));
    assert_eq!(game.end(), None);
}

#[test]
fn a_human_does_what_was_pressed_once() {
    let mut game = Match::new(&setup("@..."), Seed(0), Options::default()).unwrap();
    let seat = game.join(Player::new("me", PlayerKind::Human)).unwrap();
    game.press(seat, AnyAction::new(GameName::Eaters, Action::go(Direction::East)));
    game.play(3).unwrap();
    assert_eq!((game.game().to_string().as_str(), game.game().turn()), (".@..\n", 3));
}

/// Adds up the time during which an agent is said to be at work.
#[derive(Default)]
struct Meter {
    since: Cell<Option<Instant>>,
    total: Cell<Duration>,
}

impl Overseer for Meter {
    fn set_active(&self, seat: Option<Seat>, _: Option<u32>) {
        if let Some(started) = self.since.replace(seat.map(|_| Instant::now())) {
            self.total.update(|total| total + started.elapsed());
        }
    }
}

#[test]
fn checking_and_diagnosing_an_agent_take_none_of_its_time() {
    let setup = setup("@.");
    #[expect(clippy::arc_with_non_send_sync, reason = "a real overseer has a thread of its own")]
    let meter = Arc::new(Meter::default());
    let charged = &meter.total;
    let game = Match::new(&setup, Seed(0), Options::default()).unwrap();
    let mut game = game.overseen_by(Arc::clone(&meter));
    let seat = game.join(agent(EASTWARD)).unwrap();
    game.play(30).unwrap();
    assert!(charged.get() > Duration::ZERO);
    // A busy machine can hold up one try, but not all of them.
    assert!((0..20).any(|_| {
        charged.take();
        let start = Instant::now();
        game.check(seat, &setup).unwrap();
        assert!(game.standing(seat).unwrap().diagnosis().is_some());
        charged.get() < start.elapsed() / 20
    }));
}

#[test]
fn a_tank_that_stalls_within_a_turn_gets_the_same_diagnosis_in_a_debugger() {
    let forward = "sp {propose (state <s> ^io.input-link.blocked.forward no) --> (<s> ^operator.name move)}
        sp {apply (state <s> ^operator.name move ^io.output-link <out>) --> (<out> ^move.direction forward)}
        sp {tidy (state <s> ^operator ^io.output-link <out>) (<out> ^move <m>) (<m> ^status)
        --> (<out> ^move <m> -)}";
    for rules in
        [forward, "sp {never (state <s> ^io.input-link.clock -1) --> (<s> ^operator.name a)}"]
    {
        let standing = |debugging| {
            let options = Options { debugging, grace_turns: 20, ..Options::default() };
            let mut game =
                Match::new(&AnySetup::usual(GameName::TankSoar), Seed(7), options).unwrap();
            let tank = Player::new("tank", PlayerKind::Soar(Source::Text(rules.to_owned())));
            let seat = game.join(tank).unwrap();
            let pause = game.play(30).unwrap();
            assert_eq!(pause == Pause::DepthLimit(seat), debugging);
            game.standing(seat).unwrap()
        };
        let in_debugger = standing(true);
        assert_eq!(in_debugger.status, Status::Stalled);
        assert_eq!(in_debugger.findings, standing(false).findings);
    }
}

#[test]
fn an_interrupt_is_put_down_to_its_agent_and_its_rule() {
    let options = Options { debugging: true, ..Options::default() };
    let mut game = Match::new(&AnySetup::usual(GameName::Eaters), Seed(7), options).unwrap();
    game.join(agent(EASTWARD)).unwrap();
    game.join(agent("sp {stop (state <s> ^superstate nil) --> (interrupt)}")).unwrap();
    assert_eq!(game.play(5).unwrap(), Pause::Interrupted);
    let interrupts = game.take_interrupts().unwrap();
    let told: Vec<_> = interrupts.iter().map(ToString::to_string).collect();
    assert_eq!(told, ["blue interrupted the run, in the rule stop."]);
    assert_eq!(game.take_interrupts().unwrap(), []);
}
