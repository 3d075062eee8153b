import { expect, test } from "vitest";
import { workIn } from "../harness.ts";
import { readArray } from "./read.ts";

const VOLTS = [1200.5, -0.25, 3];
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");

test.each([
  ["clean", "t,volts\n0,1200.5\n1,-0.25\n2,3\n"],
  ["semicolons and decimal commas", "t;volts\r\n0;1200,5\r\n1;-0,25\r\n2;3\r\n"],
  ["quoted decimal commas", 't,volts\n0,"1200,5"\n1,"-0,25"\n2,3'],
  ["thousands set off by commas", 't,volts\n0,"1,200.50"\n1,-0.25\n2,3'],
  ["thousands set off by points", "t;volts\n0;1.200,5\n1;-0,25\n2;3"],
  ["thousands set off by spaces, and a true minus", "t;volts\n0;1\u202f200,5\n1;−2,5E-1\n2;+3"],
  ["titles and empty rows", "sep=;\nRun 7;;\nRate;1000;\n;;\nt;volts;\n\n0;1200,5;\n;;\n1;-0,25;\n2;3;\n\n"],
  ["a row of units", "t,volts\n(s),(V)\n0,1200.5\n1,-0.25\n2,3"],
  ["another letter case, blanks and a byte order mark", "\uFEFF VOLTS , t\n 1200.5 , 0\n-0.25 , 1\n3 , 2"],
  ["UTF-16 with tabs", utf16("t\tVolts\r\n0\t1200,5\r\n1\t-0,25\r\n2\t3\r\n")],
  ["Windows-1252", Buffer.from("\xb5s;volts\n0;1200,5\n1;-0,25\n2;3", "latin1")],
  ["mixed line ends", "t,volts\r0,1200.5\r\n1,-0.25\n2,3"],
  [
    "an empty first column, dates and notes",
    ',day,volts,note\n,1.2.2024,1200.5,"a,\nb"\n,2.2.2024,-0.25\n,3.2.2024,3,c',
  ],
  ["np.savetxt", "# t volts\n0.0e+00 1.2005e+03\n1.0e+00  -2.5e-01\n2.0e+00 3.0e+00\n"],
  ["one column with decimal commas", "volts\n1200,5\n-0,25\n3"],
  ["one column with a delimiter after it", "volts,\n1200.5,\n-0.25,\n3,"],
])("a column is read from a table with %s", async (_, text) => {
  workIn();
  expect(await readArray("a.csv", text, { column: "volts" })).toMatchObject({
    shape: [3],
    values: VOLTS,
    warnings: [],
  });
});

test("columns go by heading or by number, and several are channels", async () => {
  workIn({ "a.tsv": "a\tb, c\tA\n1\t2\t3\n4\t5\t6\n" });
  expect((await readArray("a.tsv:2")).values).toEqual([2, 5]);
  expect((await readArray("a.tsv:b, c", undefined, { column: "1" })).values).toEqual([2, 5]);
  expect(await readArray("a.tsv:A,1")).toMatchObject({ shape: [2, 2], values: [3, 6, 1, 4], channelNames: ["A", "a"] });
});

test.each([
  ["1,2,3\n4,5,6\n", {}, [2, 3], [1, 2, 3, 4, 5, 6]],
  ["My kernel\n1;0,5\n-1;2\n", {}, [2, 2], [1, 0.5, -1, 2]],
  ["0.25 0.5 0.25", {}, [3], [0.25, 0.5, 0.25]],
  ["nan\n-inf\n1.250\n", {}, [3], [Number.NaN, -Infinity, 1.25]],
  ["1,5\n2,25\n", { decimal: "comma" }, [2], [1.5, 2.25]],
  ["1,5\n2,25\n", { decimal: "point" }, [2, 2], [1, 5, 2, 25]],
  ["a;b\n1.250;0,5\n2;1\n", { column: "a" }, [2], [1250, 2]],
  [",0\n0,7\n1,8\n", { column: "2" }, [2], [7, 8]],
])("%j with %j is the array of shape %j", async (text, flags, shape, values) => {
  workIn();
  expect(await readArray("a.csv", text, flags)).toMatchObject({ shape, values });
});

test("a long table is read across pieces, with a decimal mark that shows only at its end", async () => {
  workIn();
  const values = [...Array(70_000).keys(), 0.5];
  const text = `t;é\r\n${values.map((value) => `0;"${value}"`.replace(".", ",")).join("\r\n")}`;
  expect((await readArray("a.csv", utf16(text), { column: "É" })).values).toEqual(values);
  await expect(readArray("a.csv", `${text}\r\n0;x`, { column: "2" })).rejects.toThrow("row 70003, column 2");
});

test("what may have been a sample of a single column is not dropped in silence", async () => {
  workIn();
  const { values, warnings } = await readArray("a.csv", "volts\nabout 4\n1\n\n2\n");
  expect(values).toEqual([1, 2]);
  expect(warnings).toEqual([expect.stringContaining('"about 4" in row 2'), expect.stringContaining("empty rows")]);
});

test.each([
  ["t,v\n0,1\n1,2\n", undefined, /several columns.*1 "t", 2 "v"/],
  ["t,v\n0,1\n1,2\n", "3", /no column "3"/],
  ["v,v\n0,1\n", "v", /"v" over columns 1 and 2/],
  ["t,v\n0,\n1,2\n2,3\n", "v", /no value in row 2, column 2/],
  ["t,v\n0,oops\n1,2\n2,3\n", "v", /"oops" in row 2, column 2/],
  ["v\n#DIV/0!\n1\n2\n", undefined, /"#DIV\/0!" in row 2/],
  ["v\n1.5 V\n1\n2\n", undefined, /"1.5 V" in row 2/],
  ["t,v\n0,1\n1,2\nTotal,3\n", "v", /"Total" at the start of row 4/],
  ["t,v\n0,1.5\n1,1,200.5\n2,3\n", "v", /3 cells in row 3, but 2 columns/],
  ["t,v\n0,1,5\n1,2,5\n2,3,5\n", "v", /3 cells in row 2, but 2 columns/],
  ["t;v\n0;0,5\n1;0.5\n", "v", /"0.5" in row 3, column 2, but is read with a decimal comma/],
  ["t;v\n0;1.234\n1;7\n", "v", /"1.234" in row 2, where the mark may set off decimals or thousands/],
  ['t,v\n0,"1,234"\n', "v", /Add --decimal comma or --decimal point/],
  ["1,5\n2,25\n", undefined, /1,5 in row 1, which is one number or two/],
  ['v\n1\n"2\n3\n', undefined, /quote in row 3 that is not closed/],
  ['t;v\n0;1\n1;"2\n2;3\n', "v", /quote in row 3 that is not closed/],
  ["1,,2\n3,,4\n", undefined, /no value in row 1, column 2/],
  ["t,v\n", "v", /no plain numbers/],
])("%j is refused with its cause", async (text, column, cause) => {
  workIn();
  await expect(readArray("a.csv", text, { column })).rejects.toThrow(cause);
});

test("a row without end is refused", async () => {
  workIn();
  await expect(readArray("a.csv", "1".repeat(5e6))).rejects.toThrow(/a row of over/);
});
