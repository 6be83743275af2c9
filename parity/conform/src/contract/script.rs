//! Checks that a fixture's steps make sense in their order, before any target runs.

use super::start::Start;
use super::step::{Action, Announces, Step};
use super::values::{Values, captured_names};
use super::{Contract, STDIO};
use sdk_parity_core::fixture::reader::{Problem, Read};
use sdk_parity_core::json::{Json, Map};
use sdk_parity_core::pattern::Pattern;

/// The name of a connection that `as` does not name.
const CONNECTION: &str = "connection";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    Frames,
    Call { is_used: bool },
}

pub(super) struct Script<'a> {
    contract: &'a Contract,
    values: Values<'a>,
    start: &'a Start,
    is_shared: bool,
    open: Map<Open>,
    latest: String,
    has_exit: bool,
    pub needs_process: bool,
    pub named_targets: Vec<String>,
}

impl<'a> Script<'a> {
    pub fn new(
        contract: &'a Contract,
        mut values: Values<'a>,
        start: &'a Start,
        is_shared: bool,
    ) -> Script<'a> {
        let announced = start.ready.iter().filter(|_| !start.refused);
        announced.flat_map(|ready| ready.filter.captured_names()).for_each(|name| values.assume(&name));
        Script {
            contract,
            values,
            start,
            is_shared,
            open: Map::from_iter([(STDIO.to_owned(), Open::Frames)]),
            latest: STDIO.to_owned(),
            has_exit: false,
            needs_process: false,
            named_targets: Vec::new(),
        }
    }

    /// Reads the next step, and gives it with the name of its channel.
    pub fn next(&mut self, json: &Json) -> Read<(Step, String)> {
        let step = Step::read(json, &self.values)?;
        self.check_names(&step)?;
        self.note_patterns(&step)?;
        self.needs_process |= step.verb != "generate";
        self.has_exit |= step.verb == "exit";
        let channel = match step.verb {
            "request" | "connect" => self.opens(&step)?,
            "response" | "send" | "send_base64" | "receive" | "silence_ms" | "drop" | "closed" => {
                self.uses(&step)?
            }
            _ => String::new(),
        };
        if self.is_shared
            && (matches!(step.verb, "signal" | "exit") || (step.verb, &*channel) == ("drop", STDIO))
        {
            return Err(Problem::at_key(step.verb, "this would end a process that the group shares")
                .help("take the fixture out of its `group`"));
        }
        Ok((step, channel))
    }

    pub fn finish(&self) -> Read<()> {
        if self.start.refused && !self.has_exit {
            return Err(Problem::new("a start that is `refused` needs an `exit` step, with the code"));
        }
        match self.open.iter().find(|(_, open)| **open == Open::Call { is_used: false }) {
            Some((name, _)) => Err(Problem::new(format!("no step uses the held request `{name}`"))
                .help("wait for it with `response`, or end it with `drop`")),
            None => Ok(()),
        }
    }

    fn opens(&mut self, step: &Step) -> Read<String> {
        if !self.start.has_address() {
            return Err(Problem::at_key(step.verb, "there is no address to connect to")
                .help("`start.ready` must capture `address`, or give one"));
        }
        let open = match &step.action {
            Action::Request { held: false, .. } => return Ok(String::new()),
            Action::Request { response, .. } => {
                if response.as_ref().is_some_and(|response| response.body.is_some())
                    || matches!(step.schema, Some(Some(_)))
                    || step.announces.is_some()
                {
                    return Err(Problem::at_key("as", "the body of a held request has not come yet")
                        .help("check it in a later `response` or `receive` step"));
                }
                Open::Call { is_used: response.is_some() }
            }
            Action::Connect { response: Some(response), .. } if matches!(&response.status, Pattern::Scalar(status) if status.as_u64() != Some(101)) =>
            {
                return Ok(String::new());
            }
            _ => Open::Frames,
        };
        self.latest = step.channel.clone().unwrap_or_else(|| CONNECTION.to_owned());
        if self.open.insert(self.latest.clone(), open).is_some() {
            return Err(Problem::new(format!("`{}` is still open", self.latest))
                .help("`drop` it first, or give this one another name with `as`"));
        }
        Ok(self.latest.clone())
    }

    fn uses(&mut self, step: &Step) -> Read<String> {
        let name = step.channel.clone().unwrap_or_else(|| self.latest.clone());
        let Some(open) = self.open.get_mut(&name) else {
            let problem = Problem::new(format!("`{name}` is not open at this step")).within("on");
            return Err(problem.suggesting(&name, self.open.keys().map(String::as_str)));
        };
        let refuse = |why: &str| Err(Problem::at_key(step.verb, format!("`{name}` {why}")));
        match (step.verb, open) {
            ("response", Open::Frames) => return refuse("is no held request"),
            ("send" | "send_base64", Open::Call { .. }) => {
                return refuse("is a held request, and takes no frames");
            }
            ("receive" | "silence_ms" | "closed", _) if name == STDIO && self.start.stdout_is_log => {
                return refuse("has no frames, since `start.stdout` is `log`");
            }
            (_, Open::Call { is_used }) => *is_used = true,
            _ => {}
        }
        // Stdout can still be read after stdin has been closed.
        if matches!(step.verb, "response" | "drop" | "closed") && name != STDIO {
            self.open.shift_remove(&name);
        }
        Ok(name)
    }

    fn check_names(&self, step: &Step) -> Read<()> {
        if let Some(Some(name)) = &step.schema {
            require_key("schema", name, &self.contract.schemas)
                .map_err(|problem| problem.within("schema"))?;
        }
        let capabilities = &self.contract.capabilities;
        match &step.announces {
            Some(_) if capabilities.is_empty() => Err(Problem::new("the file declares no `capabilities`")),
            Some(Announces::Each(each)) if each.is_empty() => Err(Problem::new("this names no capability")),
            Some(Announces::Each(each)) => {
                each.keys().try_for_each(|name| require_key("capability", name, capabilities))
            }
            _ => Ok(()),
        }
        .map_err(|problem| problem.within("announces"))
    }

    fn note_patterns(&mut self, step: &Step) -> Read<()> {
        if let Action::Log(filter) = &step.action {
            filter.captured_names().iter().for_each(|name| self.values.assume(name));
        }
        let patterns = step.patterns();
        patterns.iter().flat_map(|pattern| captured_names(pattern)).for_each(|name| self.values.assume(name));
        for pattern in patterns.into_iter().chain(step.filter().map(|filter| &filter.pattern)) {
            self.values.require_bound(pattern)?;
            pattern.walk(&mut |inner| {
                if let Pattern::ByHalf(choice) = inner {
                    self.named_targets.extend(choice.halves.keys().cloned());
                }
            });
        }
        Ok(())
    }
}

/// Refuses a name that the table of such things does not have.
pub(super) fn require_key<V>(what: &str, name: &str, table: &Map<V>) -> Read<()> {
    if table.contains_key(name) {
        return Ok(());
    }
    Err(Problem::new(format!("unknown {what} `{name}`")).suggesting(name, table.keys().map(String::as_str)))
}
