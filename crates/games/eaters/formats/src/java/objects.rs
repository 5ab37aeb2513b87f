//! Object files, which say what each id in a Java map stands for.

use eaters_engine::{Kind, Shape};
use eaters_files::{
    FileError, did_you_mean, java,
    java::{Setting, Settings, Word},
};
use eaters_wording::nearest;

/// The properties that decide what an object does.
const BEHAVIOUR: [&str; 12] = [
    "block",
    "edible",
    "box",
    "move-apply",
    "apply.points",
    "apply.remove",
    "apply.reward",
    "apply.reward.positive",
    "apply.reward-info",
    "apply.reset",
    "update.decay",
    "update.linger",
];
const LOOKS: [&str; 4] = ["name", "id", "color", "shape"];

/// The kind that `id` stands for, or `None` for an explosion, which no eater can sense.
pub(super) fn kind(objects: &Settings<'_>, id: &Word<'_>) -> Result<Option<Kind>, FileError> {
    let properties = java::properties(objects, id)?;
    let find = |name| properties.iter().find(|(key, _)| *key == name).map(|(_, setting)| setting);
    if find("charger").is_some() {
        return Err(id.error(format!("`{}` is a charger, so this map is for TankSoar", id.text)));
    }
    if find("explosion").is_some() {
        return Ok(None);
    }

    let mut kind = Kind::default();
    kind.opens = find("box").is_some();
    for (name, setting) in &properties {
        set(&mut kind, name, setting)?;
    }
    if find("apply.reward").map_or(Ok(false), Setting::flag)? {
        kind.reward = Some(find("apply.reward.positive").map_or(Ok(0), points)?);
    }
    if kind.symbol.is_empty() && (kind.blocks || kind.edible || kind.opens) {
        kind.symbol = find("name").map_or_else(|| id.text.to_string(), text);
    }
    Ok(Some(kind))
}

fn set(kind: &mut Kind, name: &str, setting: &Setting<'_>) -> Result<(), FileError> {
    let turns = || setting.word()?.number(0..=u32::MAX).map(Some);
    let is_shown =
        kind.opens && !["name", "apply", "update"].iter().any(|prefix| name.starts_with(prefix));
    if is_shown {
        kind.labels.insert(name.to_owned(), text(setting));
    }
    match name {
        "id" => kind.symbol = text(setting),
        "color" => kind.color = text(setting),
        "shape" if text(setting).eq_ignore_ascii_case("square") => kind.shape = Shape::Square,
        "block" => kind.blocks = is_present(setting),
        "edible" => kind.edible = is_present(setting),
        "box" => kind.opens = is_present(setting),
        "move-apply" => kind.underfoot = is_present(setting),
        "apply.points" => kind.points = points(setting)?,
        "apply.remove" => kind.consumed = setting.flag()?,
        "apply.reward-info" => kind.informs = setting.flag()?,
        "apply.reset" => kind.ends_game = setting.flag()?,
        "update.decay" => kind.decay = turns()?,
        "update.linger" => kind.lifetime = turns()?,
        "name" | "shape" | "apply.reward" | "apply.reward.positive" | "apply.reward.negative" => {}
        _ => match name.strip_prefix("apply.properties.") {
            Some(label) if kind.opens && !BEHAVIOUR.contains(&label) => {
                kind.labels_when_open.insert(label.to_owned(), text(setting));
            }
            Some(_) => setting.warn(format_args!(
                "`{name}` does nothing: using an object can only change what is seen on a box"
            )),
            None if is_shown => {}
            None => {
                let hint = did_you_mean(nearest(name, BEHAVIOUR.into_iter().chain(LOOKS)));
                setting.warn(format_args!("`{name}` is unknown and ignored{hint}"));
            }
        },
    }
    Ok(())
}

fn text(setting: &Setting<'_>) -> String {
    let words: Vec<_> = setting.words().map(|word| word.text).collect();
    words.join(" ")
}

fn points(setting: &Setting<'_>) -> Result<i32, FileError> {
    setting.word()?.number(i32::MIN..=i32::MAX)
}

/// Java Eaters never reads the value of such a property.
fn is_present(setting: &Setting<'_>) -> bool {
    if text(setting).eq_ignore_ascii_case("false") {
        setting.warn(format_args!("`{}` is on whatever its value: remove it", setting.key));
    }
    true
}
