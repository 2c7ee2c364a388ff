// Talking to the server, telling the marker how that went, and what the browser keeps meanwhile.
"use strict";

const $ = (id) => document.getElementById(id);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const RETRY_MS = 1000;
const REPLY_MS = 15000;

class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.isClash = status === 409;
    // Such as a locked gradebook, or another assignment's server on this port.
    this.isTemporary = status > 500 || status === 403;
  }
}

function say(message, isProblem = false) {
  $("status").textContent = message;
  $("status").classList.toggle("problem", isProblem);
}

function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function sendOnce(route, body) {
  const reply = await fetch(route + location.search, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(REPLY_MS),
  });
  if (reply.ok) return reply.json();
  throw new Refusal(await reply.text(), reply.status);
}

// Keep trying until the server answers. Every request is safe to send twice.
async function send(route, body) {
  for (let tries = 0; ; tries++) {
    try {
      const reply = await sendOnce(route, body);
      if (tries) say("");
      return reply;
    } catch (error) {
      if (error instanceof Refusal && !error.isTemporary) throw error;
      const cause = error instanceof Refusal ? error.message : "The server isn't answering.";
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
