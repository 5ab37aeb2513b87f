use eaters_arena::{
    AnyAction, AnySetup, GameName, Match, Options, Roster,
    replay::{Entry, Opening, Playback, Recorder},
};
use eaters_engine::{Action, Direction, Newcomer, Rules, Seed, Stream};
use eaters_game::{Game, Seat};
use eaters_soar::{Eaters, Setup};

/// A game of random actions, joins and leaves on a small, crowded map, and its replay.
fn chaos(seed: Seed) -> (Eaters, Vec<u8>) {
    let setup = Setup::new(
        "#######\n#@nbdD#\n#mp12i#\n#rnnbr#\n#######".parse().unwrap(),
        Rules::default(),
    );
    let mut recorder = Recorder::begin(
        Vec::new(),
        &Opening::new(&AnySetup::new::<Eaters>(setup.clone()), seed, None),
    )
    .unwrap();
    let mut world = Eaters::start(&setup, seed).unwrap();
    let mut dice = seed.dice(Stream::Player(eaters_engine::Color::Red));
    while world.turn() < 12 && world.end().is_none() {
        let entry = match (dice.below(6), world.seats()) {
            (0 | 1, ..7) => {
                world.join(&Newcomer::default()).unwrap();
                Entry::Join { player: "any \"one\"\n".into(), start_options: Default::default() }
            }
            (2, 3..) => {
                world.leave(Seat(1)).unwrap();
                Entry::Leave(Seat(1))
            }
            (_, seats) => {
                let mut action = |_| {
                    let way = Direction::ALL[dice.below(4)];
                    [Action::go(way), Action::jump(way), Action::go(way).and_open()][dice.below(3)]
                };
                let actions: Vec<_> = (0..seats).map(&mut action).collect();
                world.step(&actions);
                Entry::Turn(
                    actions
                        .into_iter()
                        .map(|action| AnyAction::new(GameName::Eaters, action))
                        .collect(),
                )
            }
        };
        recorder.record(&entry).unwrap();
    }
    (world, recorder.into_inner())
}

#[test]
fn a_replay_plays_back_the_very_game() {
    for seed in (0..50).map(Seed) {
        let (world, saved) = chaos(seed);
        let mut playback = Playback::open(saved.as_slice()).unwrap();
        while playback.next_entry().unwrap().is_some() {}
        assert_eq!((playback.game().get(), playback.first_edit()), (&world, None));
    }
}

#[test]
fn a_replay_that_is_cut_anywhere_after_its_opening_plays_back() {
    let (_, saved) = chaos(Seed(1));
    let opening = saved.iter().position(|&byte| byte == b'\n').unwrap();
    for cut in opening..saved.len() {
        let mut playback = Playback::open(&saved[..cut]).unwrap();
        while playback.next_entry().unwrap().is_some() {}
        assert_eq!(playback.first_edit(), None);
    }
}

#[test]
fn no_changed_byte_goes_unnoticed() {
    let setup = AnySetup::usual(GameName::Eaters).with_drawing("#@nb#").unwrap();
    let mut game = Match::new(&setup, Seed(1), Options::default()).unwrap();
    game.join(Roster::new(GameName::Eaters).player("greedy", "".as_ref()).unwrap()).unwrap();
    let mut recorder = Recorder::begin(Vec::new(), &Opening::new(&setup, Seed(1), None)).unwrap();
    recorder
        .record(&Entry::Join { player: "greedy".into(), start_options: Default::default() })
        .unwrap();
    game.play_while(&mut |game| {
        recorder.record(&Entry::Turn(game.last_actions().to_vec())).is_ok()
    })
    .unwrap();
    recorder.record(&Entry::End(game.outcome().unwrap().ending())).unwrap();

    let saved = recorder.into_inner();
    let verifies =
        |bytes: &[u8]| Playback::open(bytes).is_ok_and(|mut playback| playback.verify().is_ok());
    assert!(verifies(&saved));
    for index in 0..saved.len() - 1 {
        let mut edited = saved.clone();
        edited[index] ^= 1;
        assert!(!verifies(&edited), "{}", String::from_utf8_lossy(&edited));
    }
}
