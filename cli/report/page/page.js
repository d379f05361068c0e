"use strict";
// The table shows this many rows at a time, so that a large model stays quick.
const PAGE = 200;
const LISTED_INPUTS = 12;
const LEFT = 72, BOTTOM = 22, TOP = 16;
const COLORS = { own: "#3b78c4", "in place": "#3a9a62", view: "#999999" };
const byId = (id) => document.getElementById(id);

function add(parent, tag, text, className) {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text ?? "";
  if (className) element.className = className;
  return element;
}

// A long name wraps between its parts.
function addName(parent, tag, text) {
  const element = add(parent, tag);
  for (const part of (text ?? "").split(/(?<=[a-z][_.+])|(?<=\w\/)/i)) element.append(part, document.createElement("wbr"));
  return element;
}

function sizeText(bytes) {
  const power = bytes < 1024 ? 0 : Math.min(4, Math.floor(Math.log2(bytes) / 10));
  return power ? `${(bytes / 1024 ** power).toFixed(1)} ${"KMGT"[power - 1]}iB` : `${Math.round(bytes)} B`;
}

function showHeader(data) {
  document.title = `${data.path} - onnxvet`;
  byId("path").textContent = data.path;
  add(byId("verdict"), "strong", data.ok ? "ok" : "failed", data.ok ? "ok" : "failed");
  byId("verdict").append(`, ${data.totals}`);
  for (const [label, fact] of data.summary ?? []) {
    const row = add(byId("summary"), "tr");
    add(row, "th", label);
    add(row, "td", fact);
  }
  byId("findings-section").hidden = !data.findings.length;
  for (const [severity, rule, message, place, origin, help] of data.findings) {
    const box = add(byId("findings"), "div", "", `finding ${severity}`);
    add(box, "strong", `${severity}: ${rule}`);
    add(box, "div", message);
    for (const [label, detail] of [["at", place], ["from", origin], ["help:", help]])
      if (detail) add(box, "small", `${label} ${detail}`);
  }
}

function addInputs(cell, inputs) {
  for (const [role, name, weight] of inputs.slice(0, LISTED_INPUTS)) {
    const entry = addName(cell, "div", name);
    entry.prepend(add(entry, "span", role, "role"));
    if (weight) add(entry, "small", weight);
  }
  if (inputs.length <= LISTED_INPUTS) return;
  const more = add(cell, "button", `${inputs.length - LISTED_INPUTS} more`);
  more.onclick = () => { more.remove(); addInputs(cell, inputs.slice(LISTED_INPUTS)); };
}

function showNodes(nodes) {
  const body = byId("nodes").tBodies[0];
  const texts = nodes.map((node) => node.slice(0, -1).flat(2).join(" ").toLowerCase());
  let matching = nodes, byCost = false;
  function showMore() {
    for (const [index, op, name, module, output, macs, fusion, equivalent, call, inputs, written, chosen] of matching.slice(body.rows.length, body.rows.length + PAGE)) {
      const row = add(body, "tr", "", chosen && "chosen");
      add(row, "td", index);
      add(row, "td", op);
      addName(addName(row, "td", name), "small", module);
      addInputs(add(row, "td"), inputs);
      add(addName(row, "td", written), "div", output);
      add(row, "td", macs ? macs.toLocaleString("en") : "", typeof macs === "number" ? "number" : "formula");
      addName(row, "td", fusion);
      addName(addName(row, "td", equivalent), "code", call);
    }
    byId("count").textContent = `${body.rows.length} of ${matching.length}`;
    byId("more").hidden = body.rows.length >= matching.length;
  }
  function refresh() {
    const wanted = byId("filter").value.trim().toLowerCase(), start = /^#(\d+)$/.exec(wanted);
    matching = start ? nodes.filter(([index]) => index >= Number(start[1])) : nodes.filter((_, index) => texts[index].includes(wanted));
    if (byCost && !start) matching.sort((a, b) => (Number(b[5]) || 0) - (Number(a[5]) || 0));
    body.replaceChildren();
    showMore();
  }
  byId("filter").oninput = refresh;
  byId("more").onclick = showMore;
  byId("by-index").onclick = () => { byCost = false; refresh(); };
  byId("by-macs").onclick = () => { byCost = true; refresh(); };
  byId("nodes-section").hidden = false;
  refresh();
}

// Draws the axes, and gives the means to go between pixels, nodes and bytes.
function plot(canvas, height, steps, most) {
  const width = canvas.clientWidth, scale = devicePixelRatio, pen = canvas.getContext("2d");
  canvas.width = width * scale;
  canvas.height = height * scale;
  pen.scale(scale, scale);
  // On whole pixels, or seams show between narrow bars.
  const x = (step) => Math.round(LEFT + ((width - LEFT) * step) / steps);
  const y = (bytes) => height - BOTTOM - ((height - BOTTOM - TOP) * bytes) / most;
  pen.font = "12px system-ui, sans-serif";
  for (let quarter = 0; quarter <= 4; quarter++) {
    const bytes = (most * quarter) / 4, step = Math.floor(((steps - 1) * quarter) / 4);
    pen.fillStyle = "#8884";
    pen.fillRect(LEFT, y(bytes), width, 1);
    pen.fillStyle = "#777";
    pen.textAlign = "right";
    pen.fillText(sizeText(bytes), LEFT - 6, y(bytes) + 4);
    const label = quarter ? `${step}` : "node 0";
    pen.textAlign = "center";
    pen.fillText(label, Math.min(x(step + 0.5), width - pen.measureText(label).width / 2), height - 5);
  }
  const stepAt = (event) => Math.max(0, Math.min(steps - 1, Math.floor(((event.offsetX - LEFT) * steps) / (width - LEFT))));
  const bytesAt = (event) => ((height - BOTTOM - event.offsetY) * most) / (height - BOTTOM - TOP);
  canvas.onclick = (event) => {
    byId("filter").value = `#${stepAt(event)}`;
    byId("filter").oninput();
    byId("nodes-section").scrollIntoView();
  };
  const fill = (color, first, last, offset, bytes) => {
    pen.fillStyle = color;
    const gap = (width - LEFT) / steps > 4 ? 1 : 0;
    // The gap also parts a value from the one whose bytes it takes over.
    if (gap) pen.clearRect(x(first) - gap, y(offset + bytes), gap, y(0) - y(bytes));
    pen.fillRect(x(first), y(offset + bytes), Math.max(1, x(last + 1) - x(first) - gap), Math.max(0.5, y(0) - y(bytes) - gap));
  };
  return { pen, x, fill, stepAt, bytesAt };
}

function showMemory({ live, buffers, nodes, arena, peak }) {
  byId("memory-section").hidden = false;
  const nodeText = (step) => `node ${step} (${nodes[step][1]})`;
  const bars = plot(byId("live"), 170, live.length, live[peak]);
  live.forEach((bytes, step) => bars.fill(COLORS.own, step, step, 0, bytes));
  bars.fill("#d12c3f", peak, peak, 0, live[peak]);
  bars.pen.textAlign = peak > live.length / 2 ? "right" : "left";
  bars.pen.fillText(`peak at ${nodeText(peak)}`, bars.x(peak + (peak > live.length / 2)), TOP - 4);
  byId("live").onmousemove = (event) => {
    byId("pointed").textContent = `${sizeText(live[bars.stepAt(event)])} alive at ${nodeText(bars.stepAt(event))}`;
  };
  const layout = plot(byId("arena"), 260, live.length, arena);
  for (const [, born, dies, offset, bytes, reuse] of buffers)
    layout.fill(COLORS[reuse], born, Math.min(dies, live.length - 1), offset, bytes);
  byId("arena").onmousemove = (event) => {
    const step = layout.stepAt(event), at = layout.bytesAt(event);
    const found = buffers.findLast(([, born, dies, offset, bytes]) => born <= step && step <= dies && offset <= at && at < offset + bytes);
    byId("pointed").textContent = found ? `${found[0]}: ${sizeText(found[4])} at offset ${found[3]} (${found[5]}), from ${nodeText(found[1])}` : "free";
  };
}

addEventListener("DOMContentLoaded", () => {
  const data = JSON.parse(byId("data").textContent);
  showHeader(data);
  if (data.heading) byId("nodes-heading").textContent = data.heading;
  if (data.nodes) showNodes(data.nodes);
  if (data.arena) {
    showMemory(data);
    addEventListener("resize", () => showMemory(data));
  }
});
