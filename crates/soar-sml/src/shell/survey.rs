//! What kinds of rule a file holds, without loading it.

use crate::syntax::characters::decode;
use crate::syntax::rule::RuleText;
use crate::syntax::statement::{Statement, Statements};

/// Whether the bytes of a file define a rule or source a Soar file. A report does neither.
pub fn is_soar_code(contents: &[u8]) -> bool {
    let defines_rule = |statement: Statement<'_>| {
        matches!(statement.words[0].as_str(), "sp" | "gp") && statement.rule_body().is_some()
    };
    let sourced = super::project::sourced_files("file".as_ref(), contents);
    sourced.iter().any(|file| file.extension().is_some_and(|extension| extension == "soar"))
        || Statements::new(&decode(contents)).any(defines_rule)
}

/// Whether the bytes of a file hold a rule that calls `(failed)`, or that calls `cmd` and so could
/// make one that does. An alias may stand for `sp`, so a rule is read whatever command it is given to.
pub fn may_call_failed(contents: &[u8]) -> bool {
    Statements::new(&decode(contents)).any(|statement| {
        let Some(body) = statement.rule_body() else { return false };
        let rule = RuleText::new(&body.text, body.start, statement.words[0] == "gp");
        rule.calls().iter().any(|call| matches!(call.function.as_str(), "failed" | "cmd"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_of_failed_is_found_however_it_is_spelt_and_not_in_a_comment_or_a_name() {
        for (text, is_found) in [
            ("sp {a (state <s>) --> ( failed )}", true),
            ("sp \"a (state <s>) --> (fai\\led)\"", true),
            ("alias rule sp\nrule {a (state <s>) --> (failed)}", true),
            ("sp {a (state <s> ^rule <r>) --> (cmd sp <r>)}", true),
            ("# (failed)\nsp {failed (state <s> ^failed yes) --> (write |(failed)|)}", false),
        ] {
            assert_eq!(may_call_failed(text.as_bytes()), is_found, "{text}");
        }
    }

    #[test]
    fn a_report_is_not_code() {
        assert!(is_soar_code(b"# Mine.\r\nsp {a (state <s>) --> (halt)}"));
        assert!(is_soar_code(b"source rules.soar"));
        assert!(!is_soar_code(b"I wrote one sp {rule} for each task. The\nsource is attached."));
    }
}
