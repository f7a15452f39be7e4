// An editor, and beside it the server's answer to what it holds.

import { asker } from "./ask.js";

const storage = openStorage();

export class Desk {
  #ask = asker();
  #task;

  constructor(element) {
    this.text = element.querySelector("textarea");
    this.backdrop = element.querySelector(".backdrop");
    this.status = element.querySelector(".status");
    this.answer = element.querySelector(".answer");
    this.text.addEventListener("input", () => this.#edited());
    this.answer.addEventListener("click", (event) => this.#clicked(event.target));
    element.querySelector(".download").addEventListener("click", () => this.#download());
  }

  // `name` names the saved work and its file; `path` is where the text is judged.
  open(name, path, initial = "") {
    this.#task = { name, path };
    this.text.value = storage.getItem(`stepcheck/${name}`) ?? initial;
    this.answer.replaceChildren();
    this.status.replaceChildren();
    this.backdrop.replaceChildren();
    this.#refresh();
  }

  // Edits as typing would, so that Ctrl-Z takes it back. Only execCommand keeps that history.
  replace(text, start = 0, end = this.text.value.length) {
    this.text.focus({ preventScroll: true });
    this.text.setSelectionRange(start, end);
    document.execCommand(text ? "insertText" : "delete", false, text);
  }

  #edited() {
    this.#refresh();
    storage.setItem(`stepcheck/${this.#task.name}`, this.text.value);
  }

  #refresh() {
    const lines = this.text.value.split("\n");
    const rows = this.backdrop.children;
    while (rows.length > lines.length) this.backdrop.lastChild.remove();
    lines.forEach((line, index) => {
      const row = rows[index] ?? this.backdrop.appendChild(document.createElement("div"));
      if (row.textContent === line) return;
      row.textContent = line;
      mark(row);
    });
    this.answer.setAttribute("aria-busy", "true");
    this.#judge();
  }

  async #judge() {
    const answer = await this.#ask(this.#task.path, { text: this.text.value });
    if (!answer) return;
    if (answer.error) this.status.textContent = answer.error;
    else this.status.innerHTML = answer.status;
    const fresh = document.createElement("template");
    fresh.innerHTML = answer.html ?? "";
    patch(this.answer, fresh.content);
    this.answer.setAttribute("aria-busy", "false");
    [...this.backdrop.children].forEach((row, index) => mark(row, answer.lines?.[index + 1]));
  }

  #clicked(target) {
    const button = target.closest("button[data-directive]");
    const line = Number(target.closest("[data-line]")?.dataset.line);
    // The answer is to an older text while it is busy, so its lines may have moved.
    if (this.answer.getAttribute("aria-busy") === "true") return;
    if (button) {
      this.replace(`${button.dataset.directive}\n`, 0, 0);
    } else if (line && getSelection().isCollapsed) {
      const end = this.text.value.split("\n").slice(0, line).join("\n").length;
      this.text.focus();
      this.text.setSelectionRange(end, end);
    }
  }

  #download() {
    const file = new Blob([this.text.value.replace(/\n?$/, "\n")], { type: "text/plain" });
    const link = document.createElement("a");
    link.href = URL.createObjectURL(file);
    link.download = `${this.#task.name.split("/").pop()}.txt`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }
}

// Only rows that differ are replaced, since laying out mathematics takes most of a redraw.
function patch(shown, fresh) {
  const before = [...shown.children];
  const after = [...fresh.children];
  after.forEach((element, index) => {
    const old = before[index];
    if (!old) shown.append(element);
    else if (old.matches(".chain") && element.matches(".chain")) patch(old, element);
    else if (!old.isEqualNode(element)) old.replaceWith(element);
  });
  for (const old of before.slice(after.length)) old.remove();
}

// A browser that blocks site data throws here. Work then lasts as long as the page is open.
function openStorage() {
  try {
    return localStorage;
  } catch {
    const kept = new Map();
    return { getItem: (key) => kept.get(key), setItem: (key, text) => kept.set(key, text) };
  }
}

function mark(row, { verdict = "", sign = "" } = {}) {
  row.className = verdict;
  row.dataset.mark = sign;
}
