//! Noticing that a memory's database is not what the agent asked for, which Soar does not say.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::kernel::agent::Agent;
use crate::kernel::agent_state::AgentState;

/// A memory that an agent has asked to keep in a file.
struct Database {
    memory: &'static str,
    /// The path, as the agent wrote it.
    path: String,
    /// The file, unless Soar could not use it.
    file: Option<PathBuf>,
}

/// These serve the `eaters` program, and may change in any release. See [`host`](crate::host).
impl Agent {
    /// The paths of the databases that it asked for and Soar has not been able to use, as when
    /// another agent has one open. Soar then goes on with an empty one in memory, and says nothing.
    pub fn lost_databases(&self) -> Result<Vec<String>> {
        let lost =
            self.databases(&self.state)?.into_iter().filter(|database| database.file.is_none());
        Ok(lost.map(|database| database.path).collect())
    }

    /// The paths of the databases that it has stored in, and that another agent of its kernel has
    /// open too. Only one of them will be able to write to the file, and Soar says nothing.
    pub fn contested_databases(&self) -> Result<Vec<String>> {
        let mut others = Vec::new();
        let mut contested = Vec::new();
        for other in self.session.agents().iter().filter(|other| other.name != self.name()) {
            others.extend(self.databases(other)?.into_iter().filter_map(|database| database.file));
        }
        for Database { memory, path, file } in self.databases(&self.state)? {
            if file.is_some_and(|file| others.contains(&file))
                && (memory == "epmem" || self.host_number("smem --stats stores")? > 0)
            {
                contested.push(path);
            }
        }
        Ok(contested)
    }

    fn databases(&self, agent: &AgentState) -> Result<Vec<Database>> {
        let database = |&memory: &&'static str| {
            let get = |name| self.session.host(&agent.name, &format!("{memory} --get {name}"));
            let path = get("path")?.trim().trim_start_matches("path is").trim().to_owned();
            let file = agent.directories.borrow().resolve(Path::new(&path));
            let is_lost = get("database")?.trim_end().ends_with("memory");
            let file = (!is_lost).then(|| file.canonicalize().unwrap_or(file));
            Ok(Database { memory, path, file })
        };
        agent.file_databases.borrow().iter().map(database).collect()
    }
}
