#[test]
fn it_goes_for_the_food() -> Result<(), eaters_arena::PlayError> {
    let mut trial = eaters_arena::eaters::Trial::new("#.@b#", "examples/agents/nibbler.soar")?;
    assert_eq!(trial.input("my-location.east.content")?, ["bonusfood"]);
    trial.step()?;
    assert_eq!(trial.output("move.direction")?, ["east"]);
    assert_eq!(trial.eater().score(), 10);
    Ok(())
}
