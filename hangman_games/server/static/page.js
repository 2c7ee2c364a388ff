// Plays by the same /play requests as any other client.

const element = (id) => document.getElementById(id);
const buttons = [...element("letters").children];
const count = (number, one, many) => `${number} ${number === 1 ? one : many}`;

// The server's last reply, with `name`, `guessed`, `misses` and, after a loss, `phrase` added.
// `unanswered` is a letter that was sent, and that the server may or may not have counted.
// The browser keeps all this, since closing the tab would otherwise abandon the game.
const kept = () => JSON.parse(localStorage.getItem("game"));
const keep = () => localStorage.setItem("game", JSON.stringify(game));
let game = kept();
const typedName = () => element("name").value.trim();

// Requests go one at a time, so that fast typing is answered in order.
let queue = Promise.resolve();
function inTurn(action) {
  queue = queue.then(action).catch((error) => announce(error.message));
}

function noAnswer() {
  throw new Error("The server didn't answer. Check your connection, and try again.");
}

async function ask(path, values = {}) {
  const address = `${path}?${new URLSearchParams(values)}`;
  const reply = await fetch(address, { signal: AbortSignal.timeout(15000) }).catch(noAnswer);
  if (reply.ok) return reply;
  const refusal = await reply.json().catch(() => ({}));
  throw new Error(refusal.detail ?? `The server answered with error ${reply.status}. Try again.`);
}

const askJson = async (path, values) => (await ask(path, values)).json().catch(noAnswer);

async function start() {
  const name = typedName();
  const reply = await askJson("play", { name });
  game = { ...reply, name, guessed: "", misses: reply.remaining_guesses };
  keep();
  show();
  element("game").focus();
  announce(`New game. ${missesLeft()}`, spelled(game.state));
}

async function guess(letter) {
  // The server counts a repeated guess once, so it is safe to send the unanswered one again.
  const { unanswered } = game;
  if (unanswered) {
    await send(unanswered);
    if (unanswered === letter || game.status !== "ALIVE") return;
  }
  if (game.status !== "ALIVE") return announce(`${ending()} Press New game to play again.`);
  if (game.guessed.includes(letter)) return announce(`You have already tried ${letter}.`);
  await send(letter);
}

async function send(letter) {
  game.unanswered = letter;
  keep();
  const reply = await askJson("play", { token: game.token, guess: letter });
  game = { ...game, ...reply, guessed: game.guessed + letter, unanswered: "" };
  if (game.status === "DEAD") {
    Object.assign(game, await askJson("answer", { token: game.token }).catch(() => ({})));
  }
  keep();
  show();
  const copies = game.state.split(letter).length - 1;
  const often = copies === 1 ? "once" : `${copies} times`;
  const result = copies ? `${letter} appears ${often}.` : `No ${letter}.`;
  if (game.status === "ALIVE") return announce(`${result} ${missesLeft()}`, spelled(game.state));
  announce(`${result} ${ending()}`);
  // New game is one Shift+Tab away. With the focus on it, one Enter too many would start a game.
  element("game").focus({ preventScroll: true });
  refreshLeaderboard();
}

const missesLeft = () => `${count(game.remaining_guesses, "miss", "misses")} left.`;

function ending() {
  if (game.status === "FREE") return `You won! The phrase is “${game.state}”.`;
  return game.phrase ? `You lost. The phrase was “${game.phrase}”.` : "You lost.";
}

// The phrase for a screen reader, which would skip or rattle off a row of underscores.
function spelled(state) {
  const spell = (word) =>
    word.match(/_+|./g).map((run) => (run[0] === "_" ? count(run.length, "blank", "blanks") : run));
  return state
    .split(" ")
    .map((word, index) => `Word ${index + 1}: ${word.includes("_") ? spell(word).join(", ") : word}.`)
    .join(" ");
}

function announce(news, spoken = "") {
  element("news").textContent = news;
  element("spoken").textContent = spoken;
}

function showPlayer() {
  const whose = game.name ? `This game is ${game.name}’s.` : "This game has no name, so it isn’t on the leaderboard.";
  const changed = typedName() !== (game.name ?? "");
  element("player").textContent = changed ? `${whose} The name above counts from your next game.` : whose;
}

function show() {
  showPlayer();
  element("game").hidden = false;
  element("phrase").textContent = game.state;
  element("phrase").setAttribute("aria-label", spelled(game.state));
  const missed = [...game.guessed].filter((letter) => !game.state.includes(letter));
  element("tally").textContent = `${missesLeft()} Missed: ${missed.join(", ") || "none"}.`;

  for (const button of buttons) {
    const letter = button.value;
    const tried = game.guessed.includes(letter);
    const [result, mark] = missed.includes(letter) ? ["miss", "✗"] : ["hit", "✓"];
    button.className = tried ? result : "";
    button.textContent = tried ? `${letter} ${mark}` : letter;
    button.setAttribute("aria-label", tried ? `${letter}, ${result}` : letter);
    // A button that is really disabled would drop the keyboard's focus.
    button.setAttribute("aria-disabled", tried || game.status !== "ALIVE");
  }

  const parts = [...element("figure").children];
  const drawn = Math.floor((parts.length * (game.misses - game.remaining_guesses)) / game.misses);
  parts.forEach((part, index) => part.setAttribute("opacity", index < drawn ? 1 : 0));
}

async function refreshLeaderboard() {
  const html = await ask("./").then((reply) => reply.text(), () => "");
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("leaderboard");
  if (fresh && !fresh.isEqualNode(element("leaderboard"))) element("leaderboard").replaceWith(fresh);
}

// A double click mustn't start two games, since the first would count as lost.
let starting = false;
element("start").addEventListener("submit", (event) => {
  event.preventDefault();
  if (starting) return;
  if (game?.status === "ALIVE" && !confirm(giveUpQuestion())) return element("game").focus();
  starting = true;
  inTurn(() => start().finally(() => (starting = false)));
});

function giveUpQuestion() {
  const cost = game.name ? ` It will count as lost for ${game.name}.` : "";
  return `Give up this game, and start a new one?${cost}`;
}

element("name").addEventListener("input", () => game && showPlayer());

element("new-game").addEventListener("click", (event) => {
  if (event.detail > 1) event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  if (!game || event.target === element("name")) return;
  if (/^[a-z]$/i.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey)) {
    event.preventDefault();
    if (!event.repeat) inTurn(() => guess(event.key.toUpperCase()));
  }
});

for (const button of buttons) {
  button.addEventListener("click", () => inTurn(() => guess(button.value)));
}

// Two tabs show the same game, so that neither can replace the other's.
window.addEventListener("storage", () => {
  game = kept() ?? game;
  if (game) show();
});

setInterval(() => document.hidden || refreshLeaderboard(), 15000);

if (game) {
  element("name").value = game.name ?? "";
  show();
  element("game").focus();
  announce(game.status === "ALIVE" ? `Your game goes on. ${missesLeft()}` : ending());
  if (game.unanswered) inTurn(() => guess(game.unanswered));
}
