// Runs the WebAssembly build of Perfetto's trace processor, from the folder of Perfetto's UI that is given as the
// argument. It takes requests on stdin and answers on stdout. The build expects a web worker, so this plays one.
const fs = require("fs");
const path = require("path");
const vm = require("vm");

const read = (file) => fs.readFileSync(path.join(process.argv[2], file));
const worker = {
  WorkerGlobalScope: class {},
  location: { href: "" },
  console: new console.Console(process.stderr),
  XMLHttpRequest: class {
    open(method, file) {
      this.response = read(file);
    }
    send() {}
  },
  ...{ WebAssembly, Uint8Array, TypeError, TextDecoder, URL, performance, setTimeout, clearTimeout },
};
worker.self = worker;
vm.runInNewContext(read("engine_bundle.js").toString(), worker);

const port = { postMessage: (reply) => process.stdout.write(reply) };
worker.onmessage({ data: port });
// The engine finishes its start in a promise.
setImmediate(() => port.onmessage({ data: fs.readFileSync(0) }));
