//! The Python environment of a program that pip, pipx or uv installed from a wheel.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

/// The `site-packages` folder that lists `program` among its packages, under the program's own name.
pub(super) fn site_packages(program: &Path) -> Option<PathBuf> {
    let name = program.file_stem()?.to_str()?;
    // pipx and uv put a link on the PATH, which macOS does not resolve for us.
    let file = dunce::canonicalize(program).ok()?;
    let own = file.parent()?.parent()?.to_owned();
    let environments = [own].into_iter().chain(originals(&file, name));
    environments
        .flat_map(|root| package_folders(&root))
        .find(|folder| version_of(folder, name).is_some())
}

/// On Windows, pipx and uv put a copy on the PATH instead of a link. These are the environments
/// that it can have been copied from.
fn originals(copy: &Path, name: &str) -> Vec<PathBuf> {
    const TOOL_FOLDERS: [(&str, &str); 5] = [
        ("UV_TOOL_DIR", ""),
        ("PIPX_HOME", "venvs"),
        ("APPDATA", "uv/tools"),
        ("USERPROFILE", "pipx/venvs"),
        ("LOCALAPPDATA", "pipx/pipx/venvs"),
    ];
    if !cfg!(windows) {
        return Vec::new();
    }
    let size = |file: &Path| fs::metadata(file).ok().map(|metadata| metadata.len());
    TOOL_FOLDERS
        .into_iter()
        .filter_map(|(variable, tools)| Some(Path::new(&env::var_os(variable)?).join(tools)))
        .map(|tools| tools.join(name))
        .filter(|root| size(&root.join("Scripts").join(format!("{name}.exe"))) == size(copy))
        .collect()
}

/// Where packages go, in each of Python's schemes whose programs go into a folder of `root`.
fn package_folders(root: &Path) -> Vec<PathBuf> {
    let pythons = ["lib", "lib64"].into_iter().flat_map(|lib| fs::read_dir(root.join(lib)));
    let pythons = pythons
        .flatten()
        .flatten()
        .filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"py"));
    [root.join("Lib"), root.to_owned()]
        .into_iter()
        .chain(pythons.map(|entry| entry.path()))
        .flat_map(|folder| ["site-packages", "dist-packages"].map(|name| folder.join(name)))
        // `pip install --target`.
        .chain([root.to_owned()])
        .collect()
}

/// The installed version of a package.
pub(super) fn version_of(site_packages: &Path, package: &str) -> Option<String> {
    fs::read_dir(site_packages).ok()?.flatten().find_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let version = name.strip_prefix(package)?.strip_prefix('-')?.strip_suffix(".dist-info")?;
        Some(version.to_owned())
    })
}

/// The folder of the interpreter that `site_packages` belongs to.
pub(super) fn home(site_packages: &Path) -> Option<PathBuf> {
    let root = site_packages.parent()?.parent()?;
    let Ok(config) = fs::read_to_string(root.join("pyvenv.cfg")) else { return Some(root.into()) };
    let mut settings = config.lines().filter_map(|line| line.split_once('='));
    settings.find(|(key, _)| key.trim() == "home").map(|(_, folder)| folder.trim().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_of_pythons_schemes_is_searched_if_it_lists_the_program() {
        for (programs, packages) in [
            ("bin", "lib/python3.11/site-packages"),
            ("bin", "lib64/python3.13/site-packages"),
            ("bin", "lib/python3.11/dist-packages"),
            ("bin", "lib/python/site-packages"),
            ("bin", ""),
            ("Scripts", "Lib/site-packages"),
            ("Scripts", "site-packages"),
        ] {
            let root = tempfile::tempdir().unwrap();
            let root = dunce::canonicalize(root.path()).unwrap();
            let program = root.join(programs).join("robot");
            let packages = root.join(packages);
            fs::create_dir_all(root.join(programs)).unwrap();
            fs::write(&program, "").unwrap();
            fs::create_dir_all(packages.join("robot_arm-1.0.dist-info")).unwrap();
            assert_eq!(site_packages(&program), None);
            fs::create_dir(packages.join("robot-1.0.dist-info")).unwrap();
            let found = site_packages(&program).map(|folder| dunce::canonicalize(folder).unwrap());
            assert_eq!(found, Some(packages));
        }
    }
}
