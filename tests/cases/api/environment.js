process.env.NUMBER = 1;
process.env.NOTHING = undefined;
console.log([process.env.NUMBER, process.env.NOTHING, process.env.NO_SUCH_VARIABLE], "NUMBER" in process.env);
delete process.env.NUMBER;
console.log("NUMBER" in process.env, Object.keys(process.env).includes("NOTHING"));
