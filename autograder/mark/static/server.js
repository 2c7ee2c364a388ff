// Talking to the server, telling the marker how that went, and what the browser keeps meanwhile.
"use strict";

const $ = (id) => document.getElementById(id);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const textIn = (tag, textContent) => element(tag, { textContent });
const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);
const RETRY_MS = 1000;
const REPLY_MS = 15000;

function say(message, isProblem = false) {
  $("status").textContent = message;
  $("status").classList.toggle("problem", isProblem);
}

async function sendOnce(route, body) {
  const reply = await fetch(route + location.search, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(REPLY_MS),
  });
  if (reply.ok) return reply.json();
  throw Object.assign(new Error(await reply.text()), { status: reply.status });
}

// Keep trying until the server answers. Every request is safe to send twice.
async function send(route, body) {
  for (let tries = 0; ; tries++) {
    try {
      const reply = await sendOnce(route, body);
      if (tries) say("");
      return reply;
    } catch (error) {
      // 503 is a locked gradebook, and 403 may be another assignment's server on this port.
      if (error.status <= 500 && error.status !== 403) throw error;
      const cause = error.status ? error.message : "The server isn't answering.";
      say(`${cause} Nothing is lost: this page keeps trying.`, true);
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

// One kind of thing that is kept for this assignment, as JSON by key.
function kept(storage, kind) {
  const prefix = `${document.body.dataset.assignment}/${kind}/`;
  const names = () => Object.keys(storage).filter((name) => name.startsWith(prefix));
  return {
    get: (key) => JSON.parse(storage.getItem(prefix + key)),
    set: (key, value) => storage.setItem(prefix + key, JSON.stringify(value)),
    remove: (key) => storage.removeItem(prefix + key),
    all: () => names().map((name) => JSON.parse(storage.getItem(name))),
  };
}
