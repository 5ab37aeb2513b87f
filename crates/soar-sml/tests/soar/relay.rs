use std::io::{Read, Write};
use std::net::TcpStream;
use std::ops::ControlFlow;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use soar_sml::{Error, Event, Relay, RunEnd};

use crate::support::{COUNTER, agent, assert_says, each_turn, kernel, run};

/// Speaks frames by hand, on the test's own thread. Calls wait in the socket until the next poll.
struct Client(TcpStream);

impl Client {
    fn new(relay: &Relay) -> Self {
        let stream = TcpStream::connect(("127.0.0.1", relay.port())).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(20))).unwrap();
        stream.set_nodelay(true).unwrap();
        Self(stream)
    }

    fn send(&mut self, name: &str, arguments: &[(&str, &str)]) {
        self.0.write_all(&frame(&call(name, arguments))).unwrap();
    }

    fn receive(&mut self) -> String {
        let mut length = [0; 4];
        self.0.read_exact(&mut length).unwrap();
        let mut xml = vec![0; u32::from_be_bytes(length) as usize];
        self.0.read_exact(&mut xml).unwrap();
        String::from_utf8(xml).unwrap()
    }

    fn ask(&mut self, relay: &Relay, name: &str, arguments: &[(&str, &str)]) -> String {
        self.send(name, arguments);
        self.await_data(relay);
        self.receive()
    }

    /// Polls until there is something to read, and says whether that is the connection's end.
    fn await_data(&mut self, relay: &Relay) -> bool {
        self.0.set_nonblocking(true).unwrap();
        let start = Instant::now();
        let peeked = loop {
            relay.poll(|_| ControlFlow::Continue(())).unwrap();
            match self.0.peek(&mut [0]) {
                Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => {}
                peeked => break peeked,
            }
            assert!(start.elapsed().as_secs() < 20, "the relay does not answer");
        };
        self.0.set_nonblocking(false).unwrap();
        !matches!(peeked, Ok(1))
    }
}

fn call(name: &str, arguments: &[(&str, &str)]) -> String {
    let arguments =
        arguments.iter().map(|(name, value)| format!(r#"<arg param="{name}">{value}</arg>"#));
    let arguments: String = arguments.collect();
    format!(
        r#"<sml doctype="call" id="7"><command name="{name}" output="raw">{arguments}</command></sml>"#
    )
}

fn frame(xml: &str) -> Vec<u8> {
    [&(xml.len() as u32).to_be_bytes(), xml.as_bytes()].concat()
}

/// Polls until a client has given a command, and returns the turns that it played.
fn play(relay: &Relay, mut turn: impl FnMut(u32) -> ControlFlow<()>) -> u32 {
    let mut turns = 0;
    let mut callback = |event: Event<'_>| {
        turns += u32::from(event == Event::AfterOutput);
        assert!(turns < 100_000, "the run does not end");
        turn(turns)
    };
    while relay.poll(&mut callback).unwrap().commands == 0 {}
    turns
}

#[test]
fn a_port_is_opened_once_and_freed_with_the_relay() {
    let kernel = kernel();
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    assert_says(Relay::open(&kernel, port).unwrap_err(), &[&format!("127.0.0.1:{port}")]);
    let relay = Relay::open(&kernel, 0).unwrap();
    assert!(matches!(Relay::open(&kernel, 0), Err(Error::Listen { .. })));
    let mut client = Client::new(&relay);
    assert_says(client.ask(&relay, "version", &[]), &[r#"ack="7""#, "9.6"]);
    drop(relay);
    assert_eq!(client.0.read(&mut [0]).unwrap(), 0);
    Relay::open(&kernel, 0).unwrap();
}

#[test]
fn whatever_is_not_sml_is_disconnected_unheard() {
    let kernel = kernel();
    let agent = agent(&kernel, "a", COUNTER);
    let relay = Relay::open(&kernel, 0).unwrap();
    let step = call("cmdline", &[("agent", "a"), ("line", "run 1")]);
    let openings = [
        b"POST / HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: text/plain\r\n\r\n".to_vec(),
        b"GET / HTTP/1.1\r\nUpgrade: websocket\r\n\r\n".to_vec(),
        // The starts of TLS and of STUN, which browsers also speak.
        b"\x16\x03\x01\x02\x00\x01\x00\x01".to_vec(),
        b"\x00\x03\x00\x08\x21\x12\xa4\x42".to_vec(),
        b"\x01\x00\x00\x01<sml".to_vec(),
        frame(""),
        frame("<sml\0>"),
        frame("<sml></sml>"),
        frame(&format!("<sml>{}", "<a>".repeat(10_000))),
    ];
    let cut_short = (4..step.len() - 1).map(|length| frame(&step[..length]));
    for opening in openings.into_iter().chain(cut_short) {
        let mut client = Client::new(&relay);
        client.0.write_all(&[&opening[..], &frame(&step)].concat()).unwrap();
        assert!(client.await_data(&relay), "{}", String::from_utf8_lossy(&opening));
    }
    assert_eq!((relay.clients(), agent.decisions().unwrap()), (0, 0));
}

#[test]
fn a_client_cannot_take_over_the_hosts_part() {
    let kernel = kernel();
    let agent = agent(&kernel, "a", COUNTER);
    let relay = Relay::open(&kernel, 0).unwrap();
    let mut client = Client::new(&relay);
    for (name, arguments) in [
        ("create_agent", &[("name", "a")][..]),
        ("destroy_agent", &[("agent", "a")]),
        ("input", &[("agent", "a")]),
        ("get_all_output", &[("agent", "nobody")]),
        ("get_run_state", &[]),
        ("register_for_event", &[("eventid", "nonsense")]),
        ("register_for_event", &[("eventid", "print")]),
        ("register_for_event", &[("eventid", "output-phase")]),
        ("register_for_event", &[("eventid", "output-phase"), ("agent", "nobody")]),
        ("cmdline", &[("line", "alias host:run echo")]),
    ] {
        assert_says(client.ask(&relay, name, arguments), &["<error"]);
    }
    let before = env::current_dir().unwrap();
    for (name, arguments) in [
        ("unregister_for_event", &[("eventid", "after-all-output-phases"), ("agent", "a")][..]),
        ("cmdline", &[("line", "cd ..")]),
        ("cmdline", &[]),
        ("convert_identifier", &[("name", "x")]),
        ("shutdown", &[]),
    ] {
        assert!(!client.ask(&relay, name, arguments).contains("<error"), "{name}");
    }
    let mut turns = 0;
    each_turn(&kernel, 3, || turns += 1);
    assert_eq!((turns, agent.decisions().unwrap(), env::current_dir().unwrap()), (3, 3, before));
}

#[test]
fn either_side_stops_the_others_run() {
    let kernel = kernel();
    let _agent = agent(&kernel, "a", COUNTER);
    let relay = Relay::open(&kernel, 0).unwrap();
    let mut client = Client::new(&relay);
    client.send("cmdline", &[("line", "run")]);
    let until_five =
        |turn| if turn < 5 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    assert_eq!(play(&relay, until_five), 5);
    assert!(!client.receive().contains("<error"));

    client.send("cmdline", &[("line", "run 1")]);
    client.send("cmdline", &[("line", "stop-soar")]);
    assert_eq!(run(&kernel, 100_000), RunEnd::Stopped);
    assert_says(client.receive(), &["has to wait until the run has stopped"]);
    assert!(relay.poll(|_| ControlFlow::Continue(())).unwrap().stop);
    assert_eq!(run(&kernel, 3), RunEnd::Completed);
}

#[test]
fn a_run_ends_when_its_client_goes() {
    let kernel = kernel();
    let _agent = agent(&kernel, "a", COUNTER);
    let relay = Relay::open(&kernel, 0).unwrap();
    let mut client = Some(Client::new(&relay));
    client.as_mut().unwrap().send("cmdline", &[("line", "run")]);
    let turns = play(&relay, |turn| {
        client.take_if(|_| turn == 5);
        ControlFlow::Continue(())
    });
    assert!(turns >= 5);
    assert_eq!((relay.clients(), run(&kernel, 3)), (0, RunEnd::Completed));
}

#[test]
fn a_client_that_freezes_or_never_speaks_is_dropped() {
    let kernel = kernel();
    let _agent = agent(&kernel, "a", COUNTER);
    let relay = Relay::open(&kernel, 0).unwrap();
    let mut frozen = Client::new(&relay);
    frozen.ask(
        &relay,
        "register_for_event",
        &[("agent", "a"), ("eventid", "after-decision-cycle")],
    );
    relay.set_patience(Duration::from_millis(50));
    assert_eq!((run(&kernel, 10), relay.clients()), (RunEnd::Completed, 0));
    assert_says(frozen.receive(), &["after-decision-cycle"]);
    assert!(Client::new(&relay).await_data(&relay));
}

/// Runs one scene of `client.py`, polling until it exits.
fn with_python(relay: &Relay, scene: &str, mut host: impl FnMut(Option<Event<'_>>)) -> String {
    let python = env::var_os("EATERS_PYTHON").expect("EATERS_PYTHON names a Python with soar-sml");
    let mut child = Command::new(python)
        .args(["-c", include_str!("client.py"), &relay.port().to_string(), scene])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let start = Instant::now();
    let is_late = || start.elapsed().as_secs() > 60;
    while child.try_wait().unwrap().is_none() {
        let callback = |event: Event<'_>| {
            host(Some(event));
            if is_late() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        relay.poll(callback).unwrap();
        host(None);
        if is_late() {
            child.kill().unwrap();
        }
        thread::sleep(Duration::from_millis(1));
    }
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && !is_late(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs Python with soar-sml, in EATERS_PYTHON"]
fn soars_own_client_steps_runs_stops_and_inits() {
    let kernel = kernel();
    let agent = agent(&kernel, "red", COUNTER);
    let relay = Relay::open(&kernel, 0).unwrap();
    let mut turn = agent.input().add(agent.input().root(), "turn", 0).unwrap();
    let mut turns = 0;
    let mut games = Vec::new();
    let said = with_python(&relay, "drive", |event| match event {
        Some(Event::AfterOutput) => {
            turns += 1;
            agent.input().replace(turn, turns).unwrap();
        }
        Some(Event::Reinitialized { .. }) => {
            games.push(std::mem::take(&mut turns));
            turn = agent.input().add(agent.input().root(), "turn", 0).unwrap();
        }
        _ => {}
    });
    assert_eq!((said.trim(), games, turns), ("done", vec![4], 200));
}

#[test]
#[ignore = "needs Python with soar-sml, in EATERS_PYTHON"]
fn soars_own_client_watches_and_stops_the_hosts_run() {
    let kernel = kernel();
    let red = agent(&kernel, "red", COUNTER);
    let relay = Relay::open(&kernel, 0).unwrap();
    let mut end = None;
    let said = with_python(&relay, "watch", |_| {
        if end.is_none() && red.rule("ready").is_ok() {
            drop(agent(&kernel, "blue", COUNTER));
            end = Some(run(&kernel, 1000));
        }
    });
    assert_eq!((said.trim(), end), ("done", Some(RunEnd::Stopped)));
}

#[test]
#[ignore = "needs Python with soar-sml, in EATERS_PYTHON"]
fn soars_own_client_dies_mid_run() {
    let kernel = kernel();
    let agent = agent(&kernel, "red", COUNTER);
    let relay = Relay::open(&kernel, 0).unwrap();
    with_python(&relay, "die", |_| {});
    assert!((20..=21).contains(&agent.decisions().unwrap()));
    assert_eq!((relay.clients(), run(&kernel, 3)), (0, RunEnd::Completed));
}
