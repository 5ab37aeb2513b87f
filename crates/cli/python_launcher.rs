//! Lets a user's program import the Python package, however eaters was installed.
//!
//! After `uv tool install` or `cargo install`, the user's own Python does not have the package. So
//! this program carries a copy, which a worker writes in its scratch folder and puts on `PYTHONPATH`.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::Command,
};

use soar_sml::Locator;

const PACKAGE: [(&str, &str); 9] = [
    ("__init__.py", include_str!("python/eaters/__init__.py")),
    ("_eager.py", include_str!("python/eaters/_eager.py")),
    ("_lines.py", include_str!("python/eaters/_lines.py")),
    ("_registration.py", include_str!("python/eaters/_registration.py")),
    ("_tracebacks.py", include_str!("python/eaters/_tracebacks.py")),
    ("gym_env.py", include_str!("python/eaters/gym_env.py")),
    ("gym_world.py", include_str!("python/eaters/gym_world.py")),
    ("player.py", include_str!("python/eaters/player.py")),
    ("world.py", include_str!("python/eaters/world.py")),
];

/// Has this worker start users' programs with the package.
pub(crate) fn install(scratch: &Path) {
    let packages = scratch.join("python");
    eaters_sandbox::set_launcher(Box::new(move |line, folder| command(line, folder, &packages)));
}

fn command(line: &str, folder: &Path, packages: &Path) -> io::Result<Command> {
    write_package(&packages.join("eaters"))?;
    let installed = installed_python();
    let mut command = match line.trim_start().strip_prefix("python3 ") {
        Some(arguments) => python_command(arguments, folder, installed.as_deref()),
        None => eaters_sandbox::shell(line),
    };
    let mut folders = vec![packages.to_owned()];
    if let Some(path) = env::var_os("PYTHONPATH").filter(|path| !path.is_empty()) {
        folders.extend(env::split_paths(&path));
    }
    command.env("PYTHONPATH", env::join_paths(folders).map_err(io::Error::other)?);
    // Python would otherwise order a set of strings anew in each process, and no seed would repeat.
    if env::var_os("PYTHONHASHSEED").is_none() {
        command.env("PYTHONHASHSEED", "0");
    }
    // These tell the package that its standard output is the protocol's, where this program is,
    // and which other Python may have Gymnasium.
    command.env("EATERS_PIPED", "1").env("EATERS_BIN", env::current_exe()?);
    if let Some(python) = installed {
        command.env("EATERS_INSTALLED_PYTHON", python);
    }
    Ok(command)
}

fn write_package(folder: &Path) -> io::Result<()> {
    let _held = eaters_sandbox::hold_scratch();
    if !folder.exists() {
        fs::create_dir_all(folder)?;
        for (name, text) in PACKAGE {
            fs::write(folder.join(name), text)?;
        }
    }
    Ok(())
}

/// The command for a line that starts with `python3`, a name that not every machine has.
fn python_command(arguments: &str, folder: &Path, installed: Option<&Path>) -> Command {
    let named = env::var_os("EATERS_PYTHON").filter(|name| !name.is_empty()).map(PathBuf::from);
    let python = named.or_else(|| python_on_path(folder));
    // If no Python is found, the shell has the best words for that.
    let usual_name = if cfg!(windows) { "python" } else { "python3" };
    let python = python.as_deref().or(installed).unwrap_or(Path::new(usual_name));
    // A path in a variable needs no quoting of its own.
    let variable = if cfg!(windows) { "%EATERS_PYTHON%" } else { "$EATERS_PYTHON" };
    let mut command = eaters_sandbox::shell(&format!("\"{variable}\" {arguments}"));
    command.env("EATERS_PYTHON", python);
    command
}

/// The user's own Python. Relative entries of the `PATH` begin in `start`.
fn python_on_path(start: &Path) -> Option<PathBuf> {
    // A virtual environment on Windows has only the first of these names.
    let names: &[&str] =
        if cfg!(windows) { &["python.exe", "python3.exe", "py.exe"] } else { &["python3"] };
    let path = env::var_os("PATH")?;
    let folders = env::split_paths(&path).filter(|folder| !holds_stand_in(folder));
    let mut files = folders.flat_map(|folder| names.iter().map(move |name| folder.join(name)));
    files.find(|file| start.join(file).is_file())
}

/// Windows and macOS come with a program of Python's name that only offers to install it.
fn holds_stand_in(folder: &Path) -> bool {
    if cfg!(windows) {
        // Only a Python that has been installed from the Store brings pip.
        return folder.ends_with("WindowsApps")
            && folder.join("pip.exe").symlink_metadata().is_err();
    }
    let tools = ["/Library/Developer/CommandLineTools", "/Applications/Xcode.app"];
    let has_tools = || tools.iter().any(|tools| Path::new(tools).exists());
    cfg!(target_os = "macos") && folder == Path::new("/usr/bin") && !has_tools()
}

/// The interpreter of the environment into which pip, pipx or uv installed this program.
fn installed_python() -> Option<PathBuf> {
    let packages = Locator::from_env().site_packages?;
    // The environment's top is two folders above its packages on Windows, and three elsewhere.
    let tops = packages.ancestors().skip(2).take(2);
    let places = ["bin/python3", "Scripts/python.exe", "python.exe"];
    tops.flat_map(|top| places.map(|place| top.join(place))).find(|file| file.is_file())
}
