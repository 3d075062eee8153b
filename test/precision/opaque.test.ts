import { test } from "vitest";
import { testDevice } from "../support/device.ts";
import { checkHookLayout, checkOperatorsRefused, checkPreludeLayout } from "./opaque-cases.ts";

const device = await testDevice();

test("an operator on a double is an error that names real_mul", () => checkOperatorsRefused(device, "split"));

test("Real and Complex have the size and alignment of doubles in a buffer", () => checkPreludeLayout(device, "split"));

test("a hook's resources may hold Real and Complex", () => checkHookLayout(device, "split"));
