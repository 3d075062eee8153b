/** The package's main file is CommonJS that claims to be a module, so Node can only import this one. */
declare module "wgsl_reflect/wgsl_reflect.module.js" {
  export * from "wgsl_reflect";
}
