//! Soar's command syntax: where commands start and end, and what their words are.

use std::borrow::Cow;

use super::MAX_ERRORS;

/// Makes any text one word of a Soar command.
///
/// ```
/// assert_eq!(soar_sml::quote(r#"my "best"; agent"#), r#""my \"best\"; agent""#);
/// ```
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}

/// One command.
#[derive(Debug, PartialEq)]
pub(crate) struct Statement<'a> {
    /// The command as it was written.
    pub(crate) text: &'a str,
    /// The words, without quotes, braces, escapes and comments. There is at least one.
    pub(crate) words: Vec<String>,
    /// Each word as it was written, with its offset in `text`.
    pub(crate) written: Vec<(usize, &'a str)>,
    /// Where it starts in the script.
    pub(crate) offset: usize,
    pub(crate) line: usize,
    /// The lines of comment that stand directly above it.
    pub(crate) comment: &'a str,
    /// What is wrong, if its last word has a brace or quote that is never closed.
    pub(crate) unclosed: Option<&'static str>,
}

/// An `sp` or `gp` command as far as the end of its rule, as Soar's parser of rules gets it.
pub(crate) struct RuleBody<'a> {
    /// A rule in quotes has had its escapes replaced. One in braces is as it was written.
    pub(crate) text: Cow<'a, str>,
    /// The offset in `text` just after the opening brace or quote.
    pub(crate) start: usize,
}

impl<'a> Statement<'a> {
    pub(crate) fn rule_body(&self) -> Option<RuleBody<'a>> {
        let (offset, word) = *self.written.get(1)?;
        let start = offset + 1;
        let text = match word.chars().next()? {
            '{' | '"' if self.has_unclosed_rule() => self.text[..offset + word.len()].into(),
            '{' => self.text[..offset + word.len() - 1].into(),
            '"' => format!("{}{}", &self.text[..start], self.words[1]).into(),
            _ => return None,
        };
        Some(RuleBody { text, start })
    }

    pub(crate) fn has_quoted_rule(&self) -> bool {
        self.written.get(1).is_some_and(|(_, word)| word.starts_with('"'))
    }

    fn has_unclosed_rule(&self) -> bool {
        self.unclosed.is_some() && self.written.len() == 2
    }

    /// The offset in `text` at which what is at this offset of the [`RuleBody`] was written.
    pub(crate) fn written_offset(&self, offset: usize) -> usize {
        if !self.has_quoted_rule() || self.has_unclosed_rule() {
            return offset;
        }
        let mut reader = Statements::new(self.text);
        let mut read = 0;
        while read < offset {
            let character = match reader.take_any() {
                Some('\\') => reader.escaped(),
                other => other,
            };
            let Some(character) = character else { break };
            read += character.len_utf8();
        }
        reader.offset()
    }
}

/// The commands of a script whose lines end in `\n`.
pub(crate) struct Statements<'a> {
    script: &'a str,
    rest: &'a str,
    line: usize,
    faults: usize,
}

/// The whole lines of comment at the end of what stands between two commands. Its first line is
/// the rest of the earlier command's, unless it `starts_script`.
fn comment_at_end(gap: &str, starts_script: bool) -> &str {
    let lines = if starts_script { gap } else { gap.split_once('\n').map_or("", |(_, rest)| rest) };
    let above = lines.trim_end_matches([' ', '\t']);
    let comments =
        above.split_inclusive('\n').rev().take_while(|line| line.trim_start().starts_with('#'));
    &above[above.len() - comments.map(str::len).sum::<usize>()..]
}

/// C's `isspace`, which Soar uses.
fn is_space(c: char) -> bool {
    c.is_ascii_whitespace() || c == '\x0b'
}

impl<'a> Statements<'a> {
    pub(crate) fn new(script: &'a str) -> Self {
        Self { script, rest: script, line: 1, faults: 0 }
    }

    fn offset(&self) -> usize {
        self.script.len() - self.rest.len()
    }

    fn take_if(&mut self, wanted: impl Fn(char) -> bool) -> Option<char> {
        let c = self.rest.chars().next().filter(|c| wanted(*c))?;
        self.rest = &self.rest[c.len_utf8()..];
        self.line += usize::from(c == '\n');
        Some(c)
    }

    fn take_any(&mut self) -> Option<char> {
        self.take_if(|_| true)
    }

    fn skip(&mut self, wanted: impl Fn(char) -> bool) {
        while self.take_if(&wanted).is_some() {}
    }

    fn skip_to_line_end(&mut self) {
        self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
    }

    /// Takes at once all that has no meaning of its own between braces, which is most of a rule.
    fn take_ordinary(&mut self) -> &'a str {
        let is_mark = |byte| matches!(byte, b'\\' | b'|' | b'"' | b'\n' | b'#' | b'{' | b'}');
        let length = self.rest.bytes().position(is_mark).unwrap_or(self.rest.len());
        let (ordinary, rest) = self.rest.split_at(length);
        self.rest = rest;
        ordinary
    }

    /// The character that a backslash and what follows it stand for.
    fn escaped(&mut self) -> Option<char> {
        Some(match self.take_any()? {
            'a' => '\x07',
            'b' => '\x08',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            '\n' => {
                self.skip(is_space);
                ' '
            }
            other => other,
        })
    }

    fn plain(&mut self) -> Option<String> {
        let mut word = String::new();
        while let Some(c) = self.take_if(|c| !is_space(c) && c != ';' && c != '#') {
            word.push(if c == '\\' { self.escaped()? } else { c });
        }
        Some(word)
    }

    fn quoted(&mut self, quote: char) -> Option<String> {
        let mut word = String::new();
        loop {
            match self.take_any()? {
                '\\' => word.push(self.escaped()?),
                c if c == quote => return Some(word),
                c => word.push(c),
            }
        }
    }

    fn braced(&mut self, is_rule: bool) -> Result<String, &'static str> {
        let mut word = String::new();
        let mut depth = 1_usize;
        let mut in_bars = false;
        let mut in_quotes = false;
        loop {
            word.push_str(self.take_ordinary());
            let Some(c) = self.take_any() else { break };
            match c {
                '\\' if self.rest.starts_with('\n') => {
                    word.push(' ');
                    self.skip(is_space);
                    continue;
                }
                '\\' => {
                    word.push(c);
                    word.extend(self.take_any());
                    continue;
                }
                '|' => in_bars = !in_bars,
                _ if in_bars => {}
                '"' => in_quotes = !in_quotes,
                // Soar would go on to a later `}` too many, and take all the rules between for one.
                '\n' if is_rule
                    && !in_quotes
                    && self.rest.trim_start_matches([' ', '\t']).starts_with("sp {") =>
                {
                    break;
                }
                '#' => {
                    self.skip_to_line_end();
                    continue;
                }
                '{' => depth += 1,
                '}' if depth == 1 => return Ok(word),
                '}' => depth -= 1,
                _ => {}
            }
            word.push(c);
        }
        Err(if in_bars {
            "a `|` in this command, or the `{` before it, is never closed"
        } else {
            "the `{` of this command is never closed"
        })
    }

    /// Goes back to the first line after `start` that begins with a command which files commonly
    /// hold, since an unclosed brace or quote has swallowed the rest of the script.
    fn recover(&mut self, start: usize, line: usize) {
        const COMMANDS: [&str; 7] = ["sp", "gp", "source", "load", "cd", "pushd", "popd"];
        self.faults += 1;
        // Each of these has cost a pass over the rest of the script.
        if self.faults <= MAX_ERRORS {
            self.rest = &self.script[start..];
            self.line = line;
            while !self.rest.is_empty() {
                self.skip_to_line_end();
                self.skip(is_space);
                if self.rest.split(is_space).next().is_some_and(|word| COMMANDS.contains(&word)) {
                    return;
                }
            }
        }
    }

    fn word(&mut self, is_rule: bool) -> Result<String, &'static str> {
        match self.take_if(|c| "{\"|".contains(c)) {
            Some('{') => self.braced(is_rule),
            Some('"') => self.quoted('"').ok_or("a `\"` in this command is never closed"),
            Some(_) => {
                let word = self.quoted('|').ok_or("a `|` in this command is never closed")?;
                Ok(format!("|{word}|"))
            }
            None => self.plain().ok_or("this command ends in a backslash"),
        }
    }
}

impl<'a> Iterator for Statements<'a> {
    type Item = Statement<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        let gap_start = self.offset();
        loop {
            self.skip(|c| is_space(c) || c == ';');
            match self.rest.chars().next()? {
                '#' => self.skip_to_line_end(),
                _ => break,
            }
        }
        let offset = self.offset();
        let line = self.line;
        let mut words = Vec::new();
        let mut written = Vec::new();
        loop {
            let word_start = self.offset();
            let word_line = self.line;
            let word = self.word(words == ["sp"] || words == ["gp"]);
            let unclosed = word.as_ref().err().copied();
            if unclosed.is_some() {
                self.recover(word_start, word_line);
            }
            words.push(word.unwrap_or_default());
            written.push((word_start - offset, &self.script[word_start..self.offset()]));
            let text = &self.script[offset..self.offset()];
            self.skip(|c| is_space(c) && c != '\n');
            if unclosed.is_some()
                || matches!(self.rest.chars().next(), None | Some('\n' | ';' | '#'))
            {
                let comment = comment_at_end(&self.script[gap_start..offset], gap_start == 0);
                return Some(Statement { text, words, written, offset, line, comment, unclosed });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(script: &str) -> Vec<(usize, Vec<String>)> {
        Statements::new(script).map(|s| (s.line, s.words)).collect()
    }

    fn at(line: usize, words: &[&str]) -> (usize, Vec<String>) {
        (line, words.iter().map(|word| word.to_string()).collect())
    }

    #[test]
    fn commands_end_at_newlines_semicolons_and_comments() {
        assert_eq!(
            split("# intro {\n\necho a;echo \"b c\" # {\n  echo d#e\n"),
            [at(3, &["echo", "a"]), at(3, &["echo", "b c"]), at(4, &["echo", "d"])]
        );
    }

    #[test]
    fn braces_nest_except_in_bars_and_comments() {
        assert_eq!(
            split("sp {a {b} |}#| # }\n}\nrun"),
            [at(1, &["sp", "a {b} |}#| \n"]), at(3, &["run"])]
        );
    }

    #[test]
    fn an_unclosed_brace_is_blamed_on_the_line_that_opens_it() {
        let fault = Statements::new("echo\nsp {a\n\n")
            .find(|statement| statement.unclosed.is_some())
            .unwrap();
        assert_eq!(fault.line, 2);
    }

    #[test]
    fn quoted_text_is_one_word() {
        for text in ["", "a b", "\"", "\\n", "a;b#c", "{", "|", "é\n$[x]\\"] {
            assert_eq!(split(&format!("echo {}", quote(text))), [at(1, &["echo", text])]);
        }
    }
}
