// The tarballs of the binary `LOOPDSL`, installed offline into an empty project outside the checkout.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

const temporaryDirectory = mkdtempSync(join(tmpdir(), "loopdsl npm "));
after(() => rmSync(temporaryDirectory, { recursive: true }));
const tarballDirectory = join(temporaryDirectory, "tarballs");
const projectDirectory = join(temporaryDirectory, "project");
const launcherPath = join(projectDirectory, "node_modules/.bin/loopdsl");
const userVariables = Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name));
const env = {
  ...Object.fromEntries(userVariables),
  npm_config_offline: "true",
  npm_config_cache: join(temporaryDirectory, "cache"),
};
const options = { cwd: projectDirectory, env };

execFileSync("npm", ["run", "package", "--", "--binary", process.env.LOOPDSL!, "--out", tarballDirectory]);
mkdirSync(projectDirectory);
writeFileSync(join(projectDirectory, "package.json"), "{}");
const tarballPaths = readdirSync(tarballDirectory).map((name) => join(tarballDirectory, name));
execFileSync("npm", ["install", "--no-audit", "--no-fund", ...tarballPaths], options);

const runNpx = (args: string[], input = "") =>
  spawnSync("npx", ["loopdsl", ...args], { ...options, input, encoding: "utf8" });

void test("no package has an install script", () => {
  const lockfile = readFileSync(join(projectDirectory, "package-lock.json"), "utf8");
  assert.match(lockfile, /node_modules\/@loopdsl\//);
  assert.doesNotMatch(lockfile, /hasInstallScript/);
});

void test("npx runs a program, and passes on its streams and exit code", () => {
  const program = "process.nextTick(() => { console.error('b'); process.exit(7) }); console.log('a')";
  const { stdout, stderr, status } = runNpx(["run", "-", "--lang", "js"], program);
  assert.deepEqual({ stdout, stderr, status }, { stdout: "a\n", stderr: "b\n", status: 7 });
});

void test("npx predicts a file whose name has a space", () => {
  const program = "setTimeout(() => console.log('t')); setImmediate(() => console.log('i'))";
  writeFileSync(join(projectDirectory, "a race.js"), program);
  const { orders } = JSON.parse(runNpx(["predict", "a race.js", "--json"]).stdout) as {
    orders: { stdout: string[] }[];
  };
  assert.deepEqual(
    orders.map((order) => order.stdout.join()),
    ["i,t", "t,i"],
  );
});

void test("npx serves the language server", { timeout: 60_000 }, async () => {
  const server = spawn("npx", ["loopdsl", "lsp"], options);
  let output = "";
  server.stdout.on("data", (chunk: Buffer) => (output += chunk.toString()));
  function sendMessage(message: object): void {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    server.stdin.write(`Content-Length: ${body.length}\r\n\r\n${body}`);
  }
  async function waitForOutput(text: string): Promise<void> {
    while (!output.includes(text)) await once(server.stdout, "data");
  }

  sendMessage({ id: 1, method: "initialize", params: { capabilities: {} } });
  await waitForOutput("hoverProvider");
  sendMessage({ method: "initialized", params: {} });
  const textDocument = { uri: "untitled:a.loop", languageId: "loop", version: 1, text: "log cuont" };
  sendMessage({ method: "textDocument/didOpen", params: { textDocument } });
  await waitForOutput("cuont");
  sendMessage({ id: 2, method: "shutdown" });
  await waitForOutput('"id":2');
  sendMessage({ method: "exit" });
  assert.deepEqual(await once(server, "exit"), [0, null]);
});

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  void test(`${signal} ends the binary, and the launcher in the same way`, { timeout: 60_000 }, async () => {
    writeFileSync(join(projectDirectory, "wait.loop"), "log 'started'; timeout 600000 { log 'late' }");
    async function signalCommand(command: string): Promise<unknown[]> {
      const child = spawn(command, ["run", "wait.loop"], options);
      await once(child.stdout, "data");
      child.kill(signal);
      // The streams close only when the binary has ended too.
      return once(child, "close");
    }
    assert.deepEqual(await signalCommand(launcherPath), await signalCommand(process.env.LOOPDSL!));
  });
}

void test("the binary gets the terminal", () => {
  const command = "npx loopdsl run missing.loop";
  const terminalEnv = { ...env, TERM: "xterm", NO_COLOR: "", CI: "" };
  const { stdout } = spawnSync("script", ["-qec", command, "/dev/null"], { ...options, env: terminalEnv });
  assert.ok(stdout.includes("\x1b[31merror"), `the message has no colour: ${JSON.stringify(stdout.toString())}`);
  assert.ok(!runNpx(["run", "missing.loop"]).stderr.includes("\x1b["));
});

void test("a missing binary package is named", () => {
  renameSync(join(projectDirectory, "node_modules/@loopdsl"), join(temporaryDirectory, "removed"));
  const { status, stderr } = runNpx(["--version"]);
  assert.equal(status, 2);
  assert.match(stderr, /@loopdsl\/\w+-\w+, which holds the binary, is not installed/);
});
