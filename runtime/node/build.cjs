// What npm runs: `stage` and `unstage` around packing, and `compile` on installing.
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

// An archive carries the C library, which a checkout has two folders up.
const checkout = path.join(__dirname, "../..");
const staged = path.join(__dirname, "skillc");
const RUNTIME = ["skillrt.h", "api", "artifact", "bundle", "host", "search"];
const PARTS = ["LICENSE", "CMakeLists.txt", "scripts/cmake", "formats"];

function unstage() {
  fs.rmSync(staged, { recursive: true, force: true });
}

function stage() {
  if (!fs.existsSync(path.join(checkout, "runtime/skillrt.h"))) {
    throw new Error("pack this package from a checkout of skillc");
  }
  unstage();
  for (const part of [...PARTS, ...RUNTIME.map((name) => `runtime/${name}`)]) {
    fs.cpSync(path.join(checkout, part), path.join(staged, part), { recursive: true });
  }
}

// Node is installed with its headers, so there is nothing to download.
function nodeHeaders() {
  const prefix = process.env.npm_config_nodedir || path.join(process.execPath, "../..");
  const headers = path.join(prefix, "include/node");
  if (fs.existsSync(path.join(headers, "node_api.h"))) return headers;
  throw new Error(`${headers} has no node_api.h: install Node's headers, or set npm_config_nodedir`);
}

function compile() {
  const top = fs.existsSync(staged) ? staged : checkout;
  const type = process.env.CMAKE_BUILD_TYPE || "Release";
  const settings = [`-DTOP=${top}`, `-DNODE_HEADERS=${nodeHeaders()}`, `-DCMAKE_BUILD_TYPE=${type}`];
  const build = fs.mkdtempSync(path.join(os.tmpdir(), "skillrt-"));
  const cmake = (...words) => execFileSync("cmake", words, { stdio: "inherit" });
  try {
    cmake("-S", __dirname, "-B", build, ...settings);
    cmake("--build", build, "--parallel", String(os.availableParallelism()));
    const addon = path.join(__dirname, "skillrt.node");
    fs.rmSync(addon, { force: true }); // a running process may have it mapped
    fs.copyFileSync(path.join(build, "skillrt.node"), addon);
  } finally {
    fs.rmSync(build, { recursive: true });
  }
}

({ stage, unstage, compile })[process.argv[2]]();
