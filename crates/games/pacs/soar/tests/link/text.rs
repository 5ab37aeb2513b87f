use eaters_game::drawing::Terminal;
use pacs_engine::{Game, Seat};
use pacs_soar::draw::game_text;

#[test]
fn fog_hides_pellets_and_enemies_but_not_super_pellets() {
    let game: Game = "#0.a#b.*#\n0 = paper, fast 1\nscores = 3 4".parse().unwrap();
    let board = |fog| game_text(&game, ["x", "y"], fog, Terminal::PLAIN);
    assert_eq!(board(None), "##0P. ar##bp. * ##\nturn 0   left 12   0 x 3   a y 4\n");
    assert!(board(Some(Seat::First)).starts_with("##0P. ar##::::* ##\n"));
}

#[test]
fn a_maze_is_cropped_to_the_terminal_and_keeps_a_pac_in_view() {
    for seed in 0..20 {
        let names = ["a name that is far too long for a caption", "\u{1b}[2J"];
        let text =
            game_text(&Game::from_seed(seed), names, None, Terminal::PLAIN.with_size(40, 12));
        assert!(text.lines().count() <= 12 && text.lines().all(|line| line.chars().count() <= 40));
        assert!(text.contains("0r") && text.contains("part of") && !text.contains('\u{1b}'));
    }
}
