/** The names of the files in `translations`, filled in by `build.ts`. */
declare const LANGUAGES: string[];

declare module "*.css" {
  const text: string;
  export default text;
}
