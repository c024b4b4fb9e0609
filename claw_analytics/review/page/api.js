// Requests to the command that serves the page.
export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

async function request(path, options = {}) {
  // Read each time, so that after a restart the new address can be pasted into this tab without losing its drafts.
  const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";
  const headers = { Authorization: `Bearer ${encodeURIComponent(token)}`, "Content-Type": "application/json" };
  const response = await fetch(`api/${path}`, { ...options, headers }).catch(() => {
    throw new Refusal(`the command does not answer. If it has stopped, start it again with --port ${location.port}, and open its new address in this tab`);
  });
  const answer = await response.json().catch(() => ({ error: `the command answered with status ${response.status}` }));
  if (!response.ok || answer.error) throw new Refusal(answer.error, response.status);
  return answer;
}

export const fetchView = (wanted) => request(`view?${new URLSearchParams(Object.entries(wanted).filter(([, value]) => value))}`);
export const send = (path, body) => request(path, { method: "POST", body: JSON.stringify(body) });
