import * as literal from './literal.cjs';
import * as assigned from './assigned.cjs';
import * as forwarded from './forwarded.cjs';
for (const namespace of [literal, assigned, forwarded]) console.log(Object.keys(namespace).join());
