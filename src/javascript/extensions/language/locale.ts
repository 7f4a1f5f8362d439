// The methods that depend on a locale, for en-US alone.

export default (host: Host) => {
  /** The characters that `localeCompare` supports, in collation order. */
  const COLLATION_ORDER = `\t\n\r _-,;:!?.'"()[]{}@*/\\&#%\`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz`;

  /** Aborts the run unless the arguments of `methodName` select the default locale with no options. */
  function checkLocale(methodName: string, [locale, options]: unknown[]) {
    const isDefaultLocale = locale === undefined || /^(en(-US)?)?$/.test(String(locale));
    if (options || !isDefaultLocale) host.abortUnsupported(`${methodName} with a locale or options`);
  }

  function toLocaleString(this: number | bigint, ...args: unknown[]) {
    checkLocale("toLocaleString", args);
    const text = String(typeof this === "bigint" ? this : Number(this.toFixed(3)));
    return text.replace(/\d+/, (digits) => digits.replace(/\B(?=(\d{3})+$)/g, ","));
  }

  function getPrimaryWeight(character: string) {
    const index = COLLATION_ORDER.indexOf(character.toLowerCase());
    return index < 0 ? host.abortUnsupported("localeCompare beyond Latin letters") : index + 1;
  }

  /** Base letters decide first, then accents, then case. */
  function createSortKey(text: string) {
    const graphemes = text.normalize("NFD").match(/[^][\u0300-\u036f]*/g) ?? [];
    const levels = [
      graphemes.map((grapheme) => String.fromCharCode(getPrimaryWeight(grapheme[0]))),
      graphemes.map((grapheme) => grapheme.slice(1) || "\x01"),
      graphemes.map((grapheme) => (grapheme === grapheme.toLowerCase() ? "a" : "b")),
    ];
    return levels.map((level) => level.join("")).join("\0");
  }

  function localeCompare(this: unknown, other: unknown, ...args: unknown[]) {
    checkLocale("localeCompare", args);
    const leftKey = createSortKey(String(this));
    const rightKey = createSortKey(String(other));
    return Number(leftKey > rightKey) - Number(leftKey < rightKey);
  }

  return {
    checkLocale,
    "Number.prototype.toLocaleString": toLocaleString,
    "BigInt.prototype.toLocaleString": toLocaleString,
    "String.prototype.localeCompare": localeCompare,
  };
};
