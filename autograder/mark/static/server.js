// Talking to the server, and telling the marker how that went.
"use strict";

const $ = (id) => document.getElementById(id);
const RETRY_MS = 1000;
const REPLY_MS = 15000;

class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.isClash = status === 409;
    this.isPassing = status > 500; // Such as a gradebook that a grading run has locked.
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
      if (error instanceof Refusal && !error.isPassing) throw error;
      const cause = error instanceof Refusal ? error.message : "The server isn't answering.";
      say(`${cause} Nothing is lost: this page keeps trying.`, true);
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

// What must survive a reload of this tab.
const kept = {
  get: (key) => JSON.parse(sessionStorage.getItem(key)),
  set: (key, value) => sessionStorage.setItem(key, JSON.stringify(value)),
};
