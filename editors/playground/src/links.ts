// The format of a link's fragment. docs/playground.md specifies it, and every later release must open version 1.

import { Inflate, deflateSync, strFromU8, strToU8 } from "fflate";
import type { Program } from "./core/protocol";
import { site } from "./site";

const LINK_VERSION = "1";
/** Deflate expands a byte at most 1,032 times, so a chunk of this size cannot overshoot the limit by much. */
const INFLATE_CHUNK_BYTES = 1024;

export const MODES = ["orders", "step", "runtimes", "guess"] as const;
export type Mode = (typeof MODES)[number];

/** A program, and what the workspace shows of it. */
export interface WorkspaceState {
  program: Program;
  mode: Mode;
  orderIndex: number;
  stepIndex: number;
}

export type Route =
  | { page: "draft" }
  | { page: "program"; state: WorkspaceState }
  | { page: "puzzles"; programs: Program[] }
  | { page: "course"; puzzleId: string | null }
  | { page: "practice"; topic: string | null };

export class LinkError extends Error {}

function compressText(text: string): string {
  const base64 = btoa(strFromU8(deflateSync(strToU8(text)), true));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function decompressText(encodedText: string): string {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let text = "";
  let byteCount = 0;
  const inflater = new Inflate((chunk) => {
    byteCount += chunk.length;
    if (byteCount > site.maxSourceBytes) throw new LinkError(`Its text is larger than ${site.maxSourceBytes} bytes.`);
    text += decoder.decode(chunk, { stream: true });
  });
  const bytes = strToU8(atob(encodedText.replaceAll("-", "+").replaceAll("_", "/")), true);
  if (bytes.length === 0) throw new LinkError("It holds no program.");
  for (let start = 0; start < bytes.length; start += INFLATE_CHUNK_BYTES) {
    const end = start + INFLATE_CHUNK_BYTES;
    inflater.push(bytes.subarray(start, end), end >= bytes.length);
  }
  return text;
}

/** Returns the program that the untrusted `value` describes, with no other property and with `\n` line endings. */
export function validateProgram(value: unknown): Program {
  const { text, language, runtime = null } = (value ?? {}) as Record<string, unknown>;
  if (typeof text !== "string") throw new LinkError("It holds no program.");
  if (typeof language !== "string" || !site.languages.includes(language)) {
    throw new LinkError("Its language is unknown.");
  }
  if (runtime !== null && (typeof runtime !== "string" || !site.runtimes.includes(runtime))) {
    throw new LinkError("Its runtime is unknown.");
  }
  return { text: text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"), language, runtime };
}

export const parseMode = (name: unknown): Mode => MODES.find((mode) => mode === name) ?? "orders";

/** Converts a number that counts from 1 to an index. */
const parseIndex = (text: string | null) => (/^[1-9]\d{0,8}$/.test(text ?? "") ? Number(text) - 1 : 0);

function parseFields(fields: URLSearchParams): Route {
  const page = fields.get("page");
  if (page === "course") return { page, puzzleId: fields.get("puzzle") };
  if (page === "practice") return { page, topic: fields.get("topic") };
  const encodedSet = fields.get("set");
  if (encodedSet !== null) {
    const programs: unknown = JSON.parse(decompressText(encodedSet));
    if (!Array.isArray(programs) || programs.length === 0) throw new LinkError("It holds no puzzle.");
    return { page: "puzzles", programs: programs.map(validateProgram) };
  }
  const program = validateProgram({
    text: decompressText(fields.get("code") ?? ""),
    language: fields.get("lang"),
    runtime: fields.get("runtime"),
  });
  const state = {
    program,
    mode: parseMode(fields.get("mode")),
    orderIndex: parseIndex(fields.get("order")),
    stepIndex: parseIndex(fields.get("step")),
  };
  return { page: "program", state };
}

/** Returns the route of `fragment`, which starts with `#` unless it is empty, or the reason that it has none. */
export function parseFragment(fragment: string): Route | LinkError {
  const fields = new URLSearchParams(fragment.slice(1));
  if (fields.size === 0) return { page: "draft" };
  if (fields.get("v") !== LINK_VERSION) {
    return new LinkError("It was not made by this version of the playground or an earlier one.");
  }
  try {
    return parseFields(fields);
  } catch (error) {
    return error instanceof LinkError ? error : new LinkError("It is damaged, or a part of it is missing.");
  }
}

function listFields(route: Exclude<Route, { page: "draft" }>): Record<string, string | null> {
  switch (route.page) {
    case "course":
      return { page: route.page, puzzle: route.puzzleId };
    case "practice":
      return { page: route.page, topic: route.topic };
    case "puzzles":
      return { set: compressText(JSON.stringify(route.programs)) };
    case "program": {
      const { program, mode, orderIndex, stepIndex } = route.state;
      return {
        lang: program.language,
        runtime: program.runtime,
        mode,
        order: orderIndex > 0 ? String(orderIndex + 1) : null,
        step: stepIndex > 0 ? String(stepIndex + 1) : null,
        code: compressText(program.text),
      };
    }
  }
}

export function formatFragment(route: Route): string {
  if (route.page === "draft") return "#";
  const fields = new URLSearchParams({ v: LINK_VERSION });
  for (const [name, value] of Object.entries(listFields(route))) {
    if (value !== null) fields.set(name, value);
  }
  return `#${fields.toString()}`;
}

/** Returns the fragment that opens `program` at its start, in `mode`. */
export const formatProgramFragment = (program: Program, mode: Mode) =>
  formatFragment({ page: "program", state: { program, mode, orderIndex: 0, stepIndex: 0 } });

/** Whether the page is in another site's frame, where it shows no navigation. */
export const isEmbedded = new URLSearchParams(location.search).has("embed");

/** Returns the full URL of `fragment`. With `forEmbedding`, it is the URL for an `iframe`. */
export const formatUrl = (fragment: string, forEmbedding = false) =>
  `${location.origin}${location.pathname}${forEmbedding ? "?embed" : ""}${fragment}`;
