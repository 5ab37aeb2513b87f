//! The three kinds of text that users supply: answers, input and drawings.

use pacs_engine::{Game, InputReader, Seat};

/// Reads an answer for living pacs 0 and 1 and dead pac 2, on a board 9 by 1.
fn answer(line: &str) -> String {
    let mut game: Game = "#01..2a.#".parse().unwrap();
    let kill = game.parse_answer(Seat::Second, Some("MOVE 0 5 0"));
    game.play(&[game.parse_answer(Seat::First, Some("")), kill]);
    let answer = game.parse_answer(Seat::First, Some(line));
    answer.fault.map_or(answer.orders.to_string(), |fault| format!("{}! {fault}", answer.orders))
}

#[test]
fn legal_answers_are_read() {
    for (line, orders) in [
        ("", ""),
        (" | \u{1}|", ""),
        ("move\t0 \x0b0000000000000000000003 -0 héllo\r", "MOVE 0 3 0"),
        ("Switch 1 rock|speed 0 1", "SPEED 0|SWITCH 1 ROCK"),
        ("WAIT 0|MOVE 0 0 0", "MOVE 0 0 0"),
        ("MSG 2nonsense|MOVE 2 99 99|MOVE 2", ""),
    ] {
        assert_eq!(answer(line), orders, "{line:?}");
    }
}

#[test]
fn faulty_answers_say_why() {
    for (line, reason) in [
        ("JUMP 0", "expected MOVE, SPEED"),
        ("MOVE0 1 0", "expected MOVE, SPEED"),
        ("ſPEED 0", "expected MOVE, SPEED"),
        ("SPEED 3", "no pac with that id"),
        ("SPEED 18446744073709551616", "no pac with that id"),
        ("MOVE 0 1 0|WAIT 0", "pac 0 already has an order"),
        ("MOVE 0 +1 0", "`MOVE id x y`"),
        ("MOVE 0 -1 0", "off the board, which is 9 by 1"),
        ("MOVE 0 257 0", "off the board"),
        ("MOVE 0 1 0x", "a space between"),
        ("SWITCH 0 DEAD", "ROCK, PAPER or SCISSORS"),
        ("SPEED 0 a\u{2028}b", "no line break"),
        ("MSG 0 hello", "text may only follow"),
    ] {
        assert!(answer(line).contains(reason), "{line:?} gave {}", answer(line));
    }
}

#[test]
fn orders_before_a_fault_count_and_later_ones_do_not() {
    assert!(answer("SPEED 0|oops|SPEED 1").starts_with("SPEED 0! invalid order \"oops\""));
}

#[test]
fn input_reads_the_same_however_it_was_saved() {
    let game: Game = "#####\n_0*a.\n#####".parse().unwrap();
    let mut clean = String::new();
    game.write_input(Seat::Second, &mut clean);
    for text in [
        clean.replace('\n', "\r\n"),
        clean.replace("     \n", "\n"),
        clean.replace('\n', "  \n"),
        clean.replace("ROCK", "rock").replace("0 0\n", "0 0\n\n"),
    ] {
        let mut reader = InputReader::new();
        assert_eq!(reader.read_block(&text), Ok(game.view(Seat::Second)), "{text:?}");
        assert_eq!((reader.maze(), reader.finish()), (Some(game.maze()), Ok(())));
    }
}

#[test]
fn bad_input_names_its_line_and_cause() {
    let turn = |lines: &str| format!("4 1\n#  #\n0 0\n{lines}");
    for (text, message) in [
        ("99999 3".to_owned(), "line 1: the board is 99999 by 3"),
        ("4 1\n#..#".to_owned(), "line 2: expected a row"),
        ("9".repeat(5000), "line 1: the line is longer than 4096"),
        (turn("11"), "line 4: expected the number of pac lines"),
        (turn("1\n0 1 0 0 ROCK 0 0"), "line 5: (0, 0) is not a floor cell"),
        (turn("1\n0 1 1 0 LIZARD 0 0"), "line 5: expected `id mine"),
        (turn("2\n0 1 1 0 ROCK 0 0\n0 1 2 0 ROCK 0 0"), "line 6: pac 0 is listed twice"),
        (turn("0\n1\n1 0 5"), "line 6: expected `x y value`"),
        (turn("0\n1"), "line 5: the input ends early"),
    ] {
        let error = InputReader::new().read_block(&text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_drawing_reads_the_same_however_it_was_saved() {
    let clean: Game = "#0._a#\na = paper, fast 2".parse().unwrap();
    assert_eq!("\r\n\t#0. A# \r\n\r\nA=Paper FAST 2\r\n".parse(), Ok(clean));
}

#[test]
fn a_bad_drawing_names_its_line_and_cause() {
    for (text, message) in [
        ("", "line 1: the board is 0 by 0"),
        ("\n#0a#\n###", "line 3: this row has 3 cells but the first has 4"),
        ("#0a#\n#é##", "line 2: 'é' is not a cell"),
        ("#0a#\n#0.#", "line 2: pac `0` is drawn twice"),
        ("#0.#", "line 1: pac `a` is not on the board"),
        ("#02a#", "line 1: pac `1` is not on the board"),
        ("#0a#\nb = rock", "line 2: pac `b` is not on the board"),
        ("#0a#\na = fast 6", "line 2: expected 1 to 5 turns"),
        ("#0a#\nturn = 0", "line 2: expected a turn"),
        ("#0a#\nscores = 1 2 3", "line 2: expected the end of the line"),
    ] {
        let error = text.parse::<Game>().unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}
