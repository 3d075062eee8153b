/** Run by soak.test.ts with `--expose-gc`. It must end by itself, with a plan and a device still open. */
import { requestDevice } from "../../compiler/tools/node.ts";
import { load } from "../../runtime/index.ts";
import { ramp, rowsProgram } from "./programs.ts";

const collect = globalThis.gc as () => void;
const device = await requestDevice();
const program = rowsProgram({ width: 256 });
const values = ramp(4096);
const usage = GPUBufferUsage.STORAGE;
const buffers = () => ({
  input: device.createBuffer({ size: 1024, usage }),
  output: device.createBuffer({ size: 1024, usage }),
});

if (process.argv[2] === "unawaited") {
  const { input, output } = buffers();
  input.destroy();
  (await load(device, program)).bind({ input, output, batch: 1 });
} else {
  const samples: NodeJS.MemoryUsage[] = [];
  for (let cycle = 1; cycle <= 10_000; cycle++) {
    const plan = await load(device, program);
    const running = plan.run(values);
    if (cycle % 500 === 0) collect();
    if (((await running) as Float32Array)[4095] !== 4095 + 15) throw new Error(`Cycle ${cycle} is wrong.`);
    plan.destroy();
    if (cycle % 2500 === 0) samples.push(process.memoryUsage());
  }
  await (await load(device, program)).bind({ ...buffers(), batch: 1 }).ready;
  collect();
  console.log(JSON.stringify(samples));
}
