// The page draws and shows. Every number and image on it comes from the Go program.

const getElement = (id) => document.getElementById(id);

// request returns the server's JSON, or throws its message: {Text, Field}.
async function request(path, options) {
  let response;
  try {
    response = await fetch(path, options);
  } catch {
    throw { Text: "The playground program does not answer." };
  }
  const isJSON = response.headers.get("Content-Type") === "application/json";
  const body = isJSON ? await response.json() : { Text: await response.text() };
  if (!response.ok) {
    throw body;
  }
  return body;
}

// Reading.

const pad = getElement("pad");
const context = pad.getContext("2d", { willReadFrequently: true });
const pen = { lineWidth: 18, lineCap: "round", lineJoin: "round", strokeStyle: "black", fillStyle: "white" };
Object.assign(context, pen);

let source = null; // null for an empty pad, the pad itself, or a File
let isReading = false;
let isOutdated = false; // the picture or the weights have changed since the last request

function showReading({ Answer = "", Layers = "", Warning = "" }) {
  getElement("hint").hidden = Answer !== "";
  getElement("answer").textContent = Answer;
  getElement("layers").innerHTML = Layers; // escaped by html/template
  getElement("picture-message").textContent = Warning;
}

// encodePad does not use toBlob, which waits until the browser is idle.
function encodePad() {
  const bytes = atob(pad.toDataURL().split(",")[1]);
  return Uint8Array.from(bytes, (character) => character.charCodeAt(0));
}

// readSource keeps one request in flight, and follows it with another if it is outdated.
async function readSource() {
  isOutdated = true;
  if (isReading) {
    return;
  }
  isReading = true;
  while (isOutdated && source) {
    isOutdated = false;
    const requested = source;
    const body = requested === pad ? encodePad() : requested;
    const prefix = requested === pad ? "" : `${requested.name}: `;
    const reading = await request("read", { method: "POST", body }).catch((error) => ({ Warning: prefix + error.Text }));
    if (source === requested) {
      showReading(reading);
    }
  }
  isReading = false;
}

function clearPad() {
  source = null;
  context.fillRect(0, 0, pad.width, pad.height);
  showReading({});
}

async function openPicture(file) {
  if (!file) {
    return;
  }
  clearPad();
  source = file;
  readSource();
  const bitmap = await createImageBitmap(file).catch(() => null); // the server names the cause
  if (bitmap && source === file) {
    const scale = pad.width / Math.max(bitmap.width, bitmap.height);
    const width = bitmap.width * scale;
    const height = bitmap.height * scale;
    context.drawImage(bitmap, (pad.width - width) / 2, (pad.height - height) / 2, width, height);
  }
}

const lastPoints = new Map(); // by pointer

function extendStroke(event) {
  const scale = pad.width / pad.clientWidth;
  const point = [event.offsetX * scale, event.offsetY * scale];
  context.beginPath();
  context.moveTo(...(lastPoints.get(event.pointerId) ?? point));
  context.lineTo(...point);
  context.stroke();
  lastPoints.set(event.pointerId, point);
}

function endStroke(event) {
  if (lastPoints.delete(event.pointerId)) {
    readSource();
  }
}

pad.addEventListener("pointerdown", (event) => {
  if (event.button !== 0) {
    return;
  }
  if (source !== pad) {
    clearPad();
    source = pad;
  }
  pad.setPointerCapture(event.pointerId);
  extendStroke(event);
});
pad.addEventListener("pointermove", (event) => {
  if (lastPoints.has(event.pointerId)) {
    extendStroke(event);
  }
});
pad.addEventListener("pointerup", endStroke);
pad.addEventListener("pointercancel", endStroke);

getElement("clear").addEventListener("click", clearPad);
getElement("choose").addEventListener("click", () => getElement("file").click());
getElement("file").addEventListener("change", (event) => {
  openPicture(event.target.files[0]);
  event.target.value = ""; // so that the same file can be chosen again
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  openPicture(event.dataTransfer.files[0]);
});

// Training.

const form = getElement("settings");
const fields = [...form.querySelectorAll("[name]")];

function fillForm(values) {
  for (const field of fields) {
    field.value = values[field.name] ?? field.value;
  }
}

// showFormMessage marks the field at fault, and puts the message under its row.
function showFormMessage({ Text = "", Field = "" }) {
  const paragraph = getElement("form-message");
  paragraph.textContent = Text;
  for (const field of fields) {
    field.ariaInvalid = field.name === Field;
  }
  const index = fields.findIndex((field) => field.name === Field);
  const lastOfRow = index < 0 ? fields.at(-1) : fields[index | 1];
  lastOfRow.parentElement.after(paragraph);
}

function loadDefaults(query) {
  return request(`defaults?${new URLSearchParams(query)}`);
}

function applyRecipe() {
  showFormMessage({});
  loadDefaults({ recipe: form.recipe.value }).then(fillForm, showFormMessage);
}

form.recipe.addEventListener("change", applyRecipe);
form.optimizer.addEventListener("change", () => {
  const query = { recipe: form.recipe.value, optimizer: form.optimizer.value };
  loadDefaults(query).then(({ rate }) => fillForm({ rate }), showFormMessage);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  showFormMessage({});
  request("start", { method: "POST", body: new URLSearchParams(new FormData(form)) }).catch(showFormMessage);
});
getElement("stop").addEventListener("click", () => request("stop", { method: "POST" }).catch(showFormMessage));

let shownRunNumber = null;

function showRun(run) {
  if (run.Number !== shownRunNumber) {
    shownRunNumber = run.Number;
    showFormMessage({});
    if (run.Number === 0) {
      applyRecipe();
    } else {
      fillForm(run.Fields);
    }
  }
  if (run.Message.Text) {
    showFormMessage(run.Message);
  }
  getElement("status").textContent = run.Status;
  getElement("stop").disabled = !run.IsTraining;
  getElement("run-details").hidden = run.Number === 0;
  if (getElement("command").textContent !== run.Command) {
    getElement("command").textContent = run.Command; // rewriting it would end a selection
  }
  getElement("charts").innerHTML = run.Charts;
  getElement("weights").innerHTML = run.Weights;
  if (lastPoints.size === 0) {
    readSource();
  }
}

clearPad();
const events = new EventSource("events");
events.addEventListener("message", (event) => showRun(JSON.parse(event.data)));
events.addEventListener("open", () => (getElement("offline").hidden = true));
events.addEventListener("error", () => {
  getElement("offline").hidden = false;
  getElement("stop").disabled = true;
  shownRunNumber = null;
});
