// Long work on the server, which holds each answer back for a moment in case the work ends.
import { ask } from "#page/saving/server.js";

/**
 * Follow a task until it ends, or until another takes its place.
 * @param {string} route
 * @param {TaskStatus} first
 * @param {(status: TaskStatus) => void} onStatus
 * @returns {Promise<TaskStatus>} The last status.
 */
export async function followTask(route, first, onStatus) {
  let status = first;
  while (status.state === "running") {
    onStatus(status);
    status = await ask("GET", route);
    if (status.number !== first.number) return { ...first, state: "cancelled" };
  }
  return status;
}
