// Requests to `cutdown edit`.

export const CONFLICT = 409;

export class ServerError extends Error {
  /** @param {string} message @param {number} [status] */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {string} method @param {string} route @param {object} [body] A file goes as it is. */
export async function ask(method, route, body) {
  const content =
    body instanceof Blob
      ? { body }
      : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(route, { method, ...content }).catch(() => {
    throw new ServerError("Cutdown is not answering. Is “cutdown edit” still running?");
  });
  if (!response.ok) throw new ServerError(await response.text(), response.status);
  return response.json();
}

/**
 * Follow long work until it ends, or until another task takes its place. No timer is needed, as
 * the server holds each answer back for a moment.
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
