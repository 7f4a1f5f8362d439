const attempt = (load) => {
  try {
    console.log(load());
  } catch (error) {
    console.log(error.code ?? error.name);
  }
};
for (const name of ['named', 'default', 'awaiting', 'failing']) attempt(() => ({ ...require(`./${name}.mjs`) }));
