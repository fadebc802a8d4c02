// The report for a coach: who played what, the rallies, and the time in play.
import { countsByPlayer, rallies, secondsInPlay } from "#page/model/report.js";
import { eventsInCut } from "#page/model/shown.js";
import { startOf, totalSeconds } from "#page/model/sources.js";
import { clock } from "#page/model/times.js";
import { byId, counted, make } from "#page/view/dom.js";
import { currentTab, tabChanged } from "#page/view/tabs.js";

/** @param {App} app */
export function mountReport(app) {
  const drawIfOpen = () => currentTab() === "report" && draw(app);
  app.session.changed.follow(drawIfOpen);
  tabChanged.listen(drawIfOpen);
}

/** @param {number} count @param {string} one @param {string} many */
function figure(count, one, many) {
  return [`${count}`, count === 1 ? one : many];
}

/** @param {App} app */
function draw({ session: { edit }, player }) {
  const { isTennis } = edit;
  const found = isTennis ? rallies(edit) : [];
  const inPlay = secondsInPlay(found);
  const longest = found.reduce((most, rally) => Math.max(most, rally.strokes), 0);
  const noun = isTennis ? "Stroke" : "Event";
  const figures = [figure(edit.events.length, noun, `${noun}s`)];
  if (edit.otherEvents.length) {
    figures[0][1] += `, of ${edit.events.length + edit.otherEvents.length}`;
  }
  const played = eventsInCut(edit).size;
  if (played < edit.events.length) figures.push([`${played}`, "In the cut"]);
  if (isTennis) {
    figures.push(
      figure(found.length, "Rally", "Rallies"),
      [`${longest}`, "Longest rally"],
      [clock(inPlay, 0), `In play, of ${clock(totalSeconds(edit), 0)}`],
    );
  }
  byId("figures").replaceChildren(
    ...figures.map(([value, name]) => make("p", make("b", value), " ", name)),
  );
  drawCounts(edit.events);
  byId("rallies-title").hidden = !found.length;
  byId("rallies").replaceChildren(
    ...found.map((rally) => {
      const bar = make("i");
      bar.style.width = `${(100 * rally.strokes) / longest}%`;
      const seconds = `${(rally.end_seconds - rally.start_seconds).toFixed(1)} s`;
      const cells = [clock(rally.start_seconds, 0), bar, counted(rally.strokes, "stroke"), seconds];
      const button = make("button", ...cells.map((cell) => make("span", cell)));
      button.onclick = () => player.seek(startOf(rally));
      return make("li", button);
    }),
  );
}

/** @param {CutEvent[]} events */
function drawCounts(events) {
  const { players, rows } = countsByPlayer(events);
  const columns = players.some(Boolean) ? players : [];
  /** @param {string} name @param {number[]} counts @param {number} total */
  function row(name, counts, total) {
    const cells = [...counts.slice(0, columns.length), total].map((count) =>
      make("td", `${count}`),
    );
    return make("tr", make("th", name), ...cells);
  }
  const headings = ["", ...columns.map((player) => player || "unknown"), "all"];
  const sums = players.map((_, at) => rows.reduce((sum, { counts }) => sum + counts[at], 0));
  byId("counts").replaceChildren(
    make("thead", make("tr", ...headings.map((heading) => make("th", heading)))),
    make("tbody", ...rows.map(({ label, counts, total }) => row(label, counts, total))),
    make("tfoot", row("All", sums, events.length)),
  );
}
