import { parentPort, workerData } from "node:worker_threads";
import { judge } from "../../../compiler/api/verify/judge.ts";

parentPort.postMessage(await judge(workerData));
