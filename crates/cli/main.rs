//! The `eaters` program.

fn main() -> std::process::ExitCode {
    eaters_cli::main()
}
