//! A lab that the program serves, spoken to as its page does.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, Stdio},
};

use serde_json::{Value, json};

pub(crate) struct OpenLab {
    program: Child,
    url: String,
}

impl OpenLab {
    pub(crate) fn start(mut command: Command) -> Self {
        command.arg("--no-open").stdout(Stdio::piped()).stderr(Stdio::null());
        let mut program = command.spawn().unwrap();
        let url = BufReader::new(program.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { program, url }
    }

    pub(crate) fn request(&self, method: &str, route: &str, body: &str) -> String {
        let (host, path) = self.url["http://".len()..].split_once('/').unwrap();
        let mut stream = TcpStream::connect(host).unwrap();
        let headers = format!("Host: {host}\r\nContent-Type: application/json");
        let length = body.len();
        write!(
            stream,
            "{method} /{path}{route} HTTP/1.0\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{body}"
        )
        .unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response.split_once("\r\n\r\n").unwrap().1.to_owned()
    }

    pub(crate) fn call(&self, call: Value) -> Value {
        let response = self.request("POST", "call", &call.to_string());
        serde_json::from_str(&response).expect(&response)
    }

    pub(crate) fn view(&self, turn: Option<u32>) -> Value {
        self.call(json!({"call": "view", "turn": turn}))
    }
}

impl Drop for OpenLab {
    fn drop(&mut self) {
        self.program.kill().unwrap();
        self.program.wait().unwrap();
    }
}
