/**
 * Dawn polls for the GPU on every turn of the event loop, which takes a whole core from the software adapter that it
 * is waiting for. Importing this makes each turn sleep a little.
 */
const NAP_MS = 0.2;
const neverSignalled = new Int32Array(new SharedArrayBuffer(4));

function doze() {
  Atomics.wait(neverSignalled, 0, 0, NAP_MS);
  setImmediate(doze).unref();
}

doze();
