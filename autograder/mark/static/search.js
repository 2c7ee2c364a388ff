// Finding answers, and stepping through a list of them.
"use strict";

const MOST_ROWS = 30; // Shown under each title. Stepping reaches the rest.

// The list that the arrows step through. It stays as it is while its marks are changed.
// Going past its end returns to the unmarked answers of the question `home`.
let trail = null;
let shownQuery = null;
let searching = Promise.resolve();

function openSearch() {
  shownQuery = null; // Marks have changed since the last search.
  $("search").showModal();
  $("query").select();
  search();
}

// One request at a time, until the results fit what is in the box.
function search() {
  searching = searching.then(async () => {
    const query = $("query").value;
    if (query === shownQuery) return;
    const found = await send("find", { ...seat, query }).catch(() => ({}));
    const groups = Object.entries(found).filter(([, hits]) => hits.length);
    shownQuery = query;
    $("found").replaceChildren(...groups.flatMap(drawGroup));
    $("nothing-found").hidden = groups.length > 0;
  });
  return searching;
}

function drawGroup([title, hits]) {
  const rows = hits.slice(0, MOST_ROWS).map((hit, place) => {
    const row = element("button", { type: "button" });
    const cells = [hit.mark, hit.marker, hit.student, hit.heading, hit.excerpt];
    row.append(...cells.map((text) => textIn("span", text)));
    row.onclick = () => {
      $("search").close();
      say("");
      act(() => follow({ title, hits, place, home: trail?.home ?? seat.question }));
    };
    return row;
  });
  const count = hits.length > MOST_ROWS ? `the first ${MOST_ROWS} of ${hits.length}` : hits.length;
  return [textIn("h3", `${title} (${count})`), ...rows];
}

// With no list yet, stepping back starts on the marker's own marks, from the latest.
async function step(by) {
  say("");
  if (trail) return follow({ ...trail, place: trail.place + by });
  if (by > 0) return say("This is the newest answer. N leaves it for later.");
  const title = "Your marks";
  const hits = (await send("find", { ...seat, query: "" }))[title].reverse();
  if (!hits.length) return say("You have marked nothing yet. Press / to find any answer.");
  await follow({ title, hits, place: hits.length - 1, home: seat.question });
}

async function follow(next) {
  if (next.place < 0) return say("This is the first answer in the list.");
  const hit = next.hits[next.place];
  await (hit ? openAnswer(hit.question, hit.answer, false, next) : openAnswer(next.home));
}

function drawTrail() {
  const { title, hits, place } = trail ?? {};
  $("trail").textContent = trail && `${hits[place].student || title}: ${place + 1} of ${hits.length}`;
  $("forward").hidden = !trail;
}

$("show-search").onclick = openSearch;
$("close-search").onclick = () => $("search").close();
$("back").onclick = () => act(() => step(-1));
$("forward").onclick = () => act(() => step(1));
$("query").oninput = search;
$("query").form.onsubmit = async (event) => {
  event.preventDefault();
  await search();
  $("found").querySelector("button")?.click();
};
