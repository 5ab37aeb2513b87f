use eaters_render::LearningCurve;

const MARKUP: &str = "</text><a>&\"\u{ffff}";

/// The words in a picture, which must be well-formed.
fn words(svg: &str) -> Vec<String> {
    assert!(!svg.contains("NaN") && !svg.contains("inf\""));
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap_or_default().trim().to_owned()).collect()
}

#[test]
fn names_stay_text() {
    let svg = LearningCurve::new(MARKUP).runs(MARKUP, [vec![1.0]]).svg();
    assert!(words(&svg).contains(&"</text><a>&\"".to_owned()));
}

#[test]
fn a_curve_takes_any_scores() {
    for scores in [
        vec![],
        vec![0.0],
        vec![-5.0; 2],
        vec![i64::MIN as f64, i64::MAX as f64],
        vec![7.0; 100_000],
    ] {
        let svg = LearningCurve::new("t").runs("a", [scores]).runs("b", [vec![]]).svg();
        assert!(svg.len() < 100_000 && words(&svg).contains(&"0".to_owned()));
    }
}

#[test]
fn a_curve_puts_its_points_on_its_axes() {
    let svg = LearningCurve::new("t").runs("a", [vec![0.0, 50.0, 100.0]]).svg();
    assert!(svg.contains(r#"points="76.0,380.0 400.0,226.0 724.0,72.0""#), "{svg}");
    assert_eq!(words(&svg)[2..11], ["0", "20", "40", "60", "80", "100", "1", "2", "3"]);
}

#[test]
fn scores_of_0_or_1_get_an_axis_of_fractions() {
    let runs = [1.0, 0.0, 0.0, 0.0, 0.0].map(|first| vec![first / 3.0, 1.0 - first / 3.0]);
    let svg = LearningCurve::new("Wins").runs("agent", runs).svg();
    assert_eq!(words(&svg)[2..8], ["0", "0.2", "0.4", "0.6", "0.8", "1"]);
}
