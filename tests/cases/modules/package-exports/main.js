const attempt = (load) => {
  try {
    console.log(load());
  } catch (error) {
    console.log(error.code ?? error.name);
  }
};
for (const name of ['dual', 'dual/feature', 'dual/hidden.js', 'legacy', 'legacy/extra', '#own', '#other', 'self/tool', 'absent', 'node:absent'])
  attempt(() => require(name));
import('dual').then((dual) => console.log(dual.default));
