// Makes the page's parts and connects them.
//   model/      the cut and the steps that edit it; no browser is needed
//   media/      playing it, and its pictures
//   view/       one module for each part of the window, but for the next three
//   timeline/   drawing the timeline, and dragging on it
//   choosing/   the Choose tab, and the page that shows a first cut being made
//   finishing/  the Finish tab: music, photos, the title, the shape and the crop
//   saving/     keeping the edits, on disk or through `cutdown edit`
import { mountChoosing } from "#page/choosing/form.js";
import { editingCommands, playingCommands } from "#page/commands.js";
import { mountFinishing } from "#page/finishing/tab.js";
import { Addresses } from "#page/media/addresses.js";
import { Footage } from "#page/media/footage.js";
import { Pictures } from "#page/media/pictures.js";
import { Player } from "#page/media/player.js";
import { Screen } from "#page/media/screen.js";
import { openCut } from "#page/model/cut-file.js";
import { Session } from "#page/model/session.js";
import { fromTimeline } from "#page/model/sources.js";
import { DownloadSaver } from "#page/saving/download.js";
import { decryptSecrets } from "#page/saving/decryption.js";
import { CHANGED_ON_DISK, ServerSaver } from "#page/saving/server.js";
import { mountCaptions } from "#page/view/captions.js";
import { mountCards } from "#page/view/cards.js";
import { mountChapters } from "#page/view/chapters.js";
import { mountControls } from "#page/view/controls.js";
import { byId } from "#page/view/dom.js";
import { mountEvents } from "#page/view/events.js";
import { mountExport } from "#page/view/export.js";
import { mountFiles } from "#page/view/files.js";
import { mountHeader } from "#page/view/header.js";
import { mountInspector } from "#page/view/inspector.js";
import { mountPanel } from "#page/view/panel.js";
import { mountReport } from "#page/view/report.js";
import { mountStage } from "#page/view/stage.js";
import { mountTimeline } from "#page/timeline/timeline.js";
import { hush, say } from "#page/view/toast.js";
import { mountTranscript } from "#page/view/transcript.js";

/** @type {PageData} */
const data = JSON.parse(byId("data").textContent ?? "");
// The tag is taken out when the video is replaced by another cut's: see renewal.py.
if (!document.querySelector("meta[name=summary]")) data.summary = null;
const secrets = await decryptSecrets(data.encrypted);

const session = new Session(openCut(data));
// Every source that any step has had: work on one may be under way when Undo takes it away.
const knownSources = new Map(session.edit.sources);
const footage = new Footage(data, knownSources, new Addresses(data, secrets));
session.changed.listen(() => {
  for (const [key, source] of session.edit.sources) knownSources.set(key, source);
});
let lastEdit = session.edit;
session.changed.listen(() => {
  if (session.edit !== lastEdit) hush();
  lastEdit = session.edit;
});
const saver = data.server
  ? new ServerSaver({ data, session }, data.server.version)
  : new DownloadSaver({ data, session, footage }, secrets);
const player = new Player(session, new Screen(footage, byId("screen")));

/** @param {Outcome} outcome */
function apply({ edit, note, show }) {
  session.commit(edit, player.clip?.pageId ?? show);
  // A clip that the filter hides could not be seen to arrive.
  const hidden = show !== undefined && !session.playlist.some((clip) => clip.pageId === show);
  if (hidden) session.narrowTo(undefined);
  player.select(show);
  if (note) say(note);
}

const pictures = new Pictures(data, footage);
/** @type {App} */
const app = { data, session, footage, saver, player, pictures, apply };

if (session.playlist.length) player.goToClip(session.playlist[0]);
else if (session.edit.sources.size) player.seek(fromTimeline(session.edit, 0));

mountHeader(app);
mountPanel(app);
mountStage(app);
mountCards(app);
mountTranscript(app);
mountCaptions(app);
mountChapters(app);
mountEvents(app);
mountReport(app);
mountFiles(app);
mountChoosing(app);
mountFinishing(app);
mountControls(app, {
  ...playingCommands(app),
  ...editingCommands(app),
  ...mountInspector(app),
  ...mountTimeline(app),
  ...mountExport(app),
});
if (session.canUndo) say("Your edits are as you left them. Undo takes them back.");
if (history.state === CHANGED_ON_DISK)
  say("The cut file changed on disk. This is its new version.");
history.replaceState(null, "");
document.body.classList.add("ready");
