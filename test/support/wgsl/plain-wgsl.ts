import { type Token, withoutComments } from "../../../compiler/wgsl/reader/tokens.ts";

/** Respells the valid WGSL that the parser of `wgsl_reflect` trips over, and `bool`, to which it gives no size. */
export function plainText(tokens: readonly Token[]): string {
  let inCondition = false;
  const spell = ({ text }: Token, next = ""): string => {
    // It would take a condition that starts with a bracket to end with that bracket.
    if (inCondition ? text === "{" || text === ";" : /^(if|while|switch)$/.test(text)) {
      inCondition = !inCondition;
      return inCondition ? `${text} (` : `) ${text}`;
    }
    if (text === "-" && /^[\d.]/.test(next)) return "- ";
    if (text === "," && /^[)>]$/.test(next)) return "";
    if (text === "const_assert") return "_ =";
    if (text === "bool") return "u32";
    return /^(0[xX].*[.pP]|[\d.].*lf$)/.test(text) ? "1.0" : text;
  };
  return tokens.map((token, place) => withoutComments(token).before + spell(token, tokens[place + 1]?.text)).join("");
}
