#!/bin/sh
# `verify` accepts what Node prints for a program whose output contains timestamps, and for an unsaved ES module.
set -eu
temporary_directory=$(mktemp -d)
trap 'rm -rf "$temporary_directory"' EXIT

"$LOOPDSL" verify - --lang js --node node24 --runs 5 <<'END'
const start = performance.now();
console.time("task 1");
console.log(new Date().toISOString(), Date.now(), process.hrtime.bigint());
for (const step of [1, 2]) setTimeout(() => console.log(`step ${step} at ${performance.now() - start} ms`), 20 * step);
setTimeout(() => console.timeEnd("task 1"), 60);
END

echo '{ "type": "module" }' >"$temporary_directory/package.json"
mkdir "$temporary_directory/src"
"$LOOPDSL" verify - --path "$temporary_directory/src/unsaved.js" --node node24 --runs 2 >"$temporary_directory/report" <<'END'
process.nextTick(() => console.log("tick"));
Promise.resolve().then(() => console.log("promise"));
END
grep "promise | tick" "$temporary_directory/report"
