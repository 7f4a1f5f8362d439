#!/usr/bin/env node
'use strict'
const log = console.log
outer: for (let i = 0; i < 3; i++)
  for (let j = 0; j < 3; j++) { if (j > i) continue outer; if (i == 2) break outer; setImmediate(log, i, j) }
;[1, 2].forEach(n => process.nextTick(log, `tick ${n}`))
log(process.argv.length, process.env.NO_SUCH_THING, String(async x => { await x.y }), (1234567.891).toLocaleString('en-US'))
