// The title's field in the Finish tab. Only Cutdown knows which letters it can draw.
import { MOST_TITLE_CHARACTERS, withTitle } from "#page/model/finishing.js";
import { ask } from "#page/requests.js";
import { byId } from "#page/view/dom.js";
import { connectField } from "#page/view/fields.js";
import { say } from "#page/view/toast.js";

/** @param {App} app @param {import("#page/finishing/engine.js").Engine} engine */
export function mountTitle({ session, player, apply }, engine) {
  const field = byId("title", HTMLInputElement);
  field.maxLength = MOST_TITLE_CHARACTERS;

  /**
   * It is taken at once, since the page may be closing, and is taken back if it cannot be drawn.
   * @param {string} text
   */
  async function take(text) {
    const before = session.edit;
    apply({ edit: withTitle(before, text) });
    const titled = session.edit;
    const [first] = titled.clips;
    if (first && session.playlist.includes(first)) player.goToClip(first);
    if (!engine.isThere) return;

    const { title } = titled.finishing;
    const { fault } = await ask("POST", "title-fault", { title: title ?? "" }).catch(() => ({}));
    if (session.edit.finishing.title !== title) return;
    if (fault && titled !== before) {
      if (session.edit === titled) session.withdraw();
      else apply({ edit: withTitle(session.edit, before.finishing.title ?? "") });
    }
    engine.warn(fault);
    if (fault) say(fault);
  }

  connectField(field, () => take);
  session.changed.follow(() => {
    if (document.activeElement !== field) field.value = session.edit.finishing.title ?? "";
  });
}
