/** `fftgen/loader`: the plugin as a webpack loader, which is the only kind that Turbopack takes. */
import { checkOptions, IMPORTS_PACKAGE, transform } from "./transform.ts";

/** The part of webpack's loader context that Turbopack has too. */
export interface LoaderContext {
  resourcePath: string;
  mode?: string;
  getOptions(): unknown;
  async(): (error: Error | null, code?: string, map?: object) => void;
  addDependency(path: string): void;
  emitWarning(warning: Error): void;
}

export default function fftgenLoader(this: LoaderContext, code: string, map?: object): void {
  const options = checkOptions(this.getOptions());
  const done = this.async();
  if (!IMPORTS_PACKAGE.test(code)) {
    done(null, code, map);
    return;
  }
  transform(code, this.resourcePath, options, {
    minifies: this.mode === "production",
    watch: (path) => this.addDependency(path),
    warn: (warning) => this.emitWarning(warning),
  }).then((result) => done(null, result?.code ?? code, result?.map ?? map), done);
}
