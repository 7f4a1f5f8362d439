// Syntax highlighting for each language.

import { html } from "@codemirror/lang-html";
import { javascript } from "@codemirror/lang-javascript";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { site } from "../site";

export const LANGUAGE_LABELS: Record<string, string> = {
  loop: ".loop",
  js: "JavaScript",
  cjs: "JavaScript (CommonJS)",
  mjs: "JavaScript (ES module)",
  ts: "TypeScript",
  cts: "TypeScript (CommonJS)",
  mts: "TypeScript (ES module)",
  html: "HTML",
};

const loopLanguage = StreamLanguage.define({
  startState: () => ({ isInComment: false }),
  token(stream, state) {
    if (state.isInComment || stream.match("/*")) {
      state.isInComment = !stream.match(/^.*?\*\//);
      if (state.isInComment) stream.skipToEnd();
      return "comment";
    }
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^(["'`])(\\.|(?!\1).)*\1?/)) return "string";
    if (stream.match(/^\d+(\.\d+)?/)) return "number";
    if (stream.match(/^[\p{ID_Continue}$]+/u)) return site.keywords.includes(stream.current()) ? "keyword" : null;
    stream.next();
    return null;
  },
  languageData: { commentTokens: { line: "//" } },
});

const highlightStyle = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null, tags.tagName], color: "var(--keyword)" },
  { tag: [tags.string, tags.regexp], color: "var(--string)" },
  { tag: [tags.number, tags.typeName, tags.attributeName], color: "var(--number)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

function selectGrammar(language: string): Extension {
  if (language === "loop") return loopLanguage;
  if (language === "html") return html();
  return javascript({ typescript: language.endsWith("ts") });
}

export const createLanguageSupport = (language: string): Extension => [
  selectGrammar(language),
  syntaxHighlighting(highlightStyle),
];
