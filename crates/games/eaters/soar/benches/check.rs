//! The CPU time of loading and checking a large agent, against that of only loading it.

use std::{error::Error, fs};

use cpu_time::ThreadTime;
use eaters_engine::{Map, Rules};
use soar_sml::{Kernel, Library};

fn list(prefix: &str, count: u32) -> String {
    (0..count).map(|n| format!("{prefix}{n} ")).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let (xs, ys) = (list("", 50), list("", 100));
    let values = format!(
        "gp {{value (state <s> ^operator <o> + ^io.input-link.eater <e>) (<e> ^x [{xs}] ^y [{ys}])
             (<o> ^direction [north east south west]) --> (<s> ^operator <o> = 0)}}"
    );
    let (from, to) = (list("from", 200), list("to", 100));
    let copies = format!("gp {{copy (state <s> ^[{from}] <v>) --> (<s> ^[{to}] <v>)}}");
    let link =
        |n: u32| format!("sp {{link*{n} (state <s> ^k{} <v>) --> (<s> ^k{n} <v>)}}\n", n + 1);
    let chain = (0..2000).map(link).collect::<String>()
        + "sp {first (state <s> ^io.input-link.eater <e>) --> (<s> ^k2000 <e>)}";

    let schema = eaters_soar::schema(&"@nb".parse::<Map>()?.board, Rules::default().vision);
    let (kernel, file) = (Kernel::new(&Library::find()?)?, tempfile::NamedTempFile::new()?);
    for (name, rules) in [("gp of values", values), ("gp of attributes", copies), ("chain", chain)]
    {
        fs::write(&file, rules)?;
        let mut ratios = Vec::new();
        for _ in 0..5 {
            let (agent, start) = (kernel.create_agent("a")?, ThreadTime::now());
            agent.source(&file)?;
            let loading = start.elapsed();
            agent.check_rules(Some(&schema))?;
            ratios.push(start.elapsed().div_duration_f64(loading));
        }
        ratios.sort_by(f64::total_cmp);
        println!("{name}: {:.1} times the CPU of loading (aim 3)", ratios[2]);
    }
    Ok(())
}
