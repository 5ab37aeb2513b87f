// What CodinGame's JavaScript has and Node's lacks. A bot's own functions of these names come first.

const fs = require("fs");

let unread = "";

/** @returns {string} The next line of input. The bot ends when its input does. */
globalThis.readline = () => {
  const chunk = Buffer.alloc(4096);
  while (!unread.includes("\n")) {
    const count = fs.readSync(0, chunk, 0, chunk.length, null);
    if (count === 0) process.exit();
    unread += chunk.toString("latin1", 0, count);
  }
  const line = unread.slice(0, unread.indexOf("\n"));
  unread = unread.slice(line.length + 1);
  return line;
};

globalThis.print = console.log;
globalThis.printErr = console.error;
