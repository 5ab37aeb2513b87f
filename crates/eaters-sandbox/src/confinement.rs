//! Confining the thread that runs an agent, as far as the system can.
//!
//! This is a second wall. The first is the list of commands that the agent is allowed, which is
//! the same on every system.

use std::{
    io,
    path::{Path, PathBuf},
};

/// Does nothing, since only Linux can confine a thread.
#[cfg(not(target_os = "linux"))]
pub fn confine(_folder: &Path, _readable: &[PathBuf]) -> io::Result<()> {
    Ok(())
}

/// From now on, this thread can change only what is in `folder`, and read only that and `readable`.
/// It can start no program, load no code and open no socket. A kernel that lacks Landlock or
/// seccomp enforces less, which is no error.
#[cfg(target_os = "linux")]
pub fn confine(folder: &Path, readable: &[PathBuf]) -> io::Result<()> {
    if !linux::limit_files(folder, readable).map_err(io::Error::other)? {
        log::debug!("this kernel has no Landlock");
    }
    if let Err(cause) = linux::forbid_calls() {
        log::debug!("this kernel has no seccomp: {cause}");
    }
    Ok(())
}

#[cfg(target_os = "linux")]
mod linux {
    use std::{
        collections::BTreeMap,
        path::{Path, PathBuf},
    };

    use landlock::{
        ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
        RulesetStatus, make_bitflags, path_beneath_rules,
    };
    use seccompiler::{
        BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
        SeccompRule,
    };

    /// Says whether the kernel has Landlock.
    pub(super) fn limit_files(folder: &Path, readable: &[PathBuf]) -> Result<bool, RulesetError> {
        let ordinary = make_bitflags!(AccessFs::{
            ReadFile | ReadDir | WriteFile | Truncate | MakeDir | MakeReg | RemoveFile
        });
        let status = Ruleset::default()
            .handle_access(AccessFs::from_all(ABI::V5))?
            .create()?
            .add_rules(path_beneath_rules([folder, Path::new("/dev/null")], ordinary))?
            .add_rules(path_beneath_rules(readable, AccessFs::ReadFile))?
            // For SQLite and for Soar's random generator, and for the time of day.
            .add_rules(path_beneath_rules(["/dev/urandom", "/etc/localtime"], AccessFs::ReadFile))?
            .restrict_self()?;
        Ok(status.ruleset != RulesetStatus::NotEnforced)
    }

    /// Landlock alone would let `load library` map a readable file as code, and lets UDP through.
    pub(super) fn forbid_calls() -> Result<(), seccompiler::Error> {
        let forbidden = [
            libc::SYS_clone,
            libc::SYS_clone3,
            libc::SYS_execve,
            libc::SYS_execveat,
            libc::SYS_io_uring_setup,
            libc::SYS_kill,
            libc::SYS_pidfd_send_signal,
            libc::SYS_process_vm_readv,
            libc::SYS_process_vm_writev,
            libc::SYS_ptrace,
            libc::SYS_socket,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_fork,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_vfork,
        ];
        let mut rules = BTreeMap::from(forbidden.map(|call| (call, Vec::new())));
        let code = libc::PROT_EXEC as u64;
        let is_code =
            SeccompCondition::new(2, SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(code), code)?;
        for call in [libc::SYS_mmap, libc::SYS_mprotect, libc::SYS_pkey_mprotect] {
            rules.insert(call, vec![SeccompRule::new(vec![is_code.clone()])?]);
        }
        let refusal = SeccompAction::Errno(libc::EPERM as u32);
        let architecture = std::env::consts::ARCH.try_into()?;
        let filter = SeccompFilter::new(rules, SeccompAction::Allow, refusal, architecture)?;
        seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::{fs, io::ErrorKind::PermissionDenied, net::UdpSocket, process::Command, thread};

    use super::*;

    #[test]
    fn a_confined_thread_has_its_folder_and_nothing_else() {
        let [own, other] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let [shared, secret] = ["shared", "secret"].map(|name| other.path().join(name));
        for file in [&shared, &secret] {
            fs::write(file, "text").unwrap();
        }
        let soar = soar_sml::Library::find().unwrap();
        let library = own.path().join("code");
        fs::copy(soar.path(), &library).unwrap();

        let confined = || {
            confine(own.path(), std::slice::from_ref(&shared)).unwrap();
            fs::write(own.path().join("new"), fs::read(&shared).unwrap()).unwrap();
            for refused in [
                fs::read(&secret).map(drop),
                fs::write(&shared, ""),
                fs::write(other.path().join("new"), ""),
                fs::remove_file(&secret),
                UdpSocket::bind("127.0.0.1:0").map(drop),
                Command::new("true").status().map(drop),
            ] {
                assert_eq!(refused.unwrap_err().kind(), PermissionDenied);
            }
            let loaded = soar_sml::Kernel::new(&soar_sml::Library::at(&library).unwrap());
            assert!(loaded.unwrap_err().to_string().contains("failed to map segment"));
        };
        thread::scope(|scope| scope.spawn(confined).join().unwrap());
    }
}
