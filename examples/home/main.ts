import { highlightBlocks } from "../shared/code.ts";
import { start } from "../shared/page.ts";

start(highlightBlocks);
