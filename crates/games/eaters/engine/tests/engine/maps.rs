use eaters_engine::{Board, Direction, DrawingFault, Map, Position, Seed, WallOdds};

/// Checks the promises about walls, and counts the separate walls inside the border.
fn count_sound_walls(board: &Board) -> usize {
    let (width, height) = (board.width() as i32, board.height() as i32);
    let mut walls = 0;
    for at in board.positions() {
        let wall = |dx, dy| board.is_wall(at.offset(dx, dy));
        let sides = Direction::ALL.iter().filter(|&&way| board.is_wall(at.toward(way, 1))).count();
        if at.x == 0 || at.y == 0 || at.x == width - 1 || at.y == height - 1 {
            assert!(wall(0, 0), "a gap in the border at {at}\n{board}");
        } else if wall(0, 0) {
            // A bend, a branch, a touch at a corner and a touch on the border all have a diagonal.
            let touches = wall(-1, -1) || wall(1, -1) || wall(-1, 1) || wall(1, 1);
            assert!(!touches, "walls touch at {at}\n{board}");
            walls += usize::from(!wall(-1, 0) && !wall(0, -1));
        } else {
            assert!(sides <= 2, "a dead end at {at}\n{board}");
        }
    }
    walls
}

#[test]
fn ten_thousand_default_maps_are_sound_and_like_javas() {
    let (map, mut totals) = (Map::default(), [0; 5]);
    for seed in 0..10_000 {
        let board = map.generate(Seed(seed));
        let drawing = board.to_string();
        let [wall, bonus, normal] = ['#', 'b', 'n'].map(|glyph| drawing.matches(glyph).count());
        let counts = [wall - 64, count_sound_walls(&board), bonus, normal, 10 * bonus + 5 * normal];
        totals = std::array::from_fn(|index| totals[index] + counts[index]);
    }
    // Java's means over 10,000 maps, each with its rounding and four standard errors of slack.
    let javas = [(41.9, 0.35), (12.8, 0.15), (59.7, 0.3), (123.4, 0.3), (1214.0, 2.8)];
    for (total, (mean, slack)) in totals.into_iter().zip(javas) {
        assert!((total as f64 / 10_000.0 - mean).abs() < slack, "{totals:?}");
    }
}

#[test]
fn walls_are_sound_at_any_size_and_odds() {
    for seed in 0..300 {
        let mut map = Map::striped(2 + seed % 23, 2 + seed % 19).unwrap();
        let (start, extend) = ((seed % 5) as f64 / 4.0, (seed % 3) as f64 / 2.0);
        map.random_walls = Some(WallOdds { start, extend });
        count_sound_walls(&map.generate(Seed(seed as u64)));
    }
}

#[test]
fn a_fully_random_map_has_a_border_and_an_even_mix_of_food() {
    let mut map: Map = "#nb".parse().unwrap();
    let mut board = Board::new(50, 50).unwrap();
    for (_, kind) in map.board.kinds() {
        board.add_kind(kind.clone()).unwrap();
    }
    map.board = board;
    map.random_walls = Some(WallOdds::default());
    map.random_food = true;
    let board = map.generate(Seed(1));
    count_sound_walls(&board);
    let [bare, bonus, normal] =
        ['.', 'b', 'n'].map(|glyph| board.to_string().matches(glyph).count());
    assert!(bare == 0 && bonus.abs_diff(normal) < 150);
}

#[test]
fn random_walls_spare_start_cells() {
    let mut map = Map::default();
    map.starts.push(Position::new(5, 5));
    assert!((0..100).all(|seed| !map.generate(Seed(seed)).is_wall(map.starts[0])));
}

#[test]
fn a_drawing_ignores_blank_lines_and_indents() {
    assert_eq!("\n  #@n \r\n\n\t@b#\n".parse::<Map>(), "#@n\n@b#".parse());
}

#[test]
fn a_bad_drawing_says_where() {
    for (drawing, line, column, fault) in [
        (" \n", 1, 1, DrawingFault::Empty),
        ("##\n #é", 2, 3, DrawingFault::Unknown('é')),
        ("#N", 1, 2, DrawingFault::Capital('N')),
        ("###\n\n##", 3, 3, DrawingFault::Ragged { expected: 3, found: 2 }),
    ] {
        let error = drawing.parse::<Map>().unwrap_err();
        assert_eq!((error.line, error.column, error.fault), (line, column, fault));
    }
}
