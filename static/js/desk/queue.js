// The annotator's prompts, fetched a page ahead, with what this browser knows better laid over them.
import { config, outbox, server } from "./config.js";
import { announce } from "./news.js";
import { shelf } from "./saving/shelf.js";

const RETRY_PAUSE = 2000;
const RECEIPT_LIFE = 60_000;
const { round } = config;
const fetches = new Map();
// A page can be read just before a save commits, and arrive after the outbox has let go of that save.
const receipts = shelf(config.member, `receipt ${round}`, sessionStorage);
// It shrinks when prompts turn out to be long, or the network slow.
let pageSize = config.pageSize;

// Shared-out work is handed out as it is fetched, so its queue grows towards `config.expected`.
export let total = config.saved.length;
export const expectedTotal = () => (items[total - 1] ? total : Math.max(total, config.expected ?? 0));
export const items = [];
export const drafts = shelf(config.member, `draft ${round}`);
export const isDone = (index) => (items[index] ? items[index].scores !== null : config.saved[index] === "1");
export const isFlagged = (index) => items[index]?.flagged ?? config.flagged.includes(index);
export const hasDraft = (index) => Boolean(items[index] && drafts.get(items[index].id));

const lengthOf = (item) => item.fields.reduce((sum, { text }) => sum + text.length, 0);
const waitingRatings = () => new Map(outbox.waiting().filter((entry) => entry.round === round).map(({ id, rating }) => [id, rating]));

// The versions in a rating are those that it saw. The item keeps its own, which are those on screen.
export function apply(item, { prompt_version, guidelines_version, ...rating }) {
  Object.assign(item, rating, { is_sent_back: false });
}

function dropOldReceipts() {
  for (const { id, time } of receipts.all()) if (Date.now() - time > RECEIPT_LIFE) receipts.remove(id);
}

function accept(start, entries) {
  const waiting = waitingRatings();
  dropOldReceipts();
  entries.forEach((item, offset) => {
    const index = start + offset;
    if (items[index]) return;
    items[index] = item;
    const saved = receipts.get(item.id)?.rating;
    if (saved?.revision > item.revision) apply(item, saved);
    if (waiting.has(item.id)) apply(item, waiting.get(item.id));
    // Prompts that were added or retired have moved the others.
    const draft = drafts.get(item.id);
    if (draft && draft.index !== index) drafts.put(item.id, { ...draft, index });
    pageSize = Math.min(pageSize, Math.ceil(config.pageCharacters / lengthOf(item)));
  });
}

function noteSaved({ detail: entry }) {
  if (entry.round !== round || entry.answer?.is_sent_back) return;
  const { id, rating } = entry;
  dropOldReceipts();
  receipts.put(id, { id, rating, time: Date.now() });
  const item = items.find((each) => each?.id === id);
  if (item && !waitingRatings().has(id)) apply(item, rating);
}

// Every index is out of date, so nothing more can be shown until the page is loaded again.
const giveUp = () => new Promise(() => announce());

function hasMoved(start, page, known) {
  if (!config.expected) return page.count !== known;
  const isElsewhere = ({ id }, offset) => items.some((item, index) => item.id === id && index !== start + offset);
  return page.count < known || page.results.some(isElsewhere);
}

async function fetchPage(start) {
  const known = total;
  try {
    const page = await server.call(`rounds/${round}/queue/?offset=${start}&limit=${pageSize}`);
    if (hasMoved(start, page, known)) await giveUp();
    config.assigned += Math.max(0, page.count - total);
    total = Math.max(total, page.count);
    accept(start, page.results);
  } catch (failure) {
    if (failure.kind === "refused") await giveUp();
    if (failure.code === "slow") pageSize = Math.ceil(pageSize / 2);
    await new Promise((resume) => setTimeout(resume, RETRY_PAUSE));
  }
  fetches.delete(start);
}

export async function load(index) {
  while (index < total && !items[index]) {
    const start = index - (index % pageSize);
    if (!fetches.has(start)) fetches.set(start, fetchPage(start));
    await fetches.get(start);
  }
}

export function loadAhead(index) {
  load(index + 1);
  load(Math.min(index + pageSize, total - 1));
}

// The first prompt with no scores or with an unsubmitted change, from `from` onwards and then from the top.
// `total` if there is none.
export async function nextOpen(from) {
  const drafted = new Set(drafts.all().map(({ index }) => index));
  for (let step = 0; step < total; step++) {
    const index = (from + step) % total;
    if (isDone(index) && !drafted.has(index)) continue;
    await load(index);
    if (!isDone(index) || hasDraft(index)) return index;
  }
  return total;
}

function wordsOf({ text, html }) {
  return html ? Object.assign(document.createElement("template"), { innerHTML: html }).content.textContent : text;
}

// Enough of a prompt to know it by.
export function excerptOf(item) {
  const text = item.fields.map((field) => wordsOf(field).slice(0, 1000)).join(" ");
  return text.length > 200 ? `${[...text].slice(0, 200).join("")}…` : text;
}

outbox.reopen(round);
outbox.addEventListener("saved", noteSaved);
accept(config.start, config.entries);
