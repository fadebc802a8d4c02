// The switch in the Finish tab that lets the folder's photos join the choice.
import { choicesOf, chooseAgain, choosing } from "#page/choosing/choose-again.js";
import { byId, counted, setText } from "#page/view/dom.js";

/** @param {App} app @param {import("#page/finishing/engine.js").Engine} engine */
export function mountPhotos(app, engine) {
  const box = byId("photos", HTMLInputElement);
  const count = app.data.server?.photoCount ?? 0;
  box.disabled = !count;
  box.onchange = async () => {
    const isDone = await chooseAgain(app, { photos: box.checked });
    draw();
    if (isDone) engine.tell(choosing.status?.messages ?? []);
  };

  function draw() {
    box.checked = Boolean(choicesOf(app).photos);
  }
  setText(byId("photos-note"), noteOn(count, app.data.server !== null));
  app.session.changed.follow(draw);
}

/** @param {number} count @param {boolean} isServed */
function noteOn(count, isServed) {
  if (count) return `Choose from the ${counted(count, "photo")} too`;
  return isServed ? "This footage has none" : "Choose from the folder’s photos too";
}
