// Requests to the server. Each throws an Error whose message is for the user.

export const STOPPED =
  "The server does not answer. The answers so far are saved: run ulmus serve again, and open " +
  "the address that it prints.";

export async function request(path, options = {}) {
  const response = await fetch(path, options).catch(() => null);
  if (response && response.ok) return response;
  throw new Error(response && response.status === 400 ? (await response.json()).error : STOPPED);
}

export const read = async (path) => (await request(path)).json();

async function post(path, action, details) {
  const body = JSON.stringify({ action, ...details });
  return (await request(path, { method: "POST", body })).json();
}

export const act = (action, details = {}) => post("action", action, details);

// No answer waits for one of these.
export const actSlowly = (action, details = {}) => post("slow-action", action, details);

// Searches need the encoder in memory, which is loaded while the first one is being typed. If that
// fails, the search itself says why.
let preparing;
export function prepareSearch() {
  preparing = preparing || actSlowly("prepare").catch(() => {});
}
