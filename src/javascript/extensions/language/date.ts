// `Date`, on the event loop's clock and in UTC. QuickJS's own reads the machine's clock and time zone.

interface Ops {
  now(): number;
}

export default (host: Host, ops: Ops) => {
  const NativeDate = host.getReplacedBuiltin("Date") as DateConstructor;
  const prototype = NativeDate.prototype as Date & Record<string, Callable>;
  const { parse: parseInLocalZone, UTC } = NativeDate;
  const { toUTCString } = prototype;

  const ISO_DATE = /^([+-]\d\d)?\d{4}(-\d\d){0,2}$/;
  const ISO_DATE_TIME = /^([+-]\d\d)?\d{4}(-\d\d){0,2}T/i;
  const TIME_ZONE = /(\dZ|\b(Z|GMT|UTC?|[ECMP][SD]T))\b|:\d\d(\.\d+)?\s*([AP]M)?\s*[+-]\d/i;

  function parse(value: unknown) {
    const text = String(value).trim();
    if (ISO_DATE.test(text) || TIME_ZONE.test(text)) return parseInLocalZone(text);
    return parseInLocalZone(text + (ISO_DATE_TIME.test(text) ? "Z" : " GMT"));
  }

  function getTimeValue(args: unknown[]) {
    if (args.length === 0) return ops.now();
    if (args.length > 1) return Reflect.apply(UTC, undefined, args);
    const [value] = args;
    if (value instanceof NativeDate) return value.getTime();
    const primitive = Object(value) === value ? (value as object).valueOf() : value;
    return typeof primitive === "string" || Object(primitive) === primitive ? parse(primitive) : primitive;
  }

  function Date(...args: unknown[]) {
    if (!new.target) return new NativeDate(ops.now()).toString();
    return Reflect.construct(NativeDate, [getTimeValue(args)], new.target);
  }

  function defineMethods(owner: object, methods: ThisType<Date> & Properties) {
    for (const [name, value] of Object.entries(methods)) {
      Object.defineProperty(owner, name, { value, writable: true, configurable: true });
    }
  }

  /** Applies `format` to the fields of `Wed, 01 Jan 2025 00:00:00 GMT`. */
  function formatFields(date: Date, format: (fields: Record<string, string>) => string) {
    const text = Reflect.apply(toUTCString, date, []) as string;
    if (text === "Invalid Date") return text;
    const [weekday, day, month, year, time] = text.split(/,? /);
    return format({ weekday, day, month, year, time });
  }
  const formatDate = ({ weekday, month, day, year }: Record<string, string>) => `${weekday} ${month} ${day} ${year}`;
  const formatTime = ({ time }: Record<string, string>) => `${time} GMT+0000 (Coordinated Universal Time)`;
  const formatLocaleDate = (date: Date) => `${date.getUTCMonth() + 1}/${date.getUTCDate()}/${date.getUTCFullYear()}`;
  const formatLocaleTime = (date: Date, { time }: Record<string, string>) =>
    `${date.getUTCHours() % 12 || 12}${time.slice(2)} ${date.getUTCHours() < 12 ? "AM" : "PM"}`;

  function checkLocale(methodName: string, args: unknown[]) {
    if (args.length > 0) host.load("language/locale").checkLocale(methodName, args);
  }

  Object.defineProperties(Date, { length: { value: 7 }, prototype: { value: prototype, writable: false } });
  defineMethods(Date, { now: ops.now, parse, UTC });
  for (const field of ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"]) {
    prototype[`get${field}`] = prototype[`getUTC${field}`];
    prototype[`set${field}`] = prototype[`setUTC${field}`];
  }
  defineMethods(prototype, {
    constructor: Date,
    getDay: prototype.getUTCDay,
    getYear() {
      return this.getUTCFullYear() - 1900;
    },
    setYear(year: number) {
      return this.setUTCFullYear(year >= 0 && year <= 99 ? 1900 + year : year);
    },
    getTimezoneOffset() {
      return Number.isNaN(this.getTime()) ? NaN : 0;
    },
    toString() {
      return formatFields(this, (fields) => `${formatDate(fields)} ${formatTime(fields)}`);
    },
    toDateString() {
      return formatFields(this, formatDate);
    },
    toTimeString() {
      return formatFields(this, formatTime);
    },
    toLocaleString(...args: unknown[]) {
      checkLocale("toLocaleString", args);
      return formatFields(this, (fields) => `${formatLocaleDate(this)}, ${formatLocaleTime(this, fields)}`);
    },
    toLocaleDateString(...args: unknown[]) {
      checkLocale("toLocaleDateString", args);
      return formatFields(this, () => formatLocaleDate(this));
    },
    toLocaleTimeString(...args: unknown[]) {
      checkLocale("toLocaleTimeString", args);
      return formatFields(this, (fields) => formatLocaleTime(this, fields));
    },
  });

  return { Date };
};
