//! The manual's scripts for Slurm, Docker and Gradescope give the right grades. See `shell.sh`.

use std::fs;

use serde_json::Value;

use super::{page::Page, reader::Reader};
use crate::class::rows;

fn block_with(page: &Page, words: &str) -> String {
    page.blocks().into_iter().find(|block| block.text.contains(words)).unwrap().text
}

#[test]
fn a_class_is_graded_on_a_cluster_and_in_a_container() {
    for (page, program) in [("teaching", "sbatch"), ("submissions", "docker run")] {
        let page = Page::named(page);
        let mut reader = Reader::of(&page);
        reader.run(&block_with(&page, program), 0);
        let rows = rows(&reader.desk.path("grades/gradebook.csv"));
        assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["score"])), ["2", "0"], "{program}");
    }
}

#[test]
fn gradescope_gets_a_grade_whether_or_not_the_agent_passes() {
    let page = Page::named("teaching");
    let script = block_with(&page, "/autograder/submission").replace("/autograder/", "\"$ROOT\"/");
    for (student, score) in [("ada", 2.0), ("ben", 0.0)] {
        let mut reader = Reader::of(&page);
        let desk = &reader.desk;
        desk.write("submission/eater.soar", desk.read(&format!("submissions/{student}.soar")));
        desk.write("source/lab.toml", desk.read("lab.toml"));
        fs::create_dir(desk.path("results")).unwrap();
        // Gradescope runs the script by itself, so a command that fails does not end it.
        reader.run(&format!("ROOT=$PWD\nset +e\n({script}) || exit"), 0);

        let results: Value = reader.desk.read("results/results.json").parse().unwrap();
        let tests = results["tests"].as_array().unwrap().iter();
        assert_eq!(tests.map(|test| test["score"].as_f64().unwrap()).sum::<f64>(), score);
    }
}
