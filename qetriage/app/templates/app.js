"use strict";
const byId = (id) => document.getElementById(id);
const STOPPED = "qetriage is not running. Your decisions are saved: start it again to go on.";
const NOT_SENT = "Add files and not a folder, and see that qetriage is still running.";
const RESTARTED = "qetriage was started again. Go on in the tab that it opened.";

function tell(text, tone = "problem") {
  const shown = [...byId("messages").children].find((each) => each.firstChild.textContent === text);
  if (shown) return shown;
  const message = Object.assign(document.createElement("p"), { className: `notice ${tone}`, textContent: text });
  const close = Object.assign(document.createElement("button"), { className: "plain", textContent: "Close" });
  close.addEventListener("click", () => message.remove());
  message.append(close);
  return byId("messages").appendChild(message);
}

// Answers with nothing if the change failed, and has then said why.
async function post(url, body) {
  const answer = await fetch(url, { method: "POST", body }).catch(() => null);
  if (answer?.ok) return answer;
  const reason = answer ? await answer.text() : body ? `${body.name} could not be sent. ${NOT_SENT}` : STOPPED;
  if (answer?.status !== 409) tell(reason);
  else if (confirm(`${reason}. Replace it?`)) return post(`${url}&replace=true`, body);
}

// The parts marked `data-live` follow the server's page: after a change, and while one of them is busy.
const drawn = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.outerHTML]));
let timer, lost, latest = 0;

async function refresh() {
  const mine = ++latest;
  clearTimeout(timer);
  const answer = await fetch(location.href).catch(() => null);
  const html = answer?.ok && await answer.text();
  if (mine !== latest) return;
  const trouble = !answer ? STOPPED : answer.status === 403 ? RESTARTED : "";
  if (lost?.firstChild.textContent !== trouble) lost?.remove();
  lost = trouble ? tell(trouble) : null;
  if (html) redraw(new DOMParser().parseFromString(html, "text/html"));
  if (answer?.status !== 403) keepUp();
}

function redraw(fresh) {
  for (const [id, before] of drawn) {
    const part = byId(id), next = fresh.getElementById(id);
    if (next.outerHTML === before) continue;
    drawn.set(id, next.outerHTML);
    const { value } = part;
    part.replaceChildren(...next.childNodes);
    for (const name of ["data-busy", "hidden"]) part.toggleAttribute(name, next.hasAttribute(name));
    if (part.options && [...part.options].some((option) => option.value === value)) part.value = value;
  }
  document.dispatchEvent(new Event("redrawn"));
}

function keepUp() {
  if (document.querySelector("[data-busy]")) timer = setTimeout(document.hidden ? keepUp : refresh, 1000);
}

function chosenClient() {
  const [client, name] = [byId("client"), byId("new-client")];
  if (client.value !== "new") return client.value;
  return name.value.trim() && `client=${encodeURIComponent(name.value)}`;
}

let waitingForClient;

async function upload(input, files) {
  const client = byId("client") ? chosenClient() : "";
  if (byId("client") && !client) {
    waitingForClient = { input, files, message: tell("Which client is this for? Choose one, or type a name and press Enter.", "busy") };
    return byId(byId("client").value ? "new-client" : "client").focus();
  }
  byId("messages").replaceChildren();
  waitingForClient = null;
  for (const file of input.multiple ? files : files.slice(0, 1)) {
    const message = tell(`Reading ${file.name}…`, "busy");
    await post(`${input.dataset.upload}${client}&name=${encodeURIComponent(file.name)}`, file);
    message.remove();
  }
  await refresh();
  if (byId("client")?.value === "new") chooseNewClient();
}

function chooseNewClient() {
  const name = byId("new-client");
  const option = [...byId("client").options].find((each) => each.text === name.value.trim());
  if (!option) return;
  option.selected = name.hidden = true;
  name.value = "";
}

document.addEventListener("change", ({ target }) => {
  if (target.id === "client") byId("new-client").hidden = target.value !== "new";
  if (target.dataset.upload) {
    upload(target, [...target.files]);
    target.value = "";
  } else if (waitingForClient) upload(waitingForClient.input, waitingForClient.files);
});

document.addEventListener("click", async ({ target: { dataset } }) => {
  if (!dataset?.post || (dataset.confirm && !confirm(dataset.confirm)) || !await post(dataset.post)) return;
  if (dataset.then) location.href = dataset.then;
  else refresh();
});

// Anywhere on the page, since a file that misses the target would be opened by the browser.
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    const zone = document.querySelector(".drop");
    event.preventDefault();
    zone?.classList.toggle("over", name === "dragover");
    const { files } = event.dataTransfer;
    if (zone && name === "drop" && files.length) upload(zone.querySelector("[data-upload]"), [...files]);
  });
}

byId("add-client")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (await post(`add-client?client=${encodeURIComponent(event.target.client.value)}`)) event.target.reset();
  refresh();
});

const isShortcut = (event) => !(event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input"));
keepUp();
