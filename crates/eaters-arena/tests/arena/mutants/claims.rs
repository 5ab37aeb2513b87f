//! Holding each statement of a diagnosis against what Soar's own commands print.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use soar_sml::Agent;

use super::mutation::regex;

type Check = fn(&Witness<'_>, &Captures<'_>) -> bool;

/// What each kind of claim looks like, and how to tell whether it is true.
const CLAIMS: [(&str, Check); 30] = [
    (r"(?m)(?:^|\. )((?:State|Operator) [a-z-]+)", |soar, claim| {
        soar.stack.contains(&claim[1].to_lowercase())
    }),
    (r"the operator \((\w+).* stays selected", |soar, claim| {
        soar.stack.contains(&format!("O: {}", &claim[1]))
    }),
    (r"at work in the substate (S\d+ \([a-z -]+\))", |soar, claim| soar.stack.contains(&claim[1])),
    (r"the ((?:state|operator) [a-z-]+)(?: of (\S+))? in (S\d+)", |soar, claim| {
        let operator = claim
            .get(2)
            .map(|name| format!(r".*O: \w+ \({}\)\n", regex_lite::escape(name.as_str())));
        let lines = format!(
            r"S: {}\b.*\n{}.*S: \w+ \({}\)",
            &claim[3],
            operator.unwrap_or_default(),
            &claim[1]
        );
        regex(&lines).is_match(&soar.stack)
    }),
    (r"there are now (\d+) substates below (S\d+)", |soar, claim| {
        let states = soar.states();
        let below = states.iter().rev().position(|state| **state == claim[2]);
        states.len() > 100 && below == claim[1].parse().ok()
    }),
    (r"It was applied by (.*)", |soar, claim| {
        rules_in(&claim[1]).all(|rule| {
            soar.firings(rule) > 0 && soar.matches(rule, &soar.state) && !soar.is_pending(rule)
        })
    }),
    (r"(.*) match(?:es)?, but .* still waiting", |soar, claim| {
        rules_in(&claim[1]).all(|rule| soar.is_pending(rule))
    }),
    (r"Nothing that (.*) tests has changed", |soar, claim| {
        rules_in(&claim[1]).all(|rule| soar.prefers(rule, &soar.state))
    }),
    (
        r"(?:, proposed by|It is proposed by|and proposed by|rejected by|` from) (\S+) \(",
        |soar, claim| soar.prefers(&claim[1], &soar.state),
    ),
    (r"(?:while it|to make a substate) is proposed by (.*)", |soar, claim| {
        rules_in(&claim[1])
            .all(|rule| soar.states().iter().rev().any(|state| soar.prefers(rule, state)))
    }),
    (r"(\S+) \(\S+\) proposes one, and matches", |soar, claim| {
        soar.matches(&claim[1], &soar.state)
    }),
    (r"(?:comes from|have been applied by) (.*)", |soar, claim| {
        rules_in(&claim[1]).all(|rule| soar.firings(rule) > 0)
    }),
    (r"The impasse remains, though (.*) in (S\d+)\.", |soar, claim| {
        rules_in(&claim[1]).all(|rule| soar.matches(rule, &claim[2]))
    }),
    (r"(Halted|Interrupted Soar) on turn \d+, in the rules? (.*)", |soar, claim| {
        let call = if &claim[1] == "Halted" { "(halt)" } else { "(interrupt)" };
        rules_in(&claim[2])
            .all(|rule| soar.firings(rule) > 0 && soar.ask(&format!("print {rule}")).contains(call))
    }),
    (r"the constant (\S+),", |soar, claim| {
        soar.preferences(&soar.state).contains(&format!("  {} +", &claim[1]))
    }),
    (r"(\S+) \(\S+\) fails (?:in (S\d+) )?at", |soar, claim| {
        !soar.matches(&claim[1], claim.get(2).map_or(&soar.state, |state| state.as_str()))
    }),
    (r"it finds only (.*?)\.(?: Did| What|\n|$)", |soar, claim| {
        let mut values = claim[1].split([',', ' ']);
        values.all(|value| ["and", "more", ""].contains(&value) || soar.memory.contains(value))
    }),
    (r"no such attribute, only (.*)", |soar, claim| {
        regex(r"\^[\w-]+")
            .find_iter(&claim[1])
            .all(|attribute| soar.memory.contains(attribute.as_str()))
    }),
    (r"no operator is proposed|: no rule proposes an operator\.", |soar, _| {
        !soar.ask(&format!("print {}", soar.state)).contains(" +")
    }),
    (r"every operator that is proposed is also rejected", |soar, _| {
        let preferences = soar.preferences(&soar.state);
        let is_rejected =
            |operator: &str| regex(&format!(r"{operator} (\(\S*\) )?[-~]")).is_match(&preferences);
        regex(r"(O\d+) [^\n]*\+")
            .captures_iter(&preferences)
            .all(|proposal| is_rejected(&proposal[1]))
    }),
    (r"(\d+) operators are proposed", |soar, claim| {
        soar.memory.contains(&format!("^item-count {})", &claim[1]))
    }),
    (r"no command on the output link", |soar, _| !soar.ask("print --depth 1 i3").contains('^')),
    (r"On the output link: (.*)", |soar, claim| {
        let output = soar.ask("print --depth 1 i3");
        let commands = regex(r"(\^\S+) \((\w+)");
        commands
            .captures_iter(&claim[1])
            .all(|command| output.contains(&format!("{} {}", &command[1], &command[2])))
    }),
    (r"(\S+) \(\S+\), which has fired (\d+) times", |soar, claim| {
        soar.firings(&claim[1]).to_string() == claim[2]
    }),
    (r"no rule makes (\^[\w-]+(?: [\w-]+)?)\.", |soar, claim| {
        !soar.actions().contains(&format!("{} ", &claim[1])) || soar.only_removes(&claim[1])
    }),
    (r"no rule proposes an operator named ([\w-]+)", |soar, claim| {
        !soar.actions().contains(&format!("^name {} ", &claim[1]))
    }),
    (r"no rule tests (\^?[\w-]+)", |soar, claim| {
        !regex(&format!(r"[ ^]{}[ )]", claim[1].trim_start_matches('^')))
            .is_match(&soar.conditions())
    }),
    (r"in (\S+): it has no actions", |soar, claim| {
        regex(r"-->\s*\}").is_match(&soar.ask(&format!("print {}", &claim[1])))
    }),
    // The line that is given for a rule lies between its name and the next rule's.
    (r"([^\s(]+?)(?:\*\d+)? \([^()]*\ba\.soar:(\d+)\)", |soar, claim| {
        let above = soar.text.lines().take(claim[2].parse().unwrap());
        let start = above.filter_map(|line| line.split_once("p {")).last();
        start.is_some_and(|(_, name)| claim[1].ends_with(name.trim()))
    }),
    (r"These rules have never fired: (.*)", |soar, claim| {
        let counts = soar.ask("production firing-counts");
        rules_in(&claim[1]).all(|rule| {
            !regex(&format!(r"(?m)^ *[1-9]\d*: +{}(\*\d+)?$", regex_lite::escape(rule)))
                .is_match(&counts)
        })
    }),
];

static PATTERNS: LazyLock<Vec<Regex>> =
    LazyLock::new(|| CLAIMS.iter().map(|(pattern, _)| regex(pattern)).collect());

/// Whether a diagnosis names a rule, or one of those that it makes if it is a `gp` or a template.
pub(crate) fn names(diagnosis: &str, rule: &str) -> bool {
    regex(&format!(r"(^|\s|rl\*){}(\*\d+)?( \(|:)", regex_lite::escape(rule))).is_match(diagnosis)
}

/// Each claim that a diagnosis makes, and whether it is true. `text` is that of the agent's `a.soar`.
pub(crate) fn verify(diagnosis: &str, agent: &Agent, text: &str) -> Vec<(String, bool)> {
    let witness = Witness::new(diagnosis, agent, text);
    let mut verdicts = Vec::new();
    for (pattern, (_, is_true)) in PATTERNS.iter().zip(CLAIMS) {
        for claim in pattern.captures_iter(diagnosis) {
            verdicts.push((claim[0].to_owned(), is_true(&witness, &claim)));
        }
    }
    verdicts
}

/// The names of the rules in a list of them, each of which is followed by its place.
fn rules_in(list: &str) -> impl Iterator<Item = &str> {
    static RULE: LazyLock<Regex> = LazyLock::new(|| regex(r"(\S+) \([^()]*:\d+\)"));
    RULE.captures_iter(list).map(|rule| rule.get(1).unwrap().as_str())
}

/// Answers questions about an agent from Soar's commands alone.
struct Witness<'a> {
    agent: &'a Agent,
    text: &'a str,
    /// The state that the diagnosis is about.
    state: String,
    stack: String,
    memory: String,
}

impl<'a> Witness<'a> {
    fn new(diagnosis: &str, agent: &'a Agent, text: &'a str) -> Self {
        let named = regex(r"(?:in the substate|substates below) (S\d+)").captures(diagnosis);
        Self {
            agent,
            text,
            state: named.map_or("S1".to_owned(), |state| state[1].to_owned()),
            stack: agent.execute("print --stack").unwrap(),
            memory: agent.execute("print --internal --exact (* ^* *)").unwrap(),
        }
    }

    fn ask(&self, command: &str) -> String {
        self.agent.execute(command).unwrap()
    }

    fn states(&self) -> Vec<&str> {
        let lines = self.stack.split("==>S: ").skip(1);
        lines.filter_map(|line| line.split_whitespace().next()).collect()
    }

    fn firings(&self, rule: &str) -> u64 {
        let printed = self.ask(&format!("production firing-counts {rule}"));
        printed.split(':').next().unwrap().trim().parse().unwrap()
    }

    fn preferences(&self, state: &str) -> String {
        self.ask(&format!("preferences {state} operator --names"))
    }

    /// Whether a rule has made a preference for an operator of a state.
    fn prefers(&self, rule: &str, state: &str) -> bool {
        self.preferences(state).contains(&format!("From {rule}"))
    }

    fn matches(&self, rule: &str, state: &str) -> bool {
        let printed = self.ask(&format!("production matches --wmes {rule}"));
        let complete = printed.split("*** Complete Matches ***").nth(1).unwrap_or_default();
        let mut firsts = complete.split("\n \n").filter_map(|one| one.trim().lines().next());
        firsts.any(|first| first.contains(&format!(": {state} ^")))
    }

    fn is_pending(&self, rule: &str) -> bool {
        self.ask("production matches --assertions").contains(&format!(" {rule}  [{}]", self.state))
    }

    /// The conditions and the actions of all the rules, one to a line.
    fn sides(&self) -> (String, String) {
        let printed = self.ask("print --internal --full --user --defaults");
        printed.split("sp {").filter_map(|rule| rule.split_once("-->")).unzip()
    }

    fn conditions(&self) -> String {
        self.sides().0
    }

    fn actions(&self) -> String {
        self.sides().1
    }

    /// Whether every action that has these words is a removal.
    fn only_removes(&self, words: &str) -> bool {
        let actions = self.actions();
        let mut with_words =
            actions.split('(').filter(|action| action.contains(&format!("{words} ")));
        with_words.all(|action| action.contains(" -)"))
    }
}
